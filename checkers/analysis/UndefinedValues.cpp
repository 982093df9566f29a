#include "checkers/analysis/UndefinedValues.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Moves.h"
#include "checkers/model/CrossLane.h"
#include "checkers/model/InlineAsm.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"

#include <array>

namespace amdgpulint {
namespace {

using Use = UndefinedUse::Kind;

/// The most instructions that are walked to judge blocks by their first pass.
constexpr size_t MostSteps = 50'000'000;

/// Bit N stands for the Nth cell of a register.
using CellBits = uint64_t;

CellBits allOf(Register R) { return (CellBits{1} << R.Count) - 1; }

/// A set of cells from which the bits of a whole register come in one load.
class Cells {
public:
  CellBits of(Register R) const { return word(R) >> R.First % 8 & allOf(R); }
  void assign(Register R, CellBits Bits) {
    llvm::support::endian::write64le(&Bytes[R.First / 8], word(R) ^ (of(R) ^ Bits) << R.First % 8);
  }
  void clear(Cell First, Cell End) {
    for (Cell C : llvm::seq(First, End))
      assign({C, 1}, 0);
  }
  /// Returns whether it changed.
  bool intersect(const Cells &Other) {
    uint8_t Lost = 0;
    for (auto [Own, Theirs] : llvm::zip_equal(Bytes, Other.Bytes)) {
      Lost |= Own & ~Theirs;
      Own &= Theirs;
    }
    return Lost;
  }

private:
  uint64_t word(Register R) const { return llvm::support::endian::read64le(&Bytes[R.First / 8]); }

  std::array<uint8_t, cell::PhysicalEnd / 8 + sizeof(uint64_t)> Bytes{};
};

struct Facts {
  /// It takes parts of its result from each source, so one that is defined may be enough.
  bool Merges = false;
  /// It needs every register of a source.
  bool NeedsAll = false;
  /// A register of its result may come from any register of a source.
  bool MovesWords = false;
  bool ShiftsPairLeft = false;
  /// It writes one half, and lists its destination among the sources for the other.
  bool KeepsHalf = false;
  /// The same register twice gives a constant, or a source of 0 does.
  bool Cancels = false, Absorbs = false;
  bool AccessesMemory = false;
  /// It acts on registers that it does not name.
  bool HasHiddenEffect = false;
  bool MayHaveStatus = false;
  /// Of a dual instruction without modifiers, how many sources belong to its first half.
  unsigned FirstSources = 0;
};

unsigned firstSourcesOf(const Opcode &Op) {
  if (!Op.has(Trait::Dual) || Op.Name.contains("_e96") || Op.matches("*CNDMASK*"))
    return 0;
  return Op.matches("V_DUAL_MOV_*") ? 1 : Op.matches("V_DUAL_FMA* V_DUAL_DOT*") ? 3 : 2;
}

const OpcodeTable<Facts> Table([](const Opcode &Op) {
  return Facts{
      .Merges = Op.is(Role::Select) || (Op.matches("V_CVT_*") && Op.matches("*_PK* *_SR_*")) ||
                Op.matches("*CNDMASK* V_PERM_* V_PACK_* S_PACK_* V_ALIGN* V_BFI_* V_BITOP3_* "
                           "*_MIXLO_* *_MIXHI_* V_PERMLANE* S_BITSET*"),
      .NeedsAll = Op.has(Trait::Matrix) || Op.matches("*_F64*"),
      .MovesWords = Op.matches("*PK_* *SHR* *_BFE_* *_BREV_*"),
      .ShiftsPairLeft = Op.matches("S_LSHL_B64 V_LSHL_B64 V_LSHLREV_B64"),
      .KeepsHalf = Op.matches("V_CVT_SCALEF32_F16_*") ||
                   (Op.has(Trait::Dpp) && Op.matches("*16") && !Op.matches("*MAC_* V_DOT*")),
      .Cancels = Op.matches("*_XOR_* *_XNOR_* *_SUB_* *_SUBB* *_SUBREV_* *_ANDN2_* *_CMP*"),
      .Absorbs = Op.matches("*_AND_B* *_MUL_*"),
      .AccessesMemory = Op.accessesMemory() || Op.is(Unit::Export),
      .HasHiddenEffect =
          Op.is(Role::Call) || Op.is(Unit::Scratch) || Op.Name.contains("_indirect") ||
          Op.matches("*_MOVRELD_* *_MOVRELSD_* V_SWAPREL_* S_SET_GPR_IDX_ON S_SETREG_*"),
      .MayHaveStatus = Op.matches("IMAGE_LOAD* IMAGE_SAMPLE*") ||
                       (Op.is(Unit::Buffer) && Op.has(Trait::Load) && Op.matches("*_TFE_*")),
      .FirstSources = firstSourcesOf(Op)};
});

/// Whether \p O is what \p I, which accesses memory, puts there.
bool isData(const Instruction &I, const Operand &O) {
  bool IsFirst = &O == I.sources().begin();
  if (I.is(Unit::Export) || I.has(Trait::Load))
    return I.is(Unit::Export);
  return I.is(Unit::Flat) || I.is(Unit::Global) || I.is(Unit::Lds) ? !IsFirst && O.Reg.isPerLane()
                                                                   : IsFirst;
}

class Flow {
public:
  using State = Cells;

  Flow(const Function &F, const CellSet &AtEntry, bool PartsCount, UndefinedValues &Into)
      : F(F), PartsCount(PartsCount), Into(Into) {
    for (Cell C : llvm::seq(cell::PhysicalEnd))
      if (AtEntry[C])
        Start.assign({C, 1}, 1);
  }

  /// Which paths count: those without loops, or those that do not pass the block `Cut`.
  bool SkipsLoops = true;
  BlockId Cut = NoBlock;
  /// Where the uses that `step` meets go, if anywhere.
  std::vector<UndefinedUse> *Met = nullptr;

  State entry() const { return Start; }
  static bool join(State &Known, const State &From) { return Known.intersect(From); }
  bool follow(State & /*Now*/, BlockId From, BlockId To) const {
    return SkipsLoops ? !F.isBackEdge(From, To) : From != Cut;
  }

  void step(State &Now, const Instruction &I) const {
    if (I.is(Unit::InlineAsm))
      return enterStatement(Now, I);
    CellBits Read = 0, Written = 0;
    for (const Operand &O : I.Operands)
      (O.IsDef ? Written : Read) |= Now.of(O.Reg);
    bool IsHidden = Table[*I.Op].HasHiddenEffect;
    if (Met && (Read || IsHidden))
      noteUses(Now, I);
    Register Status = Written ? statusOf(I) : Register();
    CellBits StatusBefore = Now.of(Status);
    if (Read)
      passOn(Now, I);
    else if (Written)
      define(Now, I);
    if (StatusBefore)
      Now.assign(Status, StatusBefore);
    if (IsHidden)
      defineHidden(Now, I);
  }

private:
  void define(State &Now, const Instruction &I) const {
    for (const Operand &O : I.writes())
      Now.assign(accessOf(I, O, F.Chip), 0);
  }

  /// The instructions of inline assembly follow \p Asm, without the marks of its operands. An
  /// output that is no input too holds nothing until one of them writes it.
  void enterStatement(State &Now, const Instruction &Asm) const {
    llvm::ArrayRef<Instruction> Code = expansionOf(F, Asm);
    for (const Operand &O : Asm.Operands)
      for (Cell C : O.Reg.cells()) {
        auto Takes = [&](const Operand &Other) { return !Other.IsDef && Other.Reg.contains(C); };
        auto Writes = [&](const Instruction &I) { return I.writes(C); };
        if (O.IsDef ? llvm::none_of(Code, Writes) : O.IsUndef)
          Now.assign({C, 1}, 0);
        else if (O.IsDef && !O.IsImplicit && llvm::none_of(Asm.Operands, Takes))
          Now.assign({C, 1}, 1);
      }
  }

  void defineHidden(State &Now, const Instruction &I) const {
    if (I.Op->Stem.starts_with("S_SETREG_"))
      Now.clear(cell::FlatScratch, cell::FlatScratch + 2);
    else if (I.is(Role::Call) ? !F.keptBy(I) : !I.is(Unit::Scratch))
      Now = {};
  }

  /// The undefined cells of what \p O really reads.
  CellBits undefinedIn(const State &Now, const Instruction &I, const Operand &O) const {
    return O.IsDef ? 0 : Now.of(accessOf(I, O, F.Chip, Touch::Direct));
  }

  void noteUses(const State &Now, const Instruction &I) const {
    auto Note = [&](Use As, Register R, CellBits Bits) {
      if (Bits)
        Met->push_back({As, F.idOf(I), R.First + llvm::countr_zero(Bits), Bits != allOf(R)});
    };
    if (Register Pointer{abi::StackPointer, 1}; I.is(Role::Call) && !F.IsHandWritten)
      Note(Use::StackPointer, Pointer, Now.of(Pointer));
    if (Register Base{cell::FlatScratch, 1}; I.is(Unit::Scratch))
      Note(Use::Address, Base, Now.of(Base));
    bool Jumps = I.Op->isBranch() || I.isCall() || I.is(Role::IndirectJump);
    if (!Jumps && !Table[*I.Op].AccessesMemory) {
      for (unsigned Word : llvm::seq(F.Chip.WaveSize / 32))
        if (std::optional<Cell> Cause =
                I.writes(cell::Exec + Word) ? causeOf(Now, I, Word) : std::nullopt)
          Note(Use::Mask, {*Cause, 1}, 1);
      return;
    }
    for (const Operand &O : I.Operands)
      if (CellBits Bits = undefinedIn(Now, I, O); Bits && O.Reg.First != cell::FlatScratch)
        Note(Jumps ? Use::Branch : isData(I, O) ? Use::Data : Use::Address, O.Reg, Bits);
  }

  /// Then the lower register of the result is 0, and the upper one comes from the lower source.
  static bool shiftsByWord(const Instruction &I) {
    const Operand *Amount = I.find(Operand::Kind::Immediate);
    return Table[*I.Op].ShiftsPairLeft && Amount && Amount->Value & 32;
  }

  static bool givesConstant(const Instruction &I) {
    const Facts &Known = Table[*I.Op];
    llvm::ArrayRef<Operand> Sources = I.sources();
    if (Known.Absorbs && Sources.size() == 2)
      return llvm::any_of(Sources, [](auto &O) { return O.isImmediate() && !O.Value; });
    if ((I.Op->Truth == truth::Or || I.Op->Stem == "V_OR_B32") &&
        llvm::any_of(Sources, [](auto &O) { return O.isImmediate() && O.Value == -1; }))
      return true;
    auto Named = llvm::filter_to_vector<3>(Sources, std::mem_fn(&Operand::isRead));
    // This is how the bits of the active lanes are put into a mask.
    if (I.is(Role::Bitwise) && I.reads(cell::Exec) && !I.writes(cell::Exec) &&
        (I.Op->Truth == truth::Or || I.Op->Truth == truth::AndNotB))
      return Named.back().Reg.First == cell::Exec || I.Op->Truth == truth::Or;
    return Known.Cancels && Named.size() >= 2 && Named[0].Reg == Named[1].Reg;
  }

  /// An undefined cell that the cell \p Index of the result depends on.
  std::optional<Cell> causeOf(const State &Now, const Instruction &I, unsigned Index) const {
    const Facts &Known = Table[*I.Op];
    if (Known.AccessesMemory || !(I.is(Unit::Salu) || I.Op->isVector()) || I.is(Role::WriteLane) ||
        givesConstant(I))
      return std::nullopt;
    Register Result = I.results().empty() ? Register() : I.results().front().Reg;
    std::optional<Cell> Cause;
    unsigned Values = 0, Undefined = 0;
    for (const Operand &O : I.Operands) {
      // What a cross-lane move keeps of its destination.
      if (!O.isRead() || (I.has(Trait::Dpp) && &O == I.sources().begin() && O.Reg == Result))
        continue;
      if (Known.KeepsHalf && O.Reg.overlaps(Result))
        continue;
      CellBits Bits = undefinedIn(Now, I, O);
      bool IsParallel = O.Reg.Count == Result.Count && (!Known.NeedsAll || O.Reg == Result);
      if (IsParallel && shiftsByWord(I))
        Bits &= Index;
      else if (IsParallel && !Known.MovesWords)
        Bits &= CellBits{1} << Index;
      else if (!(Known.NeedsAll && PartsCount) && Bits != allOf(O.Reg))
        Bits = 0;
      if (Bits)
        Cause = O.Reg.First + llvm::countr_zero(Bits);
      bool Chooses = O.Reg.isScalar() && (O.IsImplicit || readsAsLaneMask(I, O));
      if (Bits && Chooses)
        return Cause;
      Values += !Chooses;
      Undefined += Bits != 0;
    }
    return Known.Merges && (Undefined < 2 || Undefined < Values) ? std::nullopt : Cause;
  }

  /// The same for the half of a dual instruction that writes \p Result.
  static std::optional<Cell> causeInHalf(const State &Now, const Instruction &I,
                                         const Operand &Result) {
    size_t Split = Table[*I.Op].FirstSources;
    if (!Split || I.sources().size() <= Split)
      return std::nullopt;
    for (const Operand &O : &Result == I.Operands.begin() ? I.sources().take_front(Split)
                                                          : I.sources().drop_front(Split))
      if (O.isRead() && Now.of(O.Reg))
        return O.Reg.First;
    return std::nullopt;
  }

  void passOn(State &Now, const Instruction &I) const {
    const State Before = Now;
    MoveList Moves = I.is(Role::WriteLane) ? MoveList() : registerMovesOf(I);
    for (const Operand &O : I.writes()) {
      Register To = accessOf(I, O, F.Chip);
      CellBits Bits = 0;
      for (unsigned Index : llvm::seq<unsigned>(To.Count)) {
        std::optional<Cell> Cause;
        if (std::optional<Move> M = moveInto({To.First + Index}, Moves); !M)
          Cause = I.has(Trait::Dual) ? causeInHalf(Before, I, O) : causeOf(Before, I, Index);
        else if (M->Is == Move::Kind::Copy && Before.of({M->From.Where, 1}))
          Cause = M->From.Where;
        // What decides `exec` is reported there, and not again at every later branch.
        if (!Cause || To.First - cell::Exec < 2 || To.First == cell::Mode)
          continue;
        Bits |= CellBits{1} << Index;
        Into.Causes.try_emplace(F.idOf(I), *Cause);
      }
      bool KeepsRest = To.Part != Half::Both || (I.has(Trait::Sdwa) && I.reads(To.First));
      Now.assign(To, KeepsRest ? Bits & Before.of(To) : Bits);
    }
  }

  const Function &F;
  bool PartsCount;
  UndefinedValues &Into;
  Cells Start;
};

} // namespace

Register statusOf(const Instruction &I) {
  if (!Table[*I.Op].MayHaveStatus || I.results().empty())
    return {};
  Register Result = I.results().front().Reg;
  const Operand *Channels = I.find(Operand::Kind::Immediate);
  bool HasOne = I.is(Unit::Buffer) ||
                (Channels && Channels->Value &&
                 Result.Count == llvm::popcount(static_cast<uint8_t>(Channels->Value)) + 1);
  return HasOne && Result.Count ? Register::physical(Result.end() - 1) : Register();
}

UndefinedValues::UndefinedValues(const Function &F, const CellSet &AtEntry, bool PartsCount) {
  // Without the loops, one walk finds every block that may have such a use. Most code has none.
  Flow Rules(F, AtEntry, PartsCount, *this);
  std::vector<UndefinedUse> Suspects;
  Rules.Met = &Suspects;
  ForwardFlow Straight(F, Rules);
  llvm::SetVector<BlockId> Blocks;
  for (const UndefinedUse &Each : Suspects)
    Blocks.insert(F[Each.At].Block);
  if (Blocks.empty())
    return;

  Rules.SkipsLoops = false;
  Rules.Met = nullptr;
  auto Confirm = [&](const ForwardFlow<Flow> &Solution, BlockId B) {
    size_t Known = Uses.size();
    Rules.Met = &Uses;
    Solution.forEachIn(B, [](auto &&...) {});
    Rules.Met = nullptr;
    return Uses.size() > Known;
  };
  ForwardFlow Whole(F, Rules);
  size_t Steps = 0;
  for (BlockId B : Blocks) {
    if (Confirm(Whole, B))
      continue;
    Rules.Cut = B;
    Steps += F.Instructions.size();
    IsComplete = Steps <= MostSteps;
    if (IsComplete)
      Confirm(ForwardFlow(F, Rules), B);
  }
}

} // namespace amdgpulint
