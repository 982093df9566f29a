#include "driver/input/mir/MirGuesses.h"

#include "checkers/model/Interlocks.h"
#include "checkers/model/WaveEffects.h"
#include "driver/input/Clues.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {
namespace {

/// Whether a pass before the memory legalizer would have removed it.
bool precedesFrameLowering(const Instruction &I) {
  if (I.is(Unit::Meta))
    return false;
  if (I.find(Operand::Kind::StackSlot))
    return true;
  return I.is(Unit::Pseudo) &&
         !llvm::is_contained({Role::Call, Role::TailCall, Role::Return, Role::Fence}, I.Op->Does) &&
         I.Op->Stem != "SI_EARLY_TERMINATE_SCC0";
}

bool has(const Function &F, llvm::StringRef Stem) {
  return llvm::any_of(F.Instructions, [&](const Instruction &I) { return I.Op->Stem == Stem; });
}

bool opensWithEntryWait(const Function &F) {
  Wait All;
  auto Opens = [](const Instruction &I) {
    return I.is(Unit::Meta) || I.is(Role::Wait) || hardwareWriteOf(I, hwreg::SchedulingMode);
  };
  for (const Instruction &I : F.body(0).take_while(Opens))
    All.tighten(Wait::of(I, F.Chip));
  // Unlike the wait of a fence, it covers exports, or scalar loads where there are none.
  return F.CalledAs != Convention::Entry && All.drains(Counter::Load) &&
         All.drains(capacityOf(F.Chip, Counter::Export) ? Counter::Export : Counter::Scalar);
}

/// A rough count, in layout order, of how the values that one kind of load gives are first read.
struct LoadReads {
  unsigned RightAfterWait = 0, WithNoWait = 0;

  void count(const Function &F, bool OfVmem) {
    llvm::BitVector Loading(cell::PhysicalEnd), Loaded(cell::PhysicalEnd);
    bool JustWaited = false;
    for (const Instruction &I : F.Instructions) {
      bool IsBare = reads(I, Loading);
      WithNoWait += IsBare;
      RightAfterWait += JustWaited && reads(I, Loaded);
      JustWaited = I.is(Role::Wait) && (JustWaited || waitsFor(Wait::of(I, F.Chip), OfVmem));
      if (IsBare || JustWaited || I.is(Role::Branch) || I.is(Role::Call))
        Loading.reset();
      bool Loads = I.has(Trait::Load) && I.Op->isVmem() == OfVmem;
      for (const Operand &O : I.results())
        for (Cell C : O.Reg.cells())
          Loading[C] = Loaded[C] = Loads;
    }
  }

  static bool reads(const Instruction &I, const llvm::BitVector &Cells) {
    return !I.is(Unit::Meta) && llvm::any_of(I.reads(), [&](const Operand &O) {
      return Cells.find_first_in(O.Reg.First, O.Reg.end()) >= 0;
    });
  }

  static bool waitsFor(Wait W, bool Vmem) {
    return Vmem ? W.waitsOn(Counter::Load) || W.waitsOn(Counter::Sample) || W.waitsOn(Counter::Bvh)
                : W.waitsOn(Counter::Ds) || W.waitsOn(Counter::Scalar);
  }
};

enum class Run : uint8_t { No, Perhaps, Yes };

/// Whether si-insert-waitcnts has run. Intrinsics and old releases' fences leave waits too, but
/// only that pass puts one ahead of most reads of loaded values.
Run waitsOfCompiler(const Function &F) {
  if (opensWithEntryWait(F) || has(F, "S_DELAY_ALU"))
    return Run::Yes;
  LoadReads Reads;
  for (bool OfVmem : {true, false})
    Reads.count(F, OfVmem);
  if (!Reads.RightAfterWait || has(F, "SI_RETURN"))
    return Run::No;
  return Reads.RightAfterWait > 2 * Reads.WithNoWait ? Run::Yes : Run::Perhaps;
}

struct Stages {
  bool Frame = false;
  Run Waits = Run::No, WaitStates = Run::No, SgprWaits = Run::No;

  Stages(const Function &F, bool IsByHand) {
    auto Any = [&](auto Test) { return llvm::any_of(F.Instructions, Test); };
    bool HasWait = Any([](const Instruction &I) { return I.is(Role::Wait); });
    // A small callable function may have no frame to show, but once finished it has an entry wait.
    Frame = !F.VirtualRegisterCount && !Any(precedesFrameLowering) &&
            (IsByHand || HasWait || F.CalledAs != Convention::Callable);
    if (!Frame || Any([](auto &I) { return I.has(Trait::Soft) || I.is(Role::Fence); }))
      return;
    Waits = !IsByHand ? waitsOfCompiler(F) : HasWait ? Run::Yes : Run::Perhaps;
    // Late branch lowering removes these, and runs before the hazard recognizer.
    if (has(F, "SI_RETURN") || has(F, "SI_EARLY_TERMINATE_SCC0"))
      return;
    // `s_delay_alu` is placed after the hazard recognizer, which leaves no trace if it finds
    // nothing.
    bool IsLast = IsByHand || has(F, "S_DELAY_ALU");
    // In expert scheduling mode `s_wait_alu` comes with the other waits.
    bool WaitsForAlu = has(F, "S_WAITCNT_DEPCTR") && !usesExpertMode(F);
    // An `S_NOP` with registers is only how tests keep them alive.
    bool HasNop = Any([](auto &I) { return I.is(Role::Nop) && I.Operands.size() == 1; });
    WaitStates = HasNop || WaitsForAlu ? Run::Yes : IsLast ? Waits : std::min(Waits, Run::Perhaps);
    SgprWaits = IsLast || WaitsForAlu ? WaitStates : Run::No;
  }

  Progress passesThat(Run Did) const {
    return {.Frame = Frame && Did == Run::Yes,
            .Waits = Waits == Did,
            .WaitStates = WaitStates == Did,
            .SgprWaits = SgprWaits == Did};
  }
};

/// Whether a line of a lit test has llc start at some pass, or run only some.
bool picksPasses(llvm::StringRef Line) {
  auto [Keyword, Command] = Line.ltrim(" \t#;").split(':');
  if (Keyword != "RUN" && !Keyword.ends_with("DEFINE"))
    return false;
  return llvm::any_of(llvm::split(Command, ' '), [](llvm::StringRef Word) {
    return Word.starts_with("-") && llvm::is_contained<llvm::StringRef>(
                                        {"run-pass", "passes", "start-before", "start-after"},
                                        Word.ltrim('-').split('=').first);
  });
}

} // namespace

Progress progressShownBy(const Function &F) {
  return Stages(F, /*IsByHand=*/false).passesThat(Run::Yes);
}

bool isWrittenByHand(llvm::StringRef File) {
  // llc always prints these two keys.
  return !(File.contains("\nalignment:") && File.contains("\nframeInfo:")) &&
         llvm::none_of(llvm::split(File, '\n'), picksPasses);
}

bool endsBeforeBody(llvm::StringRef File) {
  llvm::StringRef Last = File.substr(File.rfind("\nname:") + 1);
  return Last.starts_with("name:") && !Last.contains("\n...") &&
         !Last.split("\nbody:").second.contains("bb.");
}

void guessProgress(Function &F, bool IsByHand) {
  Stages Guess(F, IsByHand);
  F.StandsAlone = true;
  F.InDoubt = Guess.passesThat(Run::Perhaps);
  F.Done = Guess.passesThat(Run::Yes) | F.InDoubt;
}

void setProgress(Function &F, Progress Run, Progress Skipped) {
  bool SkipsAny = Skipped.Frame || Skipped.Waits || Skipped.WaitStates;
  F.Done = SkipsAny ? Run | (Skipped & progressShownBy(F)) : Run;
}

std::optional<Convention> conventionShownBy(const Function &F) {
  bool Ends = false;
  for (const Instruction &I : F.Instructions) {
    // A shader that returns a value runs on into its epilog.
    bool EndsShader = I.Op->Stem == "SI_RETURN_TO_EPILOG" ||
                      (I.is(Role::TailCall) &&
                       (I.Op->Stem.contains("CHAIN") || endsInChainCall(F.body(I.Block))));
    if (F.leaves(I) && !EndsShader)
      return Convention::Callable;
    Ends |= EndsShader || I.is(Role::EndProgram);
  }
  return Ends ? std::optional(Convention::Unknown) : std::nullopt;
}

std::optional<unsigned> waveSizeShownBy(const Function &F) {
  for (const Instruction &I : F.Instructions) {
    bool MakesMask = I.is(Role::Compare) || I.is(Role::SaveExec) || I.is(Role::If) ||
                     (I.is(Role::Bitwise) && I.writes(cell::Exec));
    if (MakesMask && !I.results().empty() && I.results().front().Reg.Count)
      return I.results().front().Reg.Count == 1 ? 32 : 64;
    if (Register Mask = laneMaskOf(I); Mask.Count)
      return Mask.Count == 1 ? 32 : 64;
  }
  return std::nullopt;
}

} // namespace amdgpulint
