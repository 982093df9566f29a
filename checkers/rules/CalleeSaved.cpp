/// \file
/// Invariant: a function returns with the callee-saved registers, the stack pointer and `exec` as
/// it found them. Its caller keeps values there across the call, and nothing checks them.
#include "checkers/analysis/KeptRegisters.h"
#include "checkers/analysis/Returns.h"
#include "checkers/analysis/SaveSlots.h"
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/lanes/ExecAtReturn.h"
#include "checkers/analysis/lanes/ExecWrites.h"
#include "checkers/analysis/lanes/LaneReturns.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr FindingKind Registers{"register", "a callee-saved register that is not put back"},
    StackPointer{"stack-pointer", "a stack pointer that is not put back"},
    Exec{"exec", "a lane that is on at entry and off at the return, or the reverse"},
    Slot{"save-slot", "a saved register whose slot overlaps other data"};

class Audit {
public:
  Audit(Context &Ctx, Reporter &R) : Ctx(Ctx), F(Ctx.function()), Back(Ctx.get<Returns>()), R(R) {}

  void run() {
    KeptRegisters Kept(Ctx);
    // Slots are found through the stack pointer, so all else would follow from that fault.
    if (!Kept.Written[abi::StackPointer] || checkStackPointer())
      checkRegisters(Kept);
    if (Kept.Written[cell::Exec]) {
      checkExec();
      if (R.Findings.empty())
        checkLanes(Kept.Restored & ~Kept.Untraced);
    }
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
        if (From.Is == ValueOrigin::Kind::Constant && F.WrittenAs == Form::Mir &&
            !F[From.By].IsFromInlineAsm)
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
        if (F.IsHandWritten && F[At].Op->matches("S_SUB_*") &&
            llvm::all_of(F[At].sources(), std::mem_fn(&Operand::isRead))) {
          Found.Severity = Level::Warning;
          Found.Label = "may not undo all that was added";
        }
        return false;
      }
    return true;
  }

  void checkRegisters(const KeptRegisters &Kept) {
    // One write may destroy several registers.
    llvm::DenseSet<InstrId> Reported;
    for (const auto &[C, Loss] : Kept.Losses) {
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
    if (Kept.Untraced.any())
      R.giveUp("a callee-saved register goes through a place that could not be followed");
    for (const SlotOverlap &Each : findSlotOverlaps(Ctx, Kept.Restored)) {
      Finding &Found = R.report(Each.Save, "the slot in which {0} is saved overlaps {1}",
                                Register::physical(Each.Saved), Each.With);
      Found.Label = "saved here";
      Found.Why = "one of the two destroys the other";
      if (Each.Other)
        Found.note(*Each.Other, "this may write the same bytes");
      settle(Found, Slot, Each.Save, Each.Save);
    }
  }

  /// Whether \p C is read before the first change of the mask, and written after the last. Then
  /// its save and its restore run in all of the caller's lanes.
  bool isSavedAroundMasks(Cell C) const {
    const auto &Masks = Ctx.get<ExecWrites>();
    auto TouchesFirst = [&](auto Ids, bool Writes) {
      auto Met = llvm::find_if(
          Ids, [&](InstrId I) { return Masks.steers(I) || F[I].writes(C) || F[I].reads(C); });
      return Met != Ids.end() && (Writes ? F[*Met].writes(C) : F[*Met].reads(C));
    };
    return TouchesFirst(F.Blocks[0].ids(), /*Writes=*/false) &&
           llvm::all_of(Back.exits(), [&](const Instruction *Exit) {
             return TouchesFirst(llvm::reverse(F.Blocks[Exit->Block].ids()), /*Writes=*/true);
           });
  }

  /// \p Restored come back if every move reaches every lane.
  void checkLanes(const CellSet &Restored) {
    CellSet Suspects;
    for (Cell C : llvm::seq(cell::Vgpr, cell::PhysicalEnd))
      Suspects[C] = Restored[C] && !isSavedAroundMasks(C);
    LaneReturns Lanes(Ctx, LaneReturns::Lanes::Active, Suspects);
    if (Lanes.Gap)
      R.giveUp(*Lanes.Gap);
    if (Lanes.Losses.empty())
      return;
    auto [Holder, Write, Exit] = Lanes.Losses.begin()->second;
    Finding &Found = R.report(Write, "{0} belongs to the caller, and only some lanes are put back",
                              Register::physical(Holder));
    Found.Label = "some lanes run this, and miss the save or the restore";
    Found.Why = "a vector instruction writes only the lanes that exec has on";
    settle(Found, Registers, Write, Exit);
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
