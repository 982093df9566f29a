#include "checkers/analysis/lds/WaveRegisters.h"

#include "checkers/analysis/Calls.h"
#include "checkers/model/Modifiers.h"

using llvm::ArrayRef;

namespace amdgpulint::lds {
namespace {

/// A callable function gets its work-item ids in v31. From gfx12 on, ttmp8 has the wave's number.
constexpr Cell IdsOfCallee = cell::Vgpr + 31, WaveNumber = cell::Ttmp + 8;
constexpr unsigned WaveNumberShift = 25;

/// What an instruction computes, or each half of a dual one.
struct Meanings {
  Arithmetic::Halves Parts = {};

  static bool isFollowed(const Arithmetic *Means) {
    return Means && !Means->Packed && !Means->TakesTable && !Means->MergesAtBit &&
           llvm::none_of(Means->Computes.Terms, [](auto &T) { return T.Op >= Micro::Hash; }) &&
           !(Means->HoldsFor && isFloat(Means->Sources.front()));
  }

  static const Meanings &of(const Opcode &Op) {
    static const OpcodeTable<Meanings> Table([](const Opcode &Op) {
      if (!Op.has(Trait::Dual)) {
        const Arithmetic *Means = Arithmetic::of(Op);
        return Meanings{{isFollowed(Means) && !Op.has(Trait::Dpp) ? Means : nullptr}};
      }
      const Arithmetic::Halves &Both = Arithmetic::halvesOf(Op);
      return Both[0] && Both[1] ? Meanings{Both} : Meanings();
    });
    return Table[Op];
  }
};

Quantity constant(uint32_t Number) { return Quantity::known(Number); }

/// The byte, the word or the dword that an SDWA selector names.
Quantity selectField(const Quantity &Whole, int64_t Selector) {
  if (Selector == sdwa::WholeDword)
    return Whole;
  auto [Start, Width] = sdwa::extentOf(Selector);
  return apply(Micro::Field, Whole, constant(Start), constant(Width));
}

} // namespace

WaveRegisters::WaveRegisters(Context &Ctx, unsigned Number)
    : Ctx(Ctx), F(Ctx.function()), Number(Number), Lanes(F.Chip.WaveSize) {
  Cells.reserve(cell::PhysicalEnd);
  for (Cell C : llvm::seq(cell::PhysicalEnd))
    Cells.push_back(
        Quantity::unknown(hashOf(C, C < cell::Vgpr ? 0 : Number, 0, 0), C >= cell::Vgpr));
  Quantity Ids{.Numbers = {}};
  Below.Low = Below.High = Ids;
  for (unsigned Lane : llvm::seq(Lanes)) {
    Ids.Numbers.push_back(Number * Lanes + Lane);
    Below.Low.Numbers.push_back((1ULL << Lane) - 1);
    Below.High.Numbers.push_back(((1ULL << Lane) - 1) >> 32);
  }
  if (F.CalledAs == Convention::Callable) {
    Cells[IdsOfCallee] = Ids;
  } else {
    Cells[cell::Vgpr] = Ids;
    Cells[cell::Vgpr + 1] = Cells[cell::Vgpr + 2] = constant(0);
  }
  Cells[cell::Exec] = constant(~0U);
  Cells[cell::Exec + 1] = constant(Lanes == 64 ? ~0U : 0);
  if (F.Chip.has(feature::WaitAlu))
    Cells[WaveNumber] = constant(Number << WaveNumberShift);
}

bool WaveRegisters::follows(const Instruction &I) {
  return !I.has(Trait::Matrix) && !I.is(Unit::InlineAsm) && !I.isCall() && !I.has(Trait::Atomic) &&
         !I.Op->Stem.starts_with("S_GETREG");
}

Quantity WaveRegisters::read(const Operand &O, unsigned Index) const {
  if (O.isImmediate())
    return constant(O.Value >> 32 * Index);
  if (!O.isRegister())
    return Quantity::unknown(hashOf(O.Value, Index, 0, 0));
  return Index < O.Reg.Count ? Cells[O.Reg.First + Index] : constant(0);
}

Quantity WaveRegisters::at(Home Where) const {
  if (auto Found = Spilled.find(Where); Found != Spilled.end())
    return Found->second;
  if (Where.Where >= cell::PhysicalEnd)
    return Quantity::unknown(hashOf(Steps, Number, Where.Where, 0), /*IsOpaque=*/true);
  const Quantity &Whole = Cells[Where.Where];
  if (Where.Lane == Home::AllLanes)
    return Whole;
  return Whole.IsOpaque ? Quantity::unknown(Whole.hash() + Where.Lane)
                        : Quantity{.Base = Whole.Base, .Numbers = {Whole.in(Where.Lane % Lanes)}};
}

Quantity WaveRegisters::anyIn(Cell First) const {
  if (Lanes == 32)
    return Cells[First];
  for (Cell C : {First, First + 1})
    if (Cells[C].isKnown() && Cells[C].in(0))
      return Cells[C];
  return apply(Micro::Or, Cells[First], Cells[First + 1]);
}

uint64_t WaveRegisters::activeLanes() const {
  uint64_t Upper = Lanes == 64 ? Cells[cell::Exec + 1].possibleBits() : 0;
  return Upper << 32 | Cells[cell::Exec].possibleBits();
}

bool WaveRegisters::knowsActiveLanes() const {
  return Cells[cell::Exec].isKnown() && (Lanes == 32 || Cells[cell::Exec + 1].isKnown());
}

/// 0 or 1 for each lane.
Quantity WaveRegisters::laneBits(const Operand &Mask) const {
  Pair Bits{read(Mask), Lanes == 64 ? read(Mask, 1) : constant(0)};
  if (!Bits.Low.isKnown() || !Bits.High.isKnown())
    return Quantity::unknown(Bits.Low.hash() + Bits.High.hash(), /*IsOpaque=*/true);
  Quantity Result{.Numbers = {}};
  for (unsigned Lane : llvm::seq(Lanes))
    Result.Numbers.push_back((Lane < 32 ? Bits.Low : Bits.High).in(0) >> Lane % 32 & 1);
  return Result;
}

void WaveRegisters::addMask(Register To, const Quantity &Bits, Writes &Into) const {
  for (unsigned Part : llvm::seq(std::min<unsigned>(To.Count, Lanes / 32))) {
    Quantity Mask = Bits.isKnown() ? constant(0) : Quantity::unknown(Bits.hash() + Part);
    for (unsigned Lane : llvm::seq(Bits.isKnown() ? 32U : 0))
      Mask.Numbers[0] |= Bits.in(32 * Part + Lane) << Lane;
    Into.emplace_back(Home{To.First + Part}, apply(Micro::And, Mask, Cells[cell::Exec + Part]));
  }
}

WaveRegisters::Pair WaveRegisters::readAs(const Operand &O, ValueType Type) const {
  if (!is16Bit(Type))
    return {read(O), is64Bit(Type) ? read(O, 1) : constant(0)};
  return {apply(Type == ValueType::Signed16 ? Micro::SignedField : Micro::Field, read(O),
                constant(O.part() == Half::High ? 16 : 0), constant(16))};
}

/// Takes them off the front of \p Given. Returns false for a form that is not followed.
bool WaveRegisters::takeSources(const Instruction &I, const Arithmetic &Means,
                                bool MayHaveModifiers, ArrayRef<Operand> &Given,
                                llvm::SmallVectorImpl<Pair> &Into) const {
  bool TakesBit = Means.Sources.back() == ValueType::Bit;
  bool TakesExec = I.is(Role::SaveExec) || I.is(Role::WriteExec), IsPlain = true;
  size_t Count = Means.Sources.size() - (TakesBit || TakesExec);
  bool HasModifiers = MayHaveModifiers && Given.size() >= 2 * Count &&
                      Given.front().isImmediate() && (Count > 1 || !Given[1].isImmediate());
  if (Given.size() < Count)
    return false;
  for (size_t Index : llvm::seq(Count)) {
    IsPlain &= !HasModifiers || !Given.consume_front().Value;
    Into.push_back(readAs(Given.consume_front(), Means.Sources[Index]));
  }
  Operand Exec = Operand::use(Register::physical(cell::Exec, 2));
  Operand Vcc = Operand::use(Register::physical(cell::Vcc, 2));
  if (TakesExec)
    Into.push_back(readAs(Exec, Means.Sources.back()));
  else if (TakesBit && I.is(Unit::Salu))
    Into.push_back({Cells[cell::Scc]});
  else if (TakesBit)
    Into.push_back({laneBits(HasModifiers || I.Op->Name.contains("_e64")
                                 ? (Given.empty() ? Vcc : Given.front())
                                 : Vcc)});
  if (!I.has(Trait::Sdwa))
    return IsPlain;
  // The selectors of the result and of the sources come last.
  if (Given.size() < Count + 2 || Count != 2 || Means.HoldsFor)
    return false;
  for (size_t Index : llvm::seq(Count))
    Into[Index].Low =
        selectField(read(I.sources()[2 * Index + 1]), Given.take_back(2)[Index].Value);
  return IsPlain && Given.end()[-4].Value == sdwa::WholeDword;
}

void WaveRegisters::compare(const Instruction &I, const Arithmetic &Means, ArrayRef<Pair> In,
                            Writes &Into) const {
  using namespace relation;
  // A test and its opposite get one unknown, so that a rehearsal answers them alike.
  bool IsNegated = std::popcount(*Means.HoldsFor) > 1;
  uint8_t Tested = IsNegated ? *Means.HoldsFor ^ (Less | Equal | Greater) : *Means.HoldsFor;
  const Pair &A = In[Tested == Greater], &B = In[Tested != Greater];
  Micro Test = Tested == Equal ? Micro::Equal : Means.Seed ? Micro::SignedBelow : Micro::Below;
  Quantity Holds = Tested ? apply(Test, A.Low, B.Low) : constant(0);
  if (Tested && is64Bit(Means.Sources.front()))
    Holds = apply(Micro::Select, apply(Micro::Equal, A.High, B.High),
                  apply(Tested == Equal ? Test : Micro::Below, A.Low, B.Low),
                  apply(Test, A.High, B.High));
  if (IsNegated)
    Holds = apply(Micro::Sub, constant(1), Holds);
  if (I.is(Unit::Salu)) {
    Into.emplace_back(Home{cell::Scc}, Holds);
    return;
  }
  for (const Operand &O : I.writes())
    addMask(accessOf(I, O, F.Chip), Holds, Into);
}

void WaveRegisters::compute(const Instruction &I, const Arithmetic &Means, Register To,
                            ArrayRef<Pair> In, Writes &Into) const {
  const Formula &Computes = Means.Computes;
  const Quantity Zero;
  std::array<const Quantity *, Formula::InputCount> Inputs;
  Inputs.fill(&Zero);
  Inputs[Formula::Lanes] = &Below.Low;
  Inputs[Formula::HighLanes] = &Below.High;
  llvm::SmallVector<Quantity, 16> Terms;
  auto ValueAt = [&](uint8_t At) -> const Quantity & {
    return At < Inputs.size() ? *Inputs[At] : Terms[At - Inputs.size()];
  };
  auto Evaluate = [&](bool OfUpperCells) {
    for (auto [Index, Each] : llvm::enumerate(In.take_front(3))) {
      size_t At = Formula::A + 2 * (Means.Reversed && Index < 2 ? 1 - Index : Index);
      bool IsBit = Means.Sources[Index] == ValueType::Bit;
      Inputs[At] = OfUpperCells && !IsBit ? &Each.High : &Each.Low;
      Inputs[At + 1] = &Each.High;
    }
    Terms.clear();
    for (const Formula::Term &T : Computes.Terms)
      Terms.push_back(T.Op ? apply(*T.Op, ValueAt(T.Operands[0]), ValueAt(T.Operands[1]),
                                   ValueAt(T.Operands[2]))
                           : constant(T.Constant));
  };
  Pair Result;
  bool IsWide = is64Bit(Means.Result);
  if (IsWide && Means.Cellwise) {
    Evaluate(/*OfUpperCells=*/true);
    Result.High = ValueAt(*Computes.Low);
  }
  Evaluate(/*OfUpperCells=*/false);
  Result.Low = ValueAt(Computes.Low.value_or(Formula::Zero));
  if (Computes.High)
    Result.High = ValueAt(*Computes.High);
  if (is16Bit(Means.Result))
    Result.Low = apply(Micro::And, Result.Low, constant(0xffff));
  if (I.is(Unit::Salu) && (Computes.Flag || Means.TestsResult))
    Into.emplace_back(Home{cell::Scc}, Computes.Flag
                                           ? ValueAt(*Computes.Flag)
                                           : apply(Micro::Below, constant(0),
                                                   apply(Micro::Or, Result.Low, Result.High)));
  for (unsigned Part : llvm::seq(1U + IsWide)) {
    const Quantity &Value = Part ? Result.High : Result.Low;
    if (I.is(Role::SaveExec) || I.is(Role::WriteExec))
      Into.emplace_back(Home{cell::Exec + Part}, Value);
    if (Part < To.Count && To.Part != Half::High)
      Into.emplace_back(Home{To.First + Part},
                        I.is(Role::SaveExec) ? Cells[cell::Exec + Part] : Value);
  }
}

void WaveRegisters::addArithmetic(const Instruction &I, Writes &Into) const {
  ArrayRef<Operand> Given = I.sources();
  for (auto [Index, Means] : llvm::enumerate(Meanings::of(*I.Op).Parts)) {
    if (!Means)
      return;
    // Of the dual instructions, only the long ones have modifiers, and only on floats.
    bool MayHaveModifiers = I.has(Trait::Dual)
                                ? I.Op->Name.contains("_e96") && isFloat(Means->Sources.front())
                                : I.is(Unit::Valu);
    llvm::SmallVector<Pair, 3> In;
    if (!takeSources(I, *Means, MayHaveModifiers, Given, In))
      return;
    if (Means->HoldsFor)
      compare(I, *Means, In, Into);
    else
      compute(I, *Means, Index < I.results().size() ? I.results()[Index].Reg : Register(), In,
              Into);
  }
}

Quantity WaveRegisters::unknownResultOf(const Instruction &I) {
  if (!follows(I))
    return Quantity::unknown(hashOf(Steps, Number, 0, 0), /*IsOpaque=*/true);
  // Waves that compute a value alike, or load it from one address, get the same unknown.
  uint32_t Hash = hashOf(I.Op->Id, I.has(Trait::Load) ? TimesLoaded[F.idOf(I)]++ : 0, 0, 0);
  bool IsUniform = true;
  for (const Operand &O : I.Operands) {
    if (O.isImmediate())
      Hash = hashOf(Hash, O.Value, 0, 0);
    else if (!O.IsDef && (!O.IsImplicit || I.is(Unit::Salu)) && O.Reg.Count) {
      Hash = hashOf(Hash, Cells[O.Reg.First].hash(), 0, 0);
      IsUniform &= Cells[O.Reg.First].isUniform();
    }
  }
  return Quantity::unknown(Hash, !IsUniform);
}

void WaveRegisters::forgetResults(const Instruction &I, const Writes &Except, uint64_t Active) {
  std::optional<Quantity> Whole;
  for (const Operand &O : I.writes())
    for (Cell C : accessOf(I, O, F.Chip, Touch::Indirect).cells()) {
      if (llvm::any_of(Except, [C](auto &Write) { return Write.first.Where == C; }))
        continue;
      if (!Whole)
        Whole = unknownResultOf(I);
      Cells[C] = Quantity::unknown(hashOf(Whole->Base, C - O.Reg.First, 0, 0),
                                   O.Reg.isPerLane() && Whole->IsOpaque);
      if (I.is(Role::Compare) || I.is(Role::CompareExec))
        Cells[C].Possible = Active >> 32 * ((C - O.Reg.First) & 1);
    }
  if (I.is(Role::Call))
    for (Cell C : llvm::seq(cell::PhysicalEnd))
      if (C - cell::Exec > 1 && Ctx.get<Calls>().fateOf(I, C) != Calls::Fate::Kept)
        Cells[C] = Quantity::unknown(hashOf(Steps, Number, C, 0), C >= cell::Vgpr);
}

void WaveRegisters::run(const Instruction &I) {
  ++Steps;
  uint64_t Active = activeLanes();
  Writes Results;
  if (I.is(Role::ReadFirstLane) && !I.results().empty() && !I.sources().empty() &&
      I.results().front().Reg.Count && I.sources().front().Reg.Count)
    Results.emplace_back(
        Home{I.results().front().Reg.First},
        at({I.sources().front().Reg.First, static_cast<uint8_t>(std::countr_zero(Active) % 64)}));
  else if (Meanings::of(*I.Op).Parts[0])
    addArithmetic(I, Results);
  else
    for (const Move &M : movesOf(Ctx, I))
      if (M.Is != Move::Kind::Undefined)
        Results.emplace_back(M.To, M.Is == Move::Kind::Copy ? at(M.From) : constant(M.Constant));
  forgetResults(I, Results, Active);
  for (auto &[To, Value] : Results)
    if (To.Lane != Home::AllLanes || To.Where >= cell::PhysicalEnd)
      Spilled[To] = std::move(Value);
    else if (To.Where >= cell::Vgpr)
      Cells[To.Where] = blend(Active, Lanes, Value, Cells[To.Where]);
    else
      Cells[To.Where] = Value.isUniform() ? std::move(Value) : Quantity::unknown(Value.hash());
  if (!I.is(Role::WriteLane) && !Spilled.empty())
    for (const Operand &O : I.results())
      Spilled.erase(Spilled.lower_bound({O.Reg.First, 0}), Spilled.lower_bound({O.Reg.end(), 0}));
}

} // namespace amdgpulint::lds
