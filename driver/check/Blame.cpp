#include "driver/check/Blame.h"

#include "driver/check/AskedFor.h"
#include "driver/compile/Excerpt.h"

#include "llvm/Support/Regex.h"

namespace amdgpulint {
namespace {

/// What the rule makes of the code at one position.
struct Sighting {
  Snapshot Code;
  /// The rule applies there, and came to a verdict.
  bool IsJudged = false;
  std::deque<Finding> Findings;
  /// For each key of the case, the finding that matches it.
  std::vector<std::optional<size_t>> Shows;
};

bool hasInlineCode(const Sighting &Seen) {
  return llvm::any_of(Seen.Code.function().Instructions,
                      [](const Instruction &I) { return I.IsFromInlineAsm; });
}

/// Rules name the passes of the usual pipeline. Others have these in their place.
constexpr std::pair<llvm::StringRef, llvm::StringRef> StandIns[] = {
    {"amdgpu-isel", "instruction-select"}, {"regbankselect", "amdgpu-regbankselect"},
    {"regbankselect", "amdgpu-isel"},      {"greedy", "regallocfast"},
    {"greedy", "regallocbasic"},           {"prologepilog", "prolog-epilog"},
};

std::string nameInPipeline(llvm::StringRef Pass, const PassList &Passes) {
  if (!Passes.lastAfter(Pass, Passes.end()))
    for (auto [Usual, Other] : StandIns)
      if (Usual == Pass && Passes.lastAfter(Other, Passes.end()))
        return Other.str();
  return Pass.str();
}

class Search {
public:
  Search(const Case &Open, History &Past, CompileScope Scope, Inspector &Rules, Onsets &Known)
      : Open(Open), Past(Past), Passes(Past.passes()), Scope(Scope), Rules(Rules), Known(Known) {}

  /// Returns false if this history does not show the fault.
  bool settle(size_t Index, LocatedFinding &Reported) {
    std::optional<Blame> &Guilty = Reported.Guilty;
    if (isInFragment(Index)) {
      Reported.clearCompiler(FaultOrigin::Input);
      return true;
    }
    std::string Likely = Guilty ? nameInPipeline(Guilty->Pass, Passes) : "";
    // A rule that runs the code suspects a pass only if the earlier snapshot was wrong already.
    if (Guilty && Open.Step.Rule->samples()) {
      infer(Likely, Reported);
      return true;
    }
    auto [Absent, Present] = narrow(Index, Likely);
    if (!shows(Present, Index))
      return false;
    Known.insert(Present);
    if (Present == 0 || (!Open.Step.Since && Passes.isMir(Absent) && shows(Absent, Index))) {
      // It came with the input, unless the history starts later than the compile did.
      if (!Past.mayHavePassesMissing(0))
        Reported.clearCompiler(FaultOrigin::Input);
      return true;
    }
    const Sighting *Before = look(Absent);
    const Sighting &After = *look(Present);
    // Inline assembly is read only late in a compile, so a fault in it seems to come from there.
    if (Place At = After.Findings[*After.Shows[Index]].At;
        Before && !At.InEarlier && After.Code.function()[At.Instr].IsFromInlineAsm &&
        !hasInlineCode(*Before)) {
      Reported.clearCompiler(FaultOrigin::InlineAssembly);
      return true;
    }
    bool WasSound = Before && !Past.mayHavePassesMissing(Present) &&
                    (Before->IsJudged || Passes.isMir(Absent) != Passes.isMir(Present));
    // The pass that the rule suspects is blamed instead of the last one if it ran between the two
    // positions, if the rule could not judge the earlier one, or if the last one is the rewriter,
    // which only writes down what the allocator decided.
    Position Culprit = Present;
    bool IsRewriter =
        llvm::is_contained({"virtregrewriter", "virt-reg-rewriter"}, Passes.passBefore(Present));
    if (std::optional<Position> Guess = Passes.lastAfter(Likely, Present))
      Culprit = *Guess > Absent || !WasSound || IsRewriter ? *Guess : Present;
    // A log may not name the pass. A rule whose stop point was renamed can judge only the end of
    // the compile, which says nothing about the last pass.
    if (Passes.passBefore(Culprit).empty() ||
        (!WasSound && Passes.isWhole() && Culprit == Passes.end()))
      return false;
    if (wasNeverOrdered(Culprit, Reported)) {
      infer("si-memory-legalizer", Reported);
      return true;
    }
    bool IsOnlyFirstJudged = !WasSound && !Likely.empty() && !Passes.lastAfter(Likely, Present);
    // The rule needed physical registers, so the input or any pass up to here may have done it.
    if (Rules.isHandWrittenMir() && IsOnlyFirstJudged && IsRewriter) {
      Reported.clearCompiler(FaultOrigin::Unknown);
      return true;
    }
    if ((Rules.isHandWrittenMir() && (IsOnlyFirstJudged || lacksPreparation(Culprit, Reported))) ||
        (Before && isInvited(After.Findings[*After.Shows[Index]], After.Code.function(),
                             Before->Code.function()))) {
      Reported.clearCompiler(FaultOrigin::Input);
      return true;
    }
    Guilty = Blame{.Pass = Passes.passBefore(Culprit),
                   .Reproduce = Past.commandFor(Open.FunctionName, Present)};
    // Any pass after which the rule could not judge may be the guilty one.
    bool IsInDoubt = Undecided.upper_bound(Absent) != Undecided.lower_bound(Present);
    Guilty->Observed =
        Before && !IsInDoubt && Culprit == Present && (WasSound || Guilty->Pass == Likely);
    if (Guilty->Observed)
      quote(*Before, After, Index, *Guilty);
    if (Guilty->Observed && Present != Open.Step.At)
      showAfterPass(After, Index, Reported);
    return true;
  }

private:
  /// Blames a pass whose work no snapshot shows. A fragment that starts behind it is at fault
  /// itself.
  void infer(const std::string &Pass, LocatedFinding &Reported) {
    if (Rules.isHandWrittenMir() && !Passes.lastAfter(Pass, Passes.end()))
      Reported.clearCompiler(FaultOrigin::Input);
    else
      Reported.Guilty = {.Pass = Pass,
                         .Reproduce = Past.commandFor(Open.FunctionName, Open.Step.At)};
  }

  /// Until there is a frame, rules take it that saves are still to come. But the pass that makes it
  /// saves only what earlier passes have asked for, and a fragment may leave that out.
  bool isInFragment(size_t Index) {
    if (Open.Step.Since || !Rules.isHandWrittenMir())
      return false;
    if (const Sighting *Start = look(0); Start && !FramedInput) {
      Function Framed = Start->Code.function();
      Framed.Done.Frame = true;
      FramedInput = judge(0, {std::move(Framed), Start->Code.Text});
    }
    // The message names the register, and the pass may have spoilt another.
    return FramedInput && llvm::any_of(FramedInput->Findings, [&](const Finding &Found) {
             return Found.Message == Open.Keys[Index].Message;
           });
  }

  /// Whether the pass that ends at \p Culprit was given a fragment without what it relies on.
  bool lacksPreparation(Position Culprit, const LocatedFinding &Reported) {
    const Sighting *Given = look(Culprit - 1);
    if (!Given)
      return false;
    auto Is = [&](llvm::StringRef Rule, llvm::StringRef Pass) {
      return Reported.Rule == Rule && nameInPipeline(Pass, Passes) == Passes.passBefore(Culprit);
    };
    if (Is("temporal-divergence", "amdgpu-regbankselect"))
      return !Passes.lastAfter("amdgpu-global-isel-divergence-lowering", Culprit);
    // It is selection that asks the launch for what a kernel sets its stack up from.
    if (Is("undefined-read", "prologepilog"))
      return Given->Code.function().CalledAs == Convention::Entry;
    // It also notes that there are calls, for which the stack pointer has to move.
    return Is("callee-saved", "prologepilog") && Reported.Kind == "save-slot" &&
           llvm::any_of(Given->Code.function().Instructions, std::mem_fn(&Instruction::isCall)) &&
           !llvm::Regex("hasCalls: +true").match(Rules.input().text());
  }

  /// The memory legalizer places the waits that order accesses. The pass that places the others
  /// only keeps or drops them, so it is innocent if the code that it was given had none.
  bool wasNeverOrdered(Position Culprit, const LocatedFinding &Reported) {
    if (Open.Step.Since || Passes.passBefore(Culprit) != "si-insert-waitcnts" ||
        (Reported.Kind != "ordering" && Reported.Kind != "system-store") || !look(Culprit - 1))
      return false;
    const Snapshot &Given = look(Culprit - 1)->Code;
    Function Waited = Given.function();
    Waited.Done.Waits = true;
    std::optional<Sighting> Seen = judge(Culprit - 1, {std::move(Waited), Given.Text});
    return Seen && llvm::any_of(Seen->Findings, [&](const Finding &Found) {
             return Found.Message == Reported.Message &&
                    signatureOf(Found, Seen->Code.function(), nullptr) == Reported.Signature;
           });
  }

  /// So that the listing is what the guilty pass wrote. Among several findings, a match with other
  /// opcodes may be another fault.
  void showAfterPass(const Sighting &After, size_t Index, LocatedFinding &Reported) {
    const Finding &Found = After.Findings[*After.Shows[Index]];
    const Snapshot *Start = Open.Step.Since ? &look(*Open.Step.Since)->Code : nullptr;
    if (Found.Kind.Name == Reported.Kind &&
        (Open.Keys.size() + After.Findings.size() == 2 ||
         signatureOf(Found, After.Code.function(), Start ? &Start->function() : nullptr) ==
             Reported.Signature)) {
      Rules.relocate(Reported, Found, After.Code, Start);
      noteRequest(Reported, Rules.job(), /*Ir=*/nullptr);
    }
  }

  /// The closest two visible positions of which only the later one has the fault.
  std::pair<Position, Position> narrow(size_t Index, llvm::StringRef Likely) {
    Position Present = Open.Step.At;
    Position Absent = Open.Step.Since.value_or(
        Passes.isMir(Present) ? Passes.positionOf(Stage::LoweredIr).value_or(0) : 0);
    auto Try = [&](Position At) {
      if (At <= Absent || At >= Present || !look(At))
        return false;
      (shows(At, Index) ? Present : Absent) = At;
      return true;
    };
    auto TryOnset = [&](Position Guess) {
      Try(Guess);
      for (Position At = Guess - 1; Present == Guess && At > Absent && !Try(At);)
        --At;
    };
    // Each look is a compile, and the rule's guess is usually right. A rule that samples has none,
    // but it mostly sees what another rule has seen.
    if (std::optional<Position> Guess = Passes.lastAfter(Likely, Present))
      TryOnset(*Guess);
    else if (Open.Step.Rule->samples() && Known.upper_bound(Absent) != Known.end())
      TryOnset(*Known.upper_bound(Absent));
    for (unsigned Reach = 0; 2 * Reach < Present - Absent;) {
      Position Middle = Absent + (Present - Absent) / 2;
      Reach = Try(Middle + Reach) || Try(Middle - Reach) ? 0 : Reach + 1;
    }
    return {Absent, Present};
  }

  bool shows(Position At, size_t Index) {
    const Sighting *Seen = look(At);
    return Seen && Seen->Shows[Index];
  }

  const Sighting *look(Position At) {
    auto [Entry, IsNew] = Sightings.try_emplace(At);
    if (IsNew)
      if (std::optional<Snapshot> Code = Past.at(Open.FunctionName, At, Scope))
        Entry->second = judge(At, *Code);
    return Entry->second ? &*Entry->second : nullptr;
  }

  /// Nothing if a rule that samples cannot tell whether the fault is there.
  std::optional<Sighting> judge(Position At, const Snapshot &Code) {
    const Checker &Rule = *Open.Step.Rule;
    const Function &F = Code.function();
    const Sighting *Start =
        Open.Step.Since && At != Open.Step.Since ? look(*Open.Step.Since) : nullptr;
    bool Applies = !F.FirstUnknown && Rule.appliesTo(F);
    Reporter R = Applies && (Start || !Open.Step.Since)
                     ? Rules.judge(Rule, Code, Start ? &Start->Code : nullptr)
                     : Reporter(/*Strict=*/false);
    if (Rule.samples() && At != Open.Step.Since && R.Findings.empty() &&
        (!R.Sampled || !R.Sampled->WhyNot.empty())) {
      Undecided.insert(At);
      return std::nullopt;
    }
    std::vector<FindingKey> Keys;
    Keys.reserve(R.Findings.size());
    for (const Finding &Found : R.Findings)
      Keys.push_back({Found.Severity,
                      signatureOf(Found, F, Start ? &Start->Code.function() : nullptr),
                      Found.Message});
    return Sighting{Code, Applies && !R.GaveUp, std::move(R.Findings),
                    pairFindings(Open.Keys, Keys)};
  }

  void quote(const Sighting &Before, const Sighting &After, size_t Index, Blame &Into) {
    const Finding &Found = After.Findings[*After.Shows[Index]];
    std::vector<Place> Places{Found.At};
    for (const Note &N : llvm::ArrayRef(Found.Notes).take_front(2))
      Places.push_back(N.At);
    auto Around = [&](const Snapshot &Code) {
      std::vector<InstrId> Centres;
      for (Place At : Places) {
        const Sighting &Holder = At.InEarlier ? *look(*Open.Step.Since) : After;
        if (auto Same = counterpart(Holder.Code.function(), At.Instr, Code.function()))
          Centres.push_back(*Same);
      }
      return excerpt(Code, Centres, Unreported);
    };
    Into.Before = Around(Before.Code);
    Into.After = Around(After.Code);
  }

  const Case &Open;
  History &Past;
  const PassList &Passes;
  CompileScope Scope;
  Inspector &Rules;
  Onsets &Known;
  Outcome Unreported;
  std::map<Position, std::optional<Sighting>> Sightings;
  std::optional<Sighting> FramedInput;
  std::set<Position> Undecided;
};

} // namespace

void assignBlame(const Case &Open, History &Past, Inspector &Rules, Onsets &Known) {
  Search Quick(Open, Past, CompileScope::Batch, Rules, Known);
  Search Exact(Open, Past, CompileScope::WholeModule, Rules, Known);
  for (auto [KeyIndex, FindingIndex] : Open.New) {
    LocatedFinding &Found = Rules.outcome().Findings[FindingIndex];
    if (!Quick.settle(KeyIndex, Found) && !Exact.settle(KeyIndex, Found) && Found.Guilty)
      Found.Guilty->Reproduce = Past.commandFor(Open.FunctionName, Open.Step.At);
  }
}

} // namespace amdgpulint
