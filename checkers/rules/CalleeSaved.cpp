/// \file
/// Invariant: a function returns with the callee-saved registers, the stack pointer and `exec` as
/// it found them. Its caller keeps values there across the call, and nothing checks them.
#include "checkers/analysis/Calls.h"
#include "checkers/analysis/Returns.h"
#include "checkers/analysis/SaveSlots.h"
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/lanes/ExecAtReturn.h"
#include "checkers/analysis/lanes/ExecWrites.h"
#include "checkers/core/Checker.h"
#include "checkers/model/SavedRegisters.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr FindingKind Registers{"register", "a callee-saved register that is not put back"},
    StackPointer{"stack-pointer", "a stack pointer that is not put back"},
    Exec{"exec", "a lane that is on at entry and off at the return, or the reverse"},
    Slot{"save-slot", "a saved register whose slot overlaps other data"};

/// What becomes of the registers that some convention keeps and that the function writes.
class Ledger {
public:
  explicit Ledger(Context &Ctx) : Ctx(Ctx), F(Ctx.function()), Back(Ctx.get<Returns>()) {
    CellSet Asked = abi::alwaysSaved(SavedSet::Usual, F.Chip) | abi::formerlySaved();
    Written = Ctx.get<Calls>().changedByCode();
    judge(Asked);
  }

  struct Loss {
    const Instruction *Exit;
    ValueOrigin Wrong;
  };

  /// The registers that it has to keep, by the convention that fits its code best.
  CellSet owed() {
    CellSet Usual = abi::alwaysSaved(SavedSet::Usual, F.Chip);
    if (isMostlyKept(abi::formerlySaved()))
      Usual |= abi::formerlySaved();
    CellSet Owed = Usual;
    if (F.Saves == SavedSet::Shader ||
        (F.Saves == SavedSet::Unknown && !F.IsHandWritten && (Lost & Usual).any())) {
      CellSet Shader = abi::alwaysSaved(SavedSet::Shader, F.Chip) & ~possibleResults();
      judge(Shader);
      if (F.Saves == SavedSet::Shader || (Lost & Shader).count() < (Lost & Usual).count())
        Owed = Shader;
    }
    // Where its callers are known, a compiler saves only the frame pointer and whole-wave
    // registers.
    if (F.IsLocal && !F.IsHandWritten && (Lost & Owed).any() && !isMostlyKept(Owed & ~wholeWave()))
      return CellSet().set(abi::FramePointer);
    return Owed;
  }

  CellSet Written, Lost, Untraced;
  std::map<Cell, Loss> Losses;

private:
  void judge(CellSet Asked) {
    Asked &= Written & ~Judged;
    Judged |= Asked;
    for (Cell C = 0; Asked.any(); ++C)
      if (Asked[C]) {
        Asked.reset(C);
        for (const Instruction *Exit : Back.exits())
          judge(*Exit, Register::physical(C));
      }
  }

  void judge(const Instruction &Exit, Register R) {
    // MIR lists results and the arguments of a tail call.
    if (F.WrittenAs == Form::Mir && R.First != abi::FramePointer && Exit.reads(R.First) &&
        (R.isPerLane() || Exit.is(Role::TailCall)))
      return;
    Returns::Verdict Found = Back.judge(lastWholeView(Exit, R), R, R);
    if ((Found.Wrong || Found.IsUntraced) && isExcused(Found.Wrong, R))
      return;
    Untraced[R.First] = Untraced[R.First] || Found.IsUntraced;
    if (Found.Wrong) {
      Lost.set(R.First);
      Losses.try_emplace(R.First, &Exit, *Found.Wrong);
    }
  }

  /// A mask lists the frame pointer among what a callee writes, though every callee puts it back.
  /// A block load leaves alone the registers that its mask does not pick.
  bool isExcused(std::optional<ValueOrigin> Wrong, Register R) const {
    static const OpcodeTable<bool> LoadsBlock(
        [](const Opcode &Op) { return Op.matches("*_LOAD_BLOCK*"); });
    if (R.First == abi::FramePointer)
      return Wrong && Wrong->isComputed() && F[Wrong->By].is(Role::Call);
    return llvm::any_of(F.Instructions, [&](const Instruction &I) {
      return LoadsBlock[*I.Op] && I.writes(R.First);
    });
  }

  /// \p Exit, or the reload before it if that restores only the lanes that are off.
  const Instruction &lastWholeView(const Instruction &Exit, Register R) const {
    const Instruction *Reload = nullptr;
    for (InstrId I = F.idOf(Exit); R.isPerLane() && I-- > F.Blocks[Exit.Block].Begin;)
      if (!Reload && operandWriting(F[I], R.First, F.Chip))
        Reload = &F[I];
      else if (Reload && F[I].writes(cell::Exec))
        return F[I].is(Role::SaveExec) && F[I].Op->Truth == truth::Xor ? *Reload : Exit;
    return Exit;
  }

  /// Whether the function shows, by what it saves, that it means to keep \p Set.
  bool isMostlyKept(const CellSet &Set) const {
    size_t Kept = (Set & Judged & ~Lost).count();
    return Kept >= 2 && Kept > (Set & Lost).count();
  }

  /// Encoded code does not list a result, but that takes the VGPRs from v0 on without a gap.
  CellSet possibleResults() const {
    Cell First = cell::Vgpr + abi::ArgumentVgprs, End = First;
    while (F.WrittenAs == Form::Encoded && End < cell::Vgpr + abi::ShaderResultVgprs &&
           Written[End])
      ++End;
    return cellsBetween(First, End);
  }

  CellSet wholeWave() const {
    CellSet Found = cellsBetween(abi::FramePointer, abi::BasePointer + 1);
    for (const Instruction &I : F.Instructions)
      if (I.is(Role::WriteLane) || Ctx.get<ExecWrites>().isInWindow(F.idOf(I)))
        for (const Operand &O : I.writes())
          Found |= cellsBetween(O.Reg.First, O.Reg.end());
    return Found;
  }

  Context &Ctx;
  const Function &F;
  Returns &Back;
  CellSet Judged;
};

class Audit {
public:
  Audit(Context &Ctx, Reporter &R) : Ctx(Ctx), F(Ctx.function()), Back(Ctx.get<Returns>()), R(R) {}

  void run() {
    Ledger Books(Ctx);
    // Slots are found through the stack pointer, so all else would follow from that fault.
    if (!Books.Written[abi::StackPointer] || checkStackPointer())
      checkRegisters(Books);
    if (Books.Written[cell::Exec])
      checkExec();
  }

private:
  Finding &settle(Finding &Found, const FindingKind &Kind, InstrId Cause, InstrId Exit) const {
    Found.ofKind(Kind).LikelyPass = "prologepilog";
    if (Cause != Exit)
      addWitness(Found.note(Exit, "the caller gets it back here"), F,
                 shortestPathBetween(F, Cause, Exit), "it is changed", "the function returns");
    if (Back.mayEndInCall(Cause)) {
      Found.Severity = Level::Warning;
      Found.Why += "; but the call on this path may never return";
    } else if (F.IsHandWritten && F.IsLocal) {
      Found.Severity = Level::Warning;
      Found.Why += "; but a local function may have a convention of its own";
    }
    return Found;
  }

  /// Returns whether it is put back.
  bool checkStackPointer() {
    for (const Instruction *Exit : Back.exits())
      for (const ValueOrigin &From : Ctx.get<AddressOrigins>().before(*Exit, {abi::StackPointer})) {
        if (From.isHeld() && From.At.Where == abi::StackPointer && !From.Offset)
          continue;
        // `llvm.stackrestore` sets it to whatever the source says, and a copy may be reloaded.
        if (From.isComputed() && !F[From.By].Op->matches("S_ADD* S_SUB* S_AND_* S_OR_* S_MUL*"))
          continue;
        Origins::Set Last = Ctx.get<LastWrites>().before(*Exit, {abi::StackPointer});
        const ValueOrigin *Write = llvm::find_if(Last, std::mem_fn(&ValueOrigin::isComputed));
        InstrId At = Write == Last.end() ? F.idOf(*Exit) : Write->By;
        Finding &Found = R.report(At, "the stack pointer s32 is not put back");
        Found.Label = From.isHeld() && From.At.Where == abi::StackPointer
                          ? llvm::formatv("leaves it {0} from where it was", From.Offset).str()
                          : "does not undo all that was added";
        Found.Why = "the caller finds its own frame, and places that of its next callee, by s32";
        settle(Found, StackPointer, At, F.idOf(*Exit));
        return false;
      }
    return true;
  }

  void checkRegisters(Ledger &Books) {
    CellSet Owed = Books.owed();
    // One write may destroy several registers.
    llvm::DenseSet<InstrId> Reported;
    for (const auto &[C, Loss] : Books.Losses) {
      if (!Owed[C])
        continue;
      Register Reg = Register::physical(C);
      InstrId Exit = F.idOf(*Loss.Exit);
      InstrId At = Back.lossBefore(*Loss.Exit, Reg, Loss.Wrong).value_or(Exit);
      if (!Reported.insert(At).second)
        continue;
      Finding &Found = R.report(placeOf(F, At, operandWriting(F[At], C, F.Chip)),
                                "{0} belongs to the caller, and is not put back", Reg);
      Found.Label =
          F[At].has(Trait::Store) ? "overwrites its saved copy" : "the caller's value is lost here";
      Found.Why = "the calling convention lets a caller keep a value there across the call";
      settle(Found, F[At].has(Trait::Store) ? Slot : Registers, At, Exit);
    }
    if ((Books.Untraced & Owed & ~Books.Lost).any())
      R.giveUp("a callee-saved register goes through a place that could not be followed");
    for (const SlotOverlap &Each : findSlotOverlaps(Ctx, Books.Written & Owed & ~Books.Lost)) {
      Finding &Found = R.report(Each.Save, "the slot in which {0} is saved overlaps {1}",
                                Register::physical(Each.Saved), Each.With);
      Found.Label = "saved here";
      Found.Why = "one of the two destroys the other";
      if (Each.Other)
        Found.note(*Each.Other, "this may write the same bytes");
      settle(Found, Slot, Each.Save, Each.Save);
    }
  }

  void checkExec() {
    ExecAtReturn Lanes(Ctx);
    if (Lanes.Gap)
      R.giveUp(*Lanes.Gap);
    if (const std::optional<ExecAtReturn::Change> &Wrong = Lanes.Wrong) {
      Finding &Found = R.report(Wrong->Write, "exec is not put back");
      Found.Label = Wrong->SwitchesOn ? "switches on lanes that the caller has off"
                                      : "switches off lanes that stay off";
      Found.Why = "the caller goes on with the lanes that the function returns with";
      settle(Found, Exec, Wrong->Write, Wrong->Exit).LikelyPass.clear();
    }
  }

  Context &Ctx;
  const Function &F;
  Returns &Back;
  Reporter &R;
};

struct CalleeSaved final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  std::vector<FindingKind> kinds() const override { return {Registers, StackPointer, Exec, Slot}; }

  bool appliesTo(const Function &F) const override {
    return F.Done.Frame && F.hasExplicitMasks() && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    if (Now.function().CalledAs == Convention::Callable && !Now.get<Returns>().exits().empty())
      Audit(Now, R).run();
  }
};

RegisterChecker<CalleeSaved> Registration("callee-saved");

} // namespace
} // namespace amdgpulint
