#include "checkers/analysis/scalar/SpecialValues.h"

#include "checkers/analysis/ForwardFlow.h"

#include <array>

namespace amdgpulint {
namespace {

constexpr uint8_t bit(Doubt D) { return 1 << static_cast<unsigned>(D); }
constexpr uint8_t AllDoubts = 2 * bit(Doubt::Incidental) - 1;
/// What else is known of a value on some path.
constexpr uint8_t IsSet = 1 << 5, IsCarry = 1 << 6, IsUnreadComparison = 1 << 7;
static_assert(AllDoubts < IsSet);

uint8_t clobberedBy(const Instruction &Call) {
  const Operand *Mask = Call.find(Operand::Kind::CallMask);
  return 0xf & ~(Mask ? Mask->Value : 0);
}

/// The addition that forms the target of a long branch.
bool feedsJump(const Function &F, const Instruction &I) {
  const Block &Home = F.Blocks[I.Block];
  return F[Home.End - 1].is(Role::IndirectJump) && I.is(Unit::Salu) && takesCarry(*I.Op) &&
         llvm::none_of(llvm::seq(F.idOf(I) + 1, Home.End),
                       [&](InstrId Later) { return F[Later].reads(cell::Scc); });
}

} // namespace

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
    SpecialAccess Access = Values.Accesses[F.idOf(I)];
    if (Access.Reads | Access.Writes)
      apply(Now, I, Access);
  }

  bool join(State &Into, const State &From) const {
    State Old = Into;
    for (auto [Value, Other] : llvm::zip(Into, From))
      Value |= Other;
    return Into != Old;
  }

private:
  void apply(State &Now, const Instruction &I, SpecialAccess Access) const {
    for (auto [Value, C] : llvm::zip(Now, SpecialCells)) {
      if (Access.Writes & volatileBit(C))
        Value = written(I, C, Access.Reads & volatileBit(C) ? 0 : Value);
      else if (Access.Reads & volatileBit(C))
        Value &= IsSet | IsCarry | bit(Doubt::Incidental) | survivors(I, Value);
    }
  }

  /// One wrong value is one fault, however many read it.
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

SpecialValues::SpecialValues(Context &Code) : F(Code.function()) {
  Accesses.reserve(F.Instructions.size());
  for (const Instruction &I : F.Instructions) {
    Accesses.push_back(specialAccessOf(I, F.Chip));
    if (I.is(Role::Call))
      Accesses.back().Writes |= clobberedBy(I);
  }

  Flow Problem(*this);
  ForwardFlow(F, Problem).forEach([&](const Instruction &I, const Flow::State &Before) {
    uint8_t Reads = Accesses[F.idOf(I)].Reads;
    if (!Reads)
      return;
    for (auto [Value, C] : llvm::zip(Before, SpecialCells)) {
      if (!(Reads & volatileBit(C)))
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
  return Accesses[F.idOf(I)].Reads & volatileBit(C);
}

bool SpecialValues::writes(const Instruction &I, Cell C) const {
  return Accesses[F.idOf(I)].Writes & volatileBit(C);
}

bool SpecialValues::isScrap(const Instruction &Writer, Cell C) const {
  Purpose For = purposeOfWrite(Writer, C);
  // A dead flag on an instruction that does nothing else is more likely stale than meant.
  bool HasOtherEffect =
      For == Purpose::Carry || For == Purpose::ByProduct || Writer.is(Unit::InlineAsm) ||
      (For == Purpose::Value && C != cell::M0 && Writer.is(Unit::Pseudo) && !Writer.is(Role::Copy));
  return For == Purpose::Scrap || (C == cell::Scc && feedsJump(F, Writer)) ||
         (HasOtherEffect && Accesses[F.idOf(Writer)].Dead & volatileBit(C));
}

bool SpecialValues::isEverRead(const Instruction &Writer, Cell C) const {
  return !shortestPathFrom(F, F.idOf(Writer), [&](const Instruction &I) {
            return reads(I, C) ? Search::Found : writes(I, C) ? Search::DeadEnd : Search::Continue;
          }).empty();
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

llvm::SmallVector<InstrId> SpecialValues::writersOf(InstrId Reader, Cell Read) const {
  // Without a limit, a long row of readers would each search the whole row.
  constexpr unsigned MostOtherReaders = 16;
  llvm::SmallVector<InstrId> Writers;
  unsigned OtherReaders = 0;
  CodePath CutShort = shortestPathTo(F, Reader, [&](const Instruction &I) {
    if (writes(I, Read)) {
      Writers.push_back(F.idOf(I));
      return Search::DeadEnd;
    }
    OtherReaders += reads(I, Read);
    return OtherReaders > MostOtherReaders ? Search::Found : Search::Continue;
  });
  return CutShort.empty() ? Writers : llvm::SmallVector<InstrId>();
}

} // namespace amdgpulint
