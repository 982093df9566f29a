#include "driver/run/Runner.h"

#include "driver/run/Child.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"
#include "driver/support/Progress.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

#include <csignal>

namespace amdgpulint {
namespace {

/// A binary gets one more process for each this many bytes.
constexpr uint64_t BytesForAPart = 2 << 20;

/// In a child's scratch directory: its outcome, as it was when blame began.
constexpr const char *UnblamedFile = "/unblamed";

/// Holds back the signals that end a program, until they are asked for or this is destroyed.
class HeldSignals {
public:
  HeldSignals() {
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&Held);
    sigaddset(&Held, SIGCHLD);
    for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
      struct sigaction Current = {};
      if (sigaction(Signal, nullptr, &Current) == 0 && Current.sa_handler != SIG_IGN)
        sigaddset(&Held, Signal);
    }
    sigprocmask(SIG_BLOCK, &Held, &Before);
  }
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

  /// Waits a moment, or less if a child ends. If the program is told to end, that signal stays
  /// pending and this returns false.
  bool wait() const {
    constexpr timespec Moment = {.tv_nsec = 50'000'000};
    int Signal = sigtimedwait(&Held, nullptr, &Moment);
    if (Signal < 0 || Signal == SIGCHLD)
      return true;
    raise(Signal);
    return false;
  }

private:
  sigset_t Held, Before;
};

/// A check, or one part of it.
struct Piece {
  const Input *In;
  Check *Whole;
  unsigned Part, Parts;
  bool IsOnBinary;
  std::unique_ptr<Child> Process;
};

/// The size of a file that may hold many code objects.
std::optional<uint64_t> sizeIfBinary(const Input &In) {
  llvm::file_magic Magic;
  uint64_t Size = 0;
  if (In.HeldBytes || llvm::identify_magic(In.Path, Magic) || Magic == llvm::file_magic::unknown ||
      Magic == llvm::file_magic::bitcode || llvm::sys::fs::file_size(In.Path, Size))
    return std::nullopt;
  return Size;
}

/// Sorts a binary's result, so that it is the same however many parts it was checked in.
void sortMerged(Outcome &Whole) {
  llvm::stable_sort(Whole.Findings, [](const LocatedFinding &A, const LocatedFinding &B) {
    if (int Order = llvm::StringRef(A.CodeObject).compare_numeric(B.CodeObject))
      return Order < 0;
    return std::tie(A.At.Address, A.Function) < std::tie(B.At.Address, B.Function);
  });
  auto Key = [](const Unchecked &U) { return std::tie(U.Function, U.Rule, U.Reason); };
  llvm::sort(Whole.NotChecked, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  // Every part reports the same damage to the container.
  Whole.NotChecked.erase(
      llvm::unique(Whole.NotChecked, [&](auto &A, auto &B) { return Key(A) == Key(B); }),
      Whole.NotChecked.end());
}

Outcome failure(llvm::Error Cause) { return {.NotChecked = {{llvm::toString(std::move(Cause))}}}; }

class Pool {
public:
  Pool(JobRunner Run, RunLimits Limits) : Run(Run), Limits(Limits) {}

  /// Returns false if it was interrupted.
  bool run(std::vector<Piece> Pieces) {
    for (size_t Next = 0; Next < Pieces.size() || !Running.empty();) {
      while (Next < Pieces.size() && Running.size() < Limits.Jobs)
        start(std::move(Pieces[Next++]));
      if (Running.empty())
        continue;
      Progress.show(Next - Running.size(), Pieces.size(), Running.front().In->Path);
      if (!Signals.wait())
        return false;
      llvm::erase_if(Running, [&](const Piece &P) { return collect(P); });
    }
    return true;
  }

private:
  void start(Piece P) {
    auto Started = Child::start([&](const std::string &Scratch) {
      Job Task = P.Whole->Task;
      Task.ScratchDirectory = Scratch;
      Task.Part = P.Part;
      Task.Parts = P.Parts;
      Task.BeforeBlame = [&](const Outcome &SoFar) {
        llvm::consumeError(writeTemporary(Scratch + UnblamedFile, encodeOutcome(SoFar)));
      };
      llvm::Expected<Source> Opened = P.In->open();
      Outcome Result = Opened ? Run(Task, *Opened) : failure(Opened.takeError());
      // Packed here, the findings never churn the parent's heap, which every child must copy.
      std::string Packed = P.Parts == 1 ? finish(P, Result) : "";
      return encodeOutcome(std::move(Result)) + Packed;
    });
    if (!Started)
      return deliver(P, failure(Started.takeError()));
    P.Process = std::move(*Started);
    Running.push_back(std::move(P));
  }

  /// Puts a check's whole outcome in order, and returns what it has taken out for the shelf.
  std::string finish(const Piece &P, Outcome &Whole) const {
    if (P.IsOnBinary)
      sortMerged(Whole);
    return Limits.Shelves && !Whole.Findings.empty() ? Shelf::pack(Whole) : "";
  }

  void shelve(Check &Owner, llvm::StringRef Packed) {
    if (Packed.empty())
      return;
    if (!Store)
      Store = Shelf::create();
    std::optional<Shelf::Slot> Stored = Store ? Store->put(Packed) : std::nullopt;
    if (!Stored)
      return Owner.Result.add(decodeOutcome(Packed));
    Owner.Store = Store;
    Owner.Stored = *Stored;
  }

  void deliver(const Piece &P, Outcome Part) {
    P.Whole->Result.add(std::move(Part));
    if (++Delivered[P.Whole] == P.Parts)
      shelve(*P.Whole, finish(P, P.Whole->Result));
  }

  /// Takes the result of a piece that is over, and returns whether it was.
  bool collect(const Piece &P) {
    std::chrono::duration<double> Age = Child::Clock::now() - P.Process->started();
    if (P.Process->hasEnded())
      takeAnswer(P);
    else if (Limits.TimeoutSeconds > 0 && Age.count() >= Limits.TimeoutSeconds)
      deliver(P, salvage(P, llvm::createStringError("timed out after %g s (see --timeout)",
                                                    Limits.TimeoutSeconds)));
    else
      return false;
    reportProgress("");
    return true;
  }

  void takeAnswer(const Piece &Ended) {
    auto Answer = Ended.Process->answer();
    if (!Answer)
      return deliver(Ended, salvage(Ended, Answer.takeError()));
    // LLVM's warnings, and whatever the user's llc arguments ask it to print.
    if (std::string Output = Ended.Process->output(); !Output.empty() && !Ended.Whole->RunLine) {
      Progress.erase();
      tellUser(printableLines(Output));
    }
    llvm::StringRef Packed;
    deliver(Ended, decodeOutcome((*Answer)->getBuffer(), &Packed));
    shelve(*Ended.Whole, Packed);
  }

  /// The outcome of a piece that \p Cause has cut short.
  Outcome salvage(const Piece &P, llvm::Error Cause) {
    std::string Saved = contentOf(P.Process->scratchDirectory() + UnblamedFile);
    if (Saved.empty())
      return failure(std::move(Cause));
    Progress.erase();
    tellUser(printableLines("amdgpu-lint: " + P.In->Path + ": its findings come without blame: " +
                            llvm::toString(std::move(Cause))));
    Outcome Result = decodeOutcome(Saved);
    for (LocatedFinding &Found : Result.Findings)
      if (Found.Origin == FaultOrigin::Compiler)
        Found.clearCompiler(FaultOrigin::Unknown);
    return Result;
  }

  JobRunner Run;
  RunLimits Limits;
  std::shared_ptr<Shelf> Store;
  /// How many of each check's pieces are over.
  std::map<const Check *, unsigned> Delivered;
  // In this order, so that the children and the line are gone when a held signal is let through.
  HeldSignals Signals;
  ProgressLine Progress;
  std::vector<Piece> Running;
};

} // namespace

void runChecks(std::vector<Input> &Inputs, JobRunner Run, RunLimits Limits) {
  Limits.Jobs = llvm::hardware_concurrency(Limits.Jobs).compute_thread_count();
  std::vector<Piece> Pieces;
  for (Input &In : Inputs)
    for (Check &Each : In.Checks) {
      std::optional<uint64_t> Size = sizeIfBinary(In);
      unsigned Parts = std::min<uint64_t>(1 + Size.value_or(0) / BytesForAPart, Limits.Jobs);
      for (unsigned Part = 0; Part < Parts; ++Part)
        Pieces.push_back({&In, &Each, Part, Parts, Size.has_value()});
    }
  if (!Pool(Run, Limits).run(std::move(Pieces)))
    std::_Exit(2); // Reached only if our parent had blocked the signal.
}

} // namespace amdgpulint
