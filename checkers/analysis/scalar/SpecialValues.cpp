#include "checkers/analysis/scalar/SpecialValues.h"

#include "checkers/analysis/Calls.h"
#include "checkers/analysis/ForwardFlow.h"

#include <array>

namespace amdgpulint {
namespace {

constexpr uint8_t bit(Doubt D) { return 1 << static_cast<unsigned>(D); }
constexpr uint8_t AllDoubts = 2 * bit(Doubt::Incidental) - 1;
/// What else is known of a value on some path.
constexpr uint8_t IsSet = 1 << 5, IsCarry = 1 << 6, IsUnreadComparison = 1 << 7;
static_assert(AllDoubts < IsSet);

constexpr Cell SpecialCells[] = {cell::Vcc, cell::Vcc + 1, cell::M0, cell::Scc};
constexpr uint8_t bit(Cell C) {
  return C == cell::Vcc ? 1 : C == cell::Vcc + 1 ? 2 : C == cell::M0 ? 4 : C == cell::Scc ? 8 : 0;
}

/// What an opcode's writes of SCC, of VCC and of M0 are for.
std::array<Purpose, 3> purposesOf(const Opcode &Op) {
  using enum Purpose;
  bool Carries =
      takesCarry(Op) || Op.matches("S_ADD_U32 S_SUB_U32 V_ADD_* V_SUB* V_MAD_* V_DIV_SCALE_*");
  Purpose OfScc = Carries ? Carry : ByProduct;
  if (Op.matches("S_CMP_* S_CMPK_* S_BITCMP* COPY S_BARRIER_* S_ALLOC_VGPR"))
    OfScc = Comparison;
  else if (Op.is(Unit::Meta) || Op.is(Unit::InlineAsm))
    OfScc = Value;
  else if (Op.is(Role::KillLanes) || Op.matches("SI_INIT_EXEC_FROM_INPUT"))
    OfScc = Scrap;
  return {OfScc,
          Op.is(Role::Compare) ? Comparison
          : Carries            ? Carry
                               : Value,
          Op.matches("*_GPR_IDX_* SI_BLOCK_SPILL_*") ? Scrap : Value};
}

/// The addition that forms the target of a long branch.
bool feedsJump(const Function &F, const Instruction &I) {
  return F.body(I.Block).back().is(Role::IndirectJump) && I.is(Unit::Salu) && takesCarry(*I.Op) &&
         llvm::none_of(F.after(I), [](const Instruction &Later) { return Later.reads(cell::Scc); });
}

} // namespace

Purpose purposeOfWrite(const Instruction &I, Cell C) {
  static const OpcodeTable<std::array<Purpose, 3>> Purposes(purposesOf);
  return Purposes[*I.Op][C == cell::Scc ? 0 : C == cell::M0 ? 2 : 1];
}

class SpecialValues::Flow {
public:
  using State = std::array<uint8_t, std::size(SpecialCells)>;

  explicit Flow(const SpecialValues &Values) : Values(Values), F(Values.F) {}

  State entry() const {
    State Start;
    for (auto [Value, C] : llvm::zip(Start, SpecialCells))
      Value = isLiveIn(C) ? IsSet : bit(Doubt::Unset);
    return Start;
  }

  void step(State &Now, const Instruction &I) const {
    Access Touched = Values.Accesses[F.idOf(I)];
    if (Touched.Reads | Touched.Writes)
      apply(Now, I, Touched);
  }

  bool join(State &Into, const State &From) const {
    State Old = Into;
    for (auto [Value, Other] : llvm::zip(Into, From))
      Value |= Other;
    return Into != Old;
  }

private:
  void apply(State &Now, const Instruction &I, Access Touched) const {
    for (auto [Value, C] : llvm::zip(Now, SpecialCells)) {
      if (Touched.Writes & bit(C))
        Value = written(I, C, Touched.Reads & bit(C) ? 0 : Value);
      else if (Touched.Reads & bit(C))
        Value &= IsSet | IsCarry | bit(Doubt::Incidental) | survivors(I, Value);
    }
  }

  /// The doubts that outlast a read. Only the first reader of a wrong value is reported.
  static uint8_t survivors(const Instruction &Reader, uint8_t Value) {
    constexpr uint8_t Undefined = bit(Doubt::Unset) | bit(Doubt::Called);
    return Value & Undefined && toleratesUnsetValue(Reader) ? Undefined : 0;
  }

  /// MIR that does not track liveness may have anything at its entry.
  bool isLiveIn(Cell C) const {
    if (!F.LiveIns)
      return F.WrittenAs == Form::Mir;
    return llvm::any_of(*F.LiveIns, [C](Register R) { return R.contains(C); });
  }

  uint8_t written(const Instruction &I, Cell C, uint8_t Old) const {
    uint8_t Lost =
        Old & (IsUnreadComparison | bit(Doubt::LostComparison)) ? bit(Doubt::LostComparison) : 0;
    if (I.is(Role::Call))
      return bit(Doubt::Called) | Lost;
    if (Values.isScrap(I, C))
      return IsSet | bit(Doubt::Scrapped) | Lost;
    switch (purposeOfWrite(I, C)) {
    case Purpose::Comparison:
      return IsSet | IsUnreadComparison;
    case Purpose::Carry:
      return IsSet | IsCarry | Lost;
    case Purpose::ByProduct:
      return IsSet | bit(Doubt::Incidental) | Lost;
    default:
      return IsSet;
    }
  }

  const SpecialValues &Values;
  const Function &F;
};

SpecialValues::Access SpecialValues::accessBy(const Instruction &I, bool AsksCallees) const {
  Access Found;
  for (const Operand &O : I.Operands) {
    if (O.Reg.First < cell::Vcc || O.Reg.First > cell::Scc || !bit(O.Reg.First))
      continue;
    Register R = accessOf(I, O, F.Chip);
    uint8_t First = R.Count ? bit(R.First) : 0, All = First | (R.Count > 1 ? bit(R.First + 1) : 0);
    // The low half of VCC stands for a mask that is read, so that one fault is one finding.
    Found.Reads |= O.IsDef || I.is(Unit::InlineAsm) ? 0 : First;
    Found.Writes |= O.IsDef ? All : 0;
    Found.Dead |= O.IsDead ? All : 0;
  }
  if (I.is(Role::Call))
    for (Cell C : SpecialCells)
      if ((!AsksCallees && !F.keptBy(I)) || Ctx.get<Calls>().fateOf(I, C) != Calls::Fate::Kept)
        Found.Writes |= bit(C);
  return Found;
}

SpecialValues::SpecialValues(Context &Code) : Ctx(Code), F(Code.function()) {
  // Looking a callee up costs time, so it is done only if the worst case leaves a doubt.
  solve(/*AsksCallees=*/false);
  if (F.FindCallee && llvm::any_of(Doubtful, [](auto &Use) { return Use.has(Doubt::Called); }))
    solve(/*AsksCallees=*/true);
}

void SpecialValues::solve(bool AsksCallees) {
  Doubtful.clear();
  Accesses.resize(F.Instructions.size());
  for (InstrId I : F.ids())
    Accesses[I] = accessBy(F[I], AsksCallees);
  Flow Problem(*this);
  ForwardFlow(F, Problem).forEach([&](const Instruction &I, const Flow::State &Before) {
    uint8_t Reads = Accesses[F.idOf(I)].Reads;
    if (!Reads)
      return;
    for (auto [Value, C] : llvm::zip(Before, SpecialCells)) {
      if (!(Reads & bit(C)))
        continue;
      uint8_t Doubts = Value & AllDoubts;
      if (Value & IsCarry && !takesCarry(*I.Op) && C == cell::Scc)
        Doubts |= bit(Doubt::Incidental);
      else if (Value & IsCarry && takesCarry(*I.Op) && !(Doubts & bit(Doubt::Incidental)))
        Doubts &= ~bit(Doubt::LostComparison);
      if (Doubts)
        Doubtful.push_back({F.idOf(I), C, Doubts, (Value & IsSet) != 0});
    }
  });
}

bool SpecialValues::reads(const Instruction &I, Cell C) const {
  return Accesses[F.idOf(I)].Reads & bit(C);
}

bool SpecialValues::writes(const Instruction &I, Cell C) const {
  return Accesses[F.idOf(I)].Writes & bit(C);
}

bool SpecialValues::isScrap(const Instruction &Writer, Cell C) const {
  Purpose For = purposeOfWrite(Writer, C);
  // If the write is all that the instruction does, its dead flag is probably out of date.
  bool HasOtherEffect =
      For == Purpose::Carry || For == Purpose::ByProduct || Writer.is(Unit::InlineAsm) ||
      (For == Purpose::Value && C != cell::M0 && Writer.is(Unit::Pseudo) && !Writer.is(Role::Copy));
  return For == Purpose::Scrap || (C == cell::Scc && feedsJump(F, Writer)) ||
         (HasOtherEffect && Accesses[F.idOf(Writer)].Dead & bit(C));
}

bool SpecialValues::isEverRead(const Instruction &Writer, Cell C) const {
  return leadsTo(F, F.idOf(Writer), [&](const Instruction &I) {
    return reads(I, C) ? Search::Found : writes(I, C) ? Search::DeadEnd : Search::Continue;
  });
}

Search SpecialValues::judge(const Instruction &I, Cell C, Doubt D) const {
  if (D == Doubt::LostComparison && reads(I, C))
    return Search::DeadEnd;
  if (!writes(I, C))
    return Search::Continue;
  bool Raises = false;
  if (D == Doubt::Called) {
    Raises = I.is(Role::Call);
  } else if (D == Doubt::Scrapped) {
    Raises = !I.is(Role::Call) && isScrap(I, C);
  } else if (D == Doubt::LostComparison) {
    Purpose For = purposeOfWrite(I, C);
    if (I.is(Role::Call) || (For != Purpose::Comparison && For != Purpose::Value))
      return Search::Continue;
    Raises = For == Purpose::Comparison && !isEverRead(I, C);
  }
  return Raises ? Search::Found : Search::DeadEnd;
}

CodePath SpecialValues::pathFromWrite(const DoubtfulRead &Use, Doubt D) const {
  auto Guide = [&](const Instruction &I) { return judge(I, Use.Read, D); };
  return D == Doubt::Unset ? shortestPathFromEntry(F, Use.Reader, Guide)
                           : shortestPathTo(F, Use.Reader, Guide);
}

InstrId SpecialValues::writerOn(const CodePath &Path, const DoubtfulRead &Use) const {
  return *std::find_if(Path.begin() + 1, Path.end() - 1,
                       [&](InstrId I) { return writes(F[I], Use.Read); });
}

} // namespace amdgpulint
