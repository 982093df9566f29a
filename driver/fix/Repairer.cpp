#include "driver/fix/Repairer.h"

#include "checkers/core/Checker.h"
#include "driver/fix/Harm.h"

#include "llvm/Support/ConvertUTF.h"

namespace amdgpulint {
namespace {

constexpr unsigned MostFollowUps = 16, MostAttempts = 64;

/// Lines move and registers change, so findings are compared by how many there are of a kind.
using Kind = std::tuple<size_t, std::string, std::string, Level>;

Kind kindOf(size_t CheckIndex, const LocatedFinding &D) {
  return {CheckIndex, D.Rule, D.Function, D.Severity};
}

template <typename Visitor> void forEachFinding(const Input &In, Visitor Visit) {
  for (auto [Index, Each] : llvm::enumerate(In.Checks))
    for (const LocatedFinding &D : Each.Result.Findings)
      Visit(kindOf(Index, D), D);
}

/// The original number of \p Line or, if it was added, of the next line that was not.
unsigned nearestOrigin(const EditedText &Text, unsigned Line) {
  while (Line < Text.size() && !Text.originOf(Line).Line)
    ++Line;
  return Text.originOf(Line).Line;
}

class Repairer {
public:
  Repairer(const Input &In, RunLimits Limits)
      : Path(In.Path), Limits(Limits), Original(In.HeldBytes->getBuffer()), Best(Original) {
    bool HadAllRules = true;
    for (const Check &Each : In.Checks) {
      HadAllRules &= Each.Task.Rules.size() == allCheckers().size() && Each.Task.Kinds.empty();
      Job &Task = Tasks.emplace_back(Each.Task);
      Task.Rules = allCheckers();
      for (KindChoice &Chosen : llvm::make_second_range(Task.Kinds))
        Chosen = {.Selected = Chosen.Selected};
      Task.WantsBlame = false;
    }
    Before = HadAllRules ? In : check(Original);
  }

  void tryFixes(llvm::ArrayRef<FindingRef> Batch) {
    std::vector<FindingRef> Together = Verified;
    llvm::append_range(Together, Batch);
    Input After;
    llvm::Expected<EditedText> Result = attempt(Together, After);
    if (Result) {
      Best = std::move(*Result);
      AfterBest = std::move(After);
      Verified = std::move(Together);
      return;
    }
    std::string Refusal = llvm::toString(Result.takeError());
    if (Batch.size() > 1 && ++Attempts < MostAttempts) {
      tryFixes(Batch.take_front(Batch.size() / 2));
      return tryFixes(Batch.drop_front(Batch.size() / 2));
    }
    for (const FindingRef &C : Batch)
      C.What->Cure->Refusal = Refusal;
  }

  /// A changed source compiles to other code, so a finding with no fix of its own may go too.
  void creditSideEffects(llvm::ArrayRef<FindingRef> Wanted) const {
    if (Verified.empty())
      return;
    std::set<Kind> Left;
    forEachFinding(AfterBest, [&](const Kind &K, const LocatedFinding &) { Left.insert(K); });
    for (auto [Index, What] : Wanted)
      if ((!What->Cure || !What->Cure->Refusal.empty()) && !Left.contains(kindOf(Index, *What)) &&
          AfterBest.Checks[Index].Result.NotChecked.empty())
        What->Cure = Fix{"none of its own: it goes with the other fixes"};
  }

  EditedText result() && { return std::move(Best); }

private:
  Input check(const EditedText &Text) const {
    return checkText(Path, Text.bytes(), Tasks, lintAndVetFixes, Limits);
  }

  llvm::Expected<EditedText> attempt(llvm::ArrayRef<FindingRef> Batch, Input &After) const {
    // The findings that these fixes are not for, by kind and line.
    std::multiset<std::pair<Kind, unsigned>> Staying;
    forEachFinding(Before, [&](const Kind &K, const LocatedFinding &D) {
      Staying.emplace(K, D.InInput.Line);
    });
    std::vector<const Fix *> Fixes;
    for (auto [Index, What] : Batch) {
      Staying.extract({kindOf(Index, *What), What->InInput.Line});
      Fixes.push_back(&*What->Cure);
    }
    EditedText Text = Original;
    for (unsigned Round = 0;; ++Round) {
      Text.apply(Fixes);
      After = check(Text);
      if (llvm::Error Gap = newGap(After))
        return Gap;
      std::vector<const LocatedFinding *> Excess = excessFindings(After, Text, Staying);
      if (Excess.empty())
        return unlessHarmful(std::move(Text));
      Fixes.clear();
      for (const LocatedFinding *D : Excess)
        if (hasEdits(*D))
          Fixes.push_back(&*D->Cure);
      if (Fixes.empty() || Round == MostFollowUps)
        return llvm::createStringError(
            "the result would have a finding of " + Excess[0]->Rule + " near line " +
            llvm::Twine(nearestOrigin(Text, Excess[0]->InInput.Line)) + ": " + Excess[0]->Message);
    }
  }

  /// The fixes were vetted all together, and without those that follow from them.
  llvm::Expected<EditedText> unlessHarmful(EditedText Text) const {
    auto Compare = [&](const Job &Task, const Source &Input) {
      Outcome Result;
      if (Input.kind() == InputKind::Assembly)
        for (const Harm &Each : findHarm(Task, Input, Text))
          Result.NotChecked.push_back({Each.Reason});
      return Result;
    };
    if (llvm::Error Failure =
            firstGap(checkText(Path, Original.bytes(), Tasks.front(), Compare, Limits)))
      return Failure;
    return Text;
  }

  /// Fails if less can be checked than before.
  llvm::Error newGap(const Input &After) const {
    for (auto [Old, New] : llvm::zip(Before.Checks, After.Checks))
      for (const Unchecked &Gap : New.Result.NotChecked)
        if (llvm::none_of(Old.Result.NotChecked,
                          [&](const Unchecked &Known) {
                            return Known.Function == Gap.Function && Known.Rule == Gap.Rule;
                          }) ||
            New.Result.Functions < Old.Result.Functions)
          return llvm::createStringError("the result could not be checked: " + Gap.Reason);
    return llvm::Error::success();
  }

  static std::vector<const LocatedFinding *>
  excessFindings(const Input &After, const EditedText &Text,
                 std::multiset<std::pair<Kind, unsigned>> Staying) {
    std::map<Kind, int64_t> Room;
    for (const auto &[K, Line] : Staying)
      ++Room[K];
    forEachFinding(After, [&](const Kind &K, const LocatedFinding &) { --Room[K]; });
    std::vector<const LocatedFinding *> Excess;
    forEachFinding(After, [&](const Kind &K, const LocatedFinding &D) {
      if (Room[K] < 0 && !Staying.extract({K, Text.originOf(D.InInput.Line).Line}))
        Excess.push_back(&D);
    });
    return Excess;
  }

  std::string Path;
  RunLimits Limits;
  std::vector<Job> Tasks;
  EditedText Original, Best;
  Input Before, AfterBest;
  std::vector<FindingRef> Verified;
  unsigned Attempts = 0;
};

} // namespace

std::vector<FindingRef> errorsOf(Input &In) {
  std::vector<FindingRef> Errors;
  for (auto [Index, Each] : llvm::enumerate(In.Checks))
    for (LocatedFinding &D : Each.Result.Findings)
      if (D.Severity == Level::Error)
        Errors.push_back({Index, &D});
  return Errors;
}

Input checkText(const std::string &Path, llvm::StringRef Bytes, llvm::ArrayRef<Job> Tasks,
                JobRunner Run, RunLimits Limits) {
  std::vector<Input> One{
      {.Path = Path, .HeldBytes = llvm::MemoryBuffer::getMemBufferCopy(Bytes, Path)}};
  for (const Job &Task : Tasks)
    One.front().Checks.emplace_back(Task).Task.Path = Path;
  runChecks(One, Run, Limits);
  return std::move(One.front());
}

llvm::Error firstGap(const Input &In) {
  const std::vector<Unchecked> &Gaps = In.Checks.front().Result.NotChecked;
  return Gaps.empty() ? llvm::Error::success() : llvm::createStringError(Gaps.front().Reason);
}

EditedText repair(const Input &In, llvm::ArrayRef<FindingRef> Wanted, RunLimits Limits) {
  llvm::StringRef Bytes = In.HeldBytes->getBuffer();
  bool IsUtf16 = llvm::hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
  std::vector<FindingRef> Editable;
  for (const FindingRef &C : Wanted) {
    if (!C.What->Cure || !C.What->Cure->Refusal.empty())
      continue;
    if (!hasEdits(*C.What))
      C.What->Cure->Refusal =
          C.What->At.Code.File == In.Path
              ? "line " + std::to_string(C.What->At.Code.Line) + " has no place for it"
              : "the fault is in code that this file does not hold; see --emit";
    else if (IsUtf16)
      C.What->Cure->Refusal = "the file is UTF-16; save it as UTF-8";
    else
      Editable.push_back(C);
  }
  if (Editable.empty())
    return EditedText(Bytes);
  Repairer Work(In, Limits);
  Work.tryFixes(Editable);
  Work.creditSideEffects(Wanted);
  return std::move(Work).result();
}

} // namespace amdgpulint
