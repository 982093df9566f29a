/// \file
/// Reads the sources of an ALU instruction, in whichever encoding, and applies its formula.
#include "checkers/analysis/values/Lowering.h"
#include "checkers/model/Modifiers.h"
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint::values {
namespace {

using enum Micro;
using enum modifier::Bit;
using sdwa::extentOf, sdwa::WholeDword;

struct Source {
  /// Null for VCC or SCC.
  const Operand *Value = nullptr;
  std::optional<unsigned> Modifiers;
  int64_t Field = WholeDword;

  bool has(modifier::Bit M) const { return Modifiers.value_or(0) & M; }
};

/// What the name of an opcode says of its operands.
struct Encoding {
  bool IsShort = false, IsClassTest = false, WritesExecAlone = false, PicksHalves = false;

  static Encoding of(const Opcode &Op) {
    return {.IsShort = !Op.Name.contains("_e64") &&
                       (Op.Name.contains("_e32") || Op.has(Trait::Dpp) || Op.has(Trait::Sdwa)),
            .IsClassTest = Op.matches("*_CLASS_*"),
            .WritesExecAlone = Op.Name.contains("_nosdst"),
            .PicksHalves = Op.Name.contains("_t16_")};
  }
};
const OpcodeTable<Encoding> Encodings(Encoding::of);

const Arithmetic &meaningOf(llvm::StringRef Name) { return *Arithmetic::of(Opcode::named(Name)); }

uint64_t bitsOfFloat(ValueType T, unsigned Scale) {
  // 2.0, 4.0 and 0.5, as the output modifier numbers them.
  constexpr uint64_t Halves[] = {0x4000, 0x4400, 0x3800};
  constexpr uint64_t Floats[] = {0x40000000, 0x40800000, 0x3f000000};
  constexpr uint64_t Doubles[] = {0x40000000, 0x40100000, 0x3fe00000};
  return T == ValueType::Half    ? Halves[Scale - 1]
         : T == ValueType::Float ? Floats[Scale - 1]
                                 : Doubles[Scale - 1] << 32;
}

Slot emitComparison(Emitter &E, SlotPair A, SlotPair B, Site Made) {
  Made.IsConstant = E.holdsConstant(A.Low) && E.holdsConstant(B.Low);
  E.Made.Sites.push_back(Made);
  return E.emit(Action::Compare, {.A = A.Low,
                                  .B = B.Low,
                                  .C = A.High,
                                  .D = B.High,
                                  .Constant = static_cast<uint32_t>(E.Made.Sites.size() - 1)});
}

/// Bit `4a + 2b + c` of \p Table is the result for those bits of the sources.
Slot applyTable(Emitter &E, llvm::ArrayRef<Slot> In, unsigned Table) {
  if (In.empty())
    return E.constant(Table & 1 ? ~0U : 0);
  Slot IfSet = applyTable(E, In.drop_front(), Table >> (1U << (In.size() - 1)));
  Slot IfClear = applyTable(E, In.drop_front(), Table);
  return IfSet == IfClear ? IfSet : E.emit(Merge, In.front(), IfSet, IfClear);
}

/// One operation: an instruction, or half of a dual one.
class Operation {
public:
  Operation(Emitter &E, const Instruction &I, const Arithmetic &Means, bool SetsScc)
      : E(E), I(I), Means(Means), Form(Encodings[*I.Op]), SetsScc(SetsScc) {}

  void lowerWhole() {
    llvm::ArrayRef<Operand> Given = I.sources();
    if (I.has(Trait::Dpp)) {
      Shuffle.emplace(E, I, Given);
      if (!Means.HoldsFor && !(Means.Accumulates && Form.IsShort) && !Given.empty())
        Old = &Given.consume_front();
    }
    if (!takeSources(Given, hasModifiers(Given)) || (I.has(Trait::Sdwa) && !takeFields(Given)) ||
        (I.results().empty() && Means.Result != ValueType::None))
      return E.refuse(I);
    Rest = Given;
    if (I.is(Role::SaveExec) || I.is(Role::WriteExec))
      lowerExecLogic();
    else if (Means.HoldsFor)
      lowerComparison();
    else
      lowerFormula(I.results());
  }

  /// Takes its sources off the front of \p Given.
  void lowerHalf(const Operand &Result, llvm::ArrayRef<Operand> &Given) {
    Form.IsShort = !I.Op->Name.contains("_e96");
    if (!takeSources(Given, !Form.IsShort && isFloat(Means.Sources.front())))
      return E.refuse(I);
    Rest = Given.take_front(Means.TakesTable);
    lowerFormula(Result);
  }

private:
  size_t valueCount() const {
    bool TakesExec = I.is(Role::SaveExec) || I.is(Role::WriteExec);
    return Means.Sources.size() - (Means.Sources.back() == ValueType::Bit || TakesExec);
  }

  bool lastLacksModifiers(size_t Count) const {
    return (Means.Accumulates && Form.IsShort) ||
           (Form.IsClassTest && !I.has(Trait::Sdwa) && Count == 3);
  }

  /// Which forms have them differs between releases, so the operands have to tell.
  bool hasModifiers(llvm::ArrayRef<Operand> Given) const {
    size_t Count = valueCount(), Needed = 2 * Count - lastLacksModifiers(Given.size());
    Needed += Count < Means.Sources.size() && !Form.IsShort;
    if (Given.size() < Needed || !Given.front().isImmediate())
      return false;
    return Count > 1 || !Given[1].isImmediate() || isFloat(Means.Sources.front()) ||
           I.has(Trait::Sdwa) || Form.PicksHalves;
  }

  bool takeSources(llvm::ArrayRef<Operand> &Given, bool WithModifiers) {
    size_t Count = valueCount();
    bool IsLastBare = lastLacksModifiers(Given.size());
    for (size_t Index : llvm::seq(Count)) {
      Source &Taken = Sources.emplace_back();
      if (WithModifiers && !(IsLastBare && Index + 1 == Count) && !Given.empty())
        Taken.Modifiers = Given.consume_front().Value;
      if (Given.empty())
        return false;
      Taken.Value = &Given.consume_front();
    }
    if (Count < Means.Sources.size()) {
      bool IsNamed = I.is(Unit::Valu) && !Form.IsShort && !Given.empty() &&
                     (Given.front().isRegister() || !I.Op->Stem.starts_with("V_DIV_FMAS"));
      Sources.push_back({IsNamed ? &Given.consume_front() : nullptr});
    }
    return true;
  }

  bool takeFields(llvm::ArrayRef<Operand> &Given) {
    size_t Count = std::min<size_t>(valueCount(), 2), OfResult = Means.HoldsFor ? 0 : 2;
    if (Given.size() < Count + OfResult)
      return false;
    for (size_t Index : llvm::seq(Count))
      Sources[Index].Field = Given.take_back(Count)[Index].Value;
    Given = Given.drop_back(Count);
    if (OfResult) {
      ResultField = Given.end()[-2].Value;
      UnusedBits = Given.back().Value;
    }
    Given = Given.drop_back(OfResult);
    return true;
  }

  Slot bits(Micro Op, Slot Value, uint32_t Constant) {
    return E.emit(Op, Value, E.constant(Constant));
  }

  Slot narrow(Slot Value, ValueType T) {
    if (T == ValueType::Signed16)
      return E.emit(SignedField, Value, slot::Zero, E.constant(16));
    return is16Bit(T) ? bits(And, Value, 0xffff) : Value;
  }

  Slot withSign(Slot Value, uint32_t Sign, bool Clears, bool Flips) {
    return bits(Xor, bits(AndNot, Value, Clears ? Sign : 0), Flips ? Sign : 0);
  }

  /// Part \p Upper of a packed source: a half of its register, or a register of its pair.
  Slot readPart(const Source &From, ValueType T, bool Upper) {
    bool TakesHigh = From.Modifiers ? From.has(Upper ? OpSelHi : OpSel) : Upper;
    Slot Part = is16Bit(T) ? narrow(bits(Shr, E.read(*From.Value), TakesHigh ? 16 : 0), T)
                           : E.read(*From.Value, TakesHigh && From.Value->isRegister());
    return withSign(Part, is16Bit(T) ? 0x8000 : 0x80000000, false,
                    From.has(Upper ? NegateHigh : Negate));
  }

  Slot readBit(const Source &From) {
    if (I.is(Unit::Salu))
      return E.slotOf(cell::Scc);
    return E.laneBit(E.readMask(From.Value ? *From.Value : E.maskRegister(cell::Vcc)));
  }

  SlotPair read(size_t Index) {
    const Source &From = Sources[Index];
    ValueType T = Means.Sources[Index];
    if (T == ValueType::Bit)
      return {readBit(From)};
    if (!From.Value)
      return E.readPair(Operand::use(Register::physical(cell::Exec, 2)));
    if (T == ValueType::Halves)
      return {E.emit(Or, readPart(From, ValueType::Half, false),
                     bits(Shl, readPart(From, ValueType::Half, true), 16))};
    bool Widens = T == ValueType::Mixed && From.has(OpSelHi);
    if (T == ValueType::Mixed)
      T = Widens ? ValueType::Half : ValueType::Float;
    SlotPair Value{E.read(*From.Value), is64Bit(T) ? E.read(*From.Value, 1) : slot::Zero};
    if (Shuffle && !Index)
      Value = {Shuffle->move(Value.Low), is64Bit(T) ? Shuffle->move(Value.High) : slot::Zero};
    if (From.Field != WholeDword) {
      bool IsSigned = From.has(ExtendSign) || (!isFloat(T) && From.has(Negate));
      auto [Start, Width] = extentOf(From.Field);
      Value.Low =
          E.emit(IsSigned ? SignedField : Field, Value.Low, E.constant(Start), E.constant(Width));
    } else if (is16Bit(T) && From.has(OpSel) && From.Value->part() == Half::Both) {
      Value.Low = bits(Shr, Value.Low, 16);
    }
    Value.Low = narrow(Value.Low, T);
    if (Slot &Top = T == ValueType::Double ? Value.High : Value.Low; isFloat(T))
      Top = withSign(Top, is16Bit(T) ? 0x8000 : 0x80000000, From.has(Absolute), From.has(Negate));
    if (Widens)
      Value.Low = E.emit(Hash, Value.Low);
    return Value;
  }

  struct Outputs {
    SlotPair Value;
    Slot Flag = slot::Zero;
  };

  Outputs evaluate(const Arithmetic &Row, llvm::ArrayRef<SlotPair> In, Slot Two, bool WantsFlag) {
    const Formula &Computes = Row.Computes;
    llvm::SmallVector<Slot, 32> Values(Formula::InputCount, slot::Zero);
    for (auto [Index, Each] : llvm::enumerate(In.take_front(3))) {
      size_t At = Formula::A + 2 * (Row.Reversed && Index < 2 ? 1 - Index : Index);
      Values[At] = Each.Low;
      Values[At + 1] = Each.High;
    }
    Values[Formula::Lanes] = slot::BelowLow;
    Values[Formula::HighLanes] = slot::BelowHigh;
    Values[Formula::Two] = Two;
    for (const Formula::Term &T :
         llvm::ArrayRef(Computes.Terms).take_front(WantsFlag ? ~size_t{0} : Computes.FlagStart))
      Values.push_back(T.Op ? E.emit(*T.Op, Values[T.Operands[0]], Values[T.Operands[1]],
                                     Values[T.Operands[2]], Row.Seed)
                            : E.constant(T.Constant));
    auto Get = [&](std::optional<uint8_t> At) { return At ? Values[*At] : slot::Zero; };
    return {{Get(Computes.Low), Get(Computes.High)}, WantsFlag ? Get(Computes.Flag) : slot::Zero};
  }

  Outputs apply(const Arithmetic &Row, llvm::SmallVector<SlotPair, 4> In, bool WantsFlag = false) {
    uint64_t Two = isFloat(Row.Result) ? bitsOfFloat(Row.Result, 1) : 0;
    if (!Row.Cellwise && !Row.Computes.ReadsHigh)
      for (auto [Each, T] : llvm::zip(In, Row.Sources))
        if (is64Bit(T))
          Each = {E.digest({Each.Low, Each.High})};
    // This one has a fourth source.
    if (In.size() > 3)
      In[2].Low = E.emit(HashGap, In[2].Low, In[3].Low);
    Outputs Out = evaluate(Row, In, E.constant(Two), WantsFlag);
    if (!is64Bit(Row.Result) || Row.Computes.High)
      return Out;
    if (!Row.Cellwise) {
      Out.Value.High = E.emit(Hash, Out.Value.Low);
      return Out;
    }
    for (auto [Each, T] : llvm::zip(In, Row.Sources))
      Each.Low = T == ValueType::Bit ? Each.Low : Each.High;
    Out.Value.High = evaluate(Row, In, E.constant(Two >> 32), false).Value.Low;
    return Out;
  }

  int64_t trailing(size_t Index) const {
    return Index < Rest.size() && Rest[Index].isImmediate() ? Rest[Index].Value : 0;
  }

  /// Scales and clamps as separate instructions would, since passes fold those into the modifiers.
  SlotPair finish(SlotPair Value, llvm::ArrayRef<SlotPair> In) {
    ValueType T = Means.Result;
    if (int64_t Scale = trailing(1); isFloat(T) && !Means.Packed && Scale > 0 && Scale <= 3) {
      uint64_t Factor = bitsOfFloat(T, Scale);
      Value = apply(meaningOf(is64Bit(T)   ? "V_MUL_F64"
                              : is16Bit(T) ? "V_MUL_F16"
                                           : "V_MUL_F32"),
                    {{narrow(Value.Low, T), Value.High},
                     {E.constant(Factor), E.constant(Factor >> 32)}})
                  .Value;
    }
    if (!trailing(0))
      return Value;
    if (T == ValueType::Halves)
      return {E.mergeHalf(E.emit(Hash, bits(Shr, Value.Low, 16)), /*ToHigh=*/true,
                          E.emit(Hash, bits(And, Value.Low, 0xffff)))};
    if (!isFloat(T))
      return {E.emit(HashPair, In[0].Low, In[In.size() > 1].Low, narrow(Value.Low, T)), Value.High};
    return {E.emit(Hash, narrow(Value.Low, T), Value.High),
            is64Bit(T) ? E.emit(Hash, Value.High, Value.Low) : slot::Zero};
  }

  llvm::SmallVector<SlotPair, 4> readAll() {
    llvm::SmallVector<SlotPair, 4> In;
    for (size_t Index : llvm::seq(Sources.size()))
      In.push_back(read(Index));
    return In;
  }

  SlotPair applyPacked() {
    Slot Parts[2];
    for (bool Upper : {false, true}) {
      llvm::SmallVector<SlotPair, 4> In;
      for (auto [From, T] : llvm::zip(Sources, Means.Sources))
        In.push_back({readPart(From, T, Upper)});
      Parts[Upper] = finish(apply(Means, In).Value, In).Low;
    }
    if (!is16Bit(Means.Result))
      return {Parts[0], Parts[1]};
    return {E.emit(Merge, E.constant(0xffff), Parts[0], bits(Shl, Parts[1], 16))};
  }

  Slot placeInField(Slot Value, const Operand &Result) {
    enum { Pad, Extend, Preserve };
    auto [Start, Width] = extentOf(ResultField);
    uint32_t Within = ((1U << Width) - 1) << Start;
    if (UnusedBits == Extend)
      return bits(Shl, E.emit(SignedField, Value, slot::Zero, E.constant(Width)), Start);
    Slot Others = slot::Zero;
    if (UnusedBits == Preserve)
      Others = Result.Reg.isVirtual() && I.Operands.back().Reg.isPerLane()
                   ? E.read(I.Operands.back())
                   : E.slotOf(Result.Reg.First);
    return E.emit(Merge, E.constant(Within), bits(Shl, Value, Start), Others);
  }

  /// Puts a 16-bit result into a whole register.
  Slot widen(Slot Value, const Operand &Result) {
    const Operand *Kept = llvm::find_if(Rest, std::mem_fn(&Operand::isRegister));
    bool ToHigh = Means.MergesAtBit ? *Means.MergesAtBit
                                    : Means.Sources.front() != ValueType::Mixed &&
                                          !I.has(Trait::Sdwa) && Sources.front().has(ResultToHigh);
    const ChipFacts &Chip = E.F.Chip;
    bool Zeroes = I.is(Unit::Salu) || I.has(Trait::Sdwa) || Chip.has(feature::ClearsUpperHalf) ||
                  (Chip.has(feature::MostlyClearsUpperHalf) && !Means.KeepsUpperHalf && !ToHigh);
    Slot Others = Means.MergesAtBit && Kept != Rest.end() ? E.read(*Kept)
                  : Zeroes                                ? slot::Zero
                                                          : E.restOf(Result);
    return E.mergeHalf(Value, ToHigh, Others);
  }

  void lowerFormula(llvm::ArrayRef<Operand> Results) {
    bool IsScalar = I.is(Unit::Salu);
    bool Carries = !IsScalar && (Results.size() > 1 || (Means.CarriesToVcc && Form.IsShort));
    if (isFloat(Means.Result) && I.reads(cell::Mode))
      E.useMode();
    Outputs Out;
    if (Means.Packed) {
      Out.Value = applyPacked();
    } else if (Means.TakesTable) {
      Slot Third = Sources.size() > 2 ? read(2).Low : slot::Zero;
      Out.Value.Low = applyTable(E, {read(0).Low, read(1).Low, Third}, trailing(0));
    } else {
      llvm::SmallVector<SlotPair, 4> In = readAll();
      // Passes drop the clamp of an addition that cannot overflow.
      bool Saturates = trailing(0) && Means.Computes.Flag && Means.Result == ValueType::Word;
      Out = apply(Means, In, Carries || Saturates || (IsScalar && SetsScc));
      Out.Value = Saturates
                      ? SlotPair{E.emit(Select, Out.Flag, E.constant(Means.Seed), Out.Value.Low)}
                      : finish(Out.Value, In);
    }
    if (Carries)
      E.writeMask(Results.size() > 1 ? Results[1] : E.maskRegister(cell::Vcc), E.ballot(Out.Flag));
    else if (IsScalar && SetsScc && Means.Computes.Flag)
      E.writeSlot(E.slotOf(cell::Scc), Out.Flag);
    else if (IsScalar && SetsScc && Means.TestsResult)
      testResult(Out.Value);
    if (!Results.empty())
      writeResult(Results.front(), Out.Value);
  }

  void writeResult(const Operand &Result, SlotPair Value) {
    if (ResultField != WholeDword)
      Value.Low =
          placeInField(is16Bit(Means.Result) ? bits(And, Value.Low, 0xffff) : Value.Low, Result);
    else if (is16Bit(Means.Result) && !Means.Packed && Result.part() == Half::Both)
      Value.Low = widen(Value.Low, Result);
    if (Shuffle) {
      const Operand &Kept = Old ? *Old : *Sources.back().Value;
      Value.Low = Shuffle->choose(Value.Low, E.read(Kept));
      if (Result.Reg.Count > 1)
        Value.High = Shuffle->choose(Value.High, E.read(Kept, 1));
    }
    E.writeAll(Result, {Value.Low, Value.High});
  }

  /// Passes drop a comparison with 0 in favour of this, so it has to be decided like one.
  void testResult(SlotPair Value) {
    bool IsDead = E.isEarlier() && llvm::any_of(I.Operands, [](const Operand &O) {
                    return O.IsDead && O.Reg.contains(cell::Scc);
                  });
    Site Test{.HoldsFor = relation::Less | relation::Greater,
              .IsWide = is64Bit(Means.Result),
              .IsScalar = true};
    E.writeSlot(E.slotOf(cell::Scc), IsDead ? slot::Undefined : emitComparison(E, Value, {}, Test));
  }

  void lowerExecLogic() {
    if (I.results().empty())
      return E.refuse(I);
    llvm::SmallVector<SlotPair, 4> In = readAll();
    SlotPair Mask = apply(Means, In).Value;
    SlotPair Kept = I.is(Role::SaveExec) ? In[1] : Mask;
    E.writeAll(I.results().front(), {Kept.Low, Kept.High});
    E.writeAll(Operand::def(Register::physical(cell::Exec, is64Bit(Means.Result) ? 2 : 1)),
               {Mask.Low, Mask.High});
    if (SetsScc)
      testResult(Mask);
  }

  void lowerComparison() {
    ValueType T = Means.Sources.front();
    SlotPair A = read(0), B = read(1);
    if (Means.HoldsFor == relation::InClass)
      B.Low = bits(And, B.Low, 0x3ff);
    Slot Holds = emitComparison(E, A, B,
                                {.Seed = Means.Seed,
                                 .HoldsFor = *Means.HoldsFor,
                                 .IsFloat = isFloat(T),
                                 .IsWide = is64Bit(T),
                                 .IsScalar = I.is(Unit::Salu)});
    if (I.is(Unit::Salu))
      return E.writeSlot(E.slotOf(cell::Scc), Holds);
    SlotPair Mask = E.ballot(Shuffle ? Shuffle->choose(Holds, slot::Zero) : Holds);
    if (!I.results().empty())
      E.writeMask(I.results().front(), Mask);
    else if (!Form.WritesExecAlone)
      E.writeMask(E.maskRegister(cell::Vcc), Mask);
    if (I.is(Role::CompareExec))
      E.writeExec(Mask);
  }

  Emitter &E;
  const Instruction &I;
  const Arithmetic &Means;
  Encoding Form;
  bool SetsScc;
  llvm::SmallVector<Source, 4> Sources;
  /// The operands after the sources: the clamp bit, the output modifier, and so on.
  llvm::ArrayRef<Operand> Rest;
  std::optional<LaneShuffle> Shuffle;
  const Operand *Old = nullptr;
  int64_t ResultField = WholeDword, UnusedBits = 0;
};

void lowerDual(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Given = I.sources();
  if (I.results().size() != 2)
    return E.refuse(I);
  for (auto [Means, Result] : llvm::zip(Arithmetic::halvesOf(*I.Op), I.results())) {
    if (Means)
      Operation(E, I, *Means, false).lowerHalf(Result, Given);
    else
      E.refuse(I);
  }
}

} // namespace

Slot compareFloats(Emitter &E, Slot A, Slot B, uint8_t HoldsFor) {
  return emitComparison(E, {A}, {B},
                        {.Seed = seedOf("F32"), .HoldsFor = HoldsFor, .IsFloat = true});
}

void lowerArithmetic(Emitter &E, const Instruction &I, Behaviour Kind, bool SetsScc) {
  if (Kind == Behaviour::Dual)
    return lowerDual(E, I);
  Operation(E, I, *Arithmetic::of(*I.Op), SetsScc).lowerWhole();
}

} // namespace amdgpulint::values
