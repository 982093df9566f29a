#include "driver/report/Report.h"

#include "checkers/core/Checker.h"
#include "checkers/model/Target.h"
#include "driver/compile/TargetChoice.h"
#include "driver/report/Fingerprint.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"

namespace amdgpulint {
namespace {

void countFinding(const ReportedFinding &F, Totals &Sum) {
  if (F.isWaived())
    ++Sum.Waived[F.WaivedBy];
  else if (F.isFixed())
    ++Sum.Fixed;
  else
    ++(F.Severity == Level::Error ? Sum.Errors : Sum.Warnings);
}

void countInput(const Input &In, Totals &Sum) {
  Sum.Files += llvm::any_of(In.Checks, [](const Check &C) {
    return C.Result.Functions > 0 || C.Result.NotChecked.empty();
  });
  for (const Omission &Skipped : In.Skipped)
    ++(Skipped.Line ? Sum.SkippedRunLines : Sum.SkippedFiles);
  for (const Check &C : In.Checks) {
    Sum.RunLines += C.RunLine != 0;
    Sum.Functions += C.Result.Functions;
    Sum.Instructions += C.Result.Instructions;
    Sum.Compared += C.Result.Compared;
    Sum.RulesApplied.insert(C.Result.RulesApplied.begin(), C.Result.RulesApplied.end());
    for (const Checker *Rule : C.Task.Rules)
      Sum.RulesNotApplied.insert(Rule->name().str());
  }
}

} // namespace

std::string familyOf(llvm::StringRef Cpu) {
  unsigned Major = Target::named(Cpu).Major;
  return Major ? "gfx" + std::to_string(Major) : "";
}

std::string passInCause(llvm::StringRef Pass) {
  // `function(machine-function(greedy<sgpr>))` is `greedy`.
  Pass = Pass.substr(Pass.rfind('(') + 1);
  Pass = Pass.take_front(Pass.find_first_of("<)"));
  return llvm::StringSwitch<llvm::StringRef>(Pass)
      .Case("virt-reg-rewriter", "virtregrewriter")
      .Case("prolog-epilog", "prologepilog")
      .Case("post-ra-pseudos", "postrapseudos")
      .Case("two-address-instruction", "twoaddressinstruction")
      .Case("process-imp-defs", "processimpdefs")
      .Case("simple-register-coalescing", "register-coalescer")
      .Default(Pass)
      .str();
}

std::string ReportedFinding::whereabouts() const {
  const LocatedFinding &D = what();
  std::string Text = "function " + llvm::demangle(D.Function);
  if (!D.Cpu.empty())
    Text += ", " + D.Cpu;
  if (!D.CodeObject.empty())
    Text += ", code object " + D.CodeObject;
  if (D.At.Address)
    Text += ", address " + hexAddress(*D.At.Address);
  return Text;
}

std::string ReportedFinding::runLine() const {
  std::string Text = "RUN line " + std::to_string(From->RunLine) + ": ";
  for (const std::vector<std::string> &Arguments : From->Task.Seds)
    Text += "sed " + shellCommand(Arguments) + " | ";
  return Text + "llc " + shellCommand(From->Task.LlcArguments);
}

std::string ReportedUnchecked::cpu() const {
  if (!What.Cpu.empty() || !From)
    return What.Cpu;
  std::optional<LlcArguments> Arguments = llvm::expectedToOptional(argumentsOf(From->Task));
  return Arguments ? Arguments->value("mcpu").str() : "";
}

std::string ReportedUnchecked::shape() const { return shapeOf(*In, From, What); }

std::string ReportedUnchecked::describe(size_t OtherFunctions) const {
  std::string Text = runLine() ? "RUN line " + std::to_string(runLine()) + ": " : "";
  if (!What.Function.empty())
    Text += "function " + llvm::demangle(What.Function) +
            (OtherFunctions ? " and " + counted(OtherFunctions, "other") : "") + ": ";
  if (!What.Rule.empty())
    Text += What.Rule + ": ";
  return Text + What.Reason;
}

Report::Report(llvm::ArrayRef<Input> Inputs) : Inputs(Inputs) {
  std::map<Cause, std::shared_ptr<const Cause>> Causes;
  for (const Input &In : Inputs) {
    if (!In.Problem.empty())
      NotChecked.push_back({&In, nullptr, {In.Problem}});
    llvm::StringMap<unsigned> Occurrences;
    uint64_t Unseen = 0;
    for (const Check &C : In.Checks) {
      for (auto [Index, D] : llvm::enumerate(C.details().Findings)) {
        Cause Behind{D.Rule, D.Kind, D.Guilty ? passInCause(D.Guilty->Pass) : "", familyOf(D.Cpu),
                     D.Origin};
        std::shared_ptr<const Cause> &Shared = Causes[Behind];
        if (!Shared)
          Shared = std::make_shared<const Cause>(Behind);
        std::string Shape = shapeOf(In, C, D, D.Severity);
        auto Set = In.Levels.find(fullName(D.Rule, D.Kind));
        if (Set == In.Levels.end())
          Set = In.Levels.find(D.Rule);
        Level Severity = Set == In.Levels.end() ? D.Severity : Set->second;
        Findings.push_back({&In, &C, Index, Severity, Shared, Shape, ++Occurrences[Shape]});
      }
      for (const Unchecked &U : C.Result.NotChecked)
        NotChecked.push_back({&In, &C, U});
      for (const Unchecked &U : C.Result.NotCompared)
        NotCompared.push_back({&In, &C, U});
      Unseen += C.Result.UnseenDescriptors;
    }
    if (Unseen)
      Notices.push_back({"unchecked-descriptors", In.Path, 0,
                         "not checked: the descriptors of " + counted(Unseen, "kernel") +
                             ", for which --effort 2 runs the compiler again"});
    if (llvm::any_of(In.Checks, [](const Check &C) { return C.Result.HasUnreadSettings; }))
      Notices.push_back({"unchecked-settings", In.Path, 0,
                         "not checked by descriptor-resources: the register settings of PAL, Mesa "
                         "and code object version 2"});
  }
}

std::vector<std::string> Report::coverageLines() const {
  Coverage Compared = totals().Compared;
  if (!Compared.Functions && NotCompared.empty())
    return {};
  std::vector<std::string> Lines{
      llvm::formatv("Compared values in {0} of {1}", Compared.Functions,
                    counted(Compared.Functions + NotCompared.size(), "function"))};
  if (Compared.Instructions)
    Lines[0] +=
        llvm::formatv(", running {0}% of the code", 100 * Compared.Ran / Compared.Instructions);

  llvm::MapVector<llvm::StringRef, std::vector<const ReportedUnchecked *>> ByReason;
  for (const ReportedUnchecked &U : NotCompared)
    ByReason[U.What.Reason].push_back(&U);
  auto Groups = ByReason.takeVector();
  llvm::stable_sort(Groups, [](auto &A, auto &B) { return A.second.size() > B.second.size(); });
  constexpr size_t MostReasons = 8;
  size_t Left = NotCompared.size();
  for (const auto &[Reason, Members] : llvm::ArrayRef(Groups).take_front(MostReasons)) {
    const ReportedUnchecked &First = *Members.front();
    Lines.push_back("not compared: " + llvm::demangle(First.What.Function) +
                    (Inputs.size() > 1 ? " in " + First.In->Path : "") +
                    (Members.size() > 1 ? " and " + counted(Members.size() - 1, "other") : "") +
                    ": " + Reason.str());
    Left -= Members.size();
  }
  if (Left)
    Lines.push_back("not compared: " + counted(Left, "more function") +
                    ", for other reasons; --format json lists them all");
  return Lines;
}

Totals Report::totals() const {
  Totals Sum;
  for (const Input &In : Inputs)
    countInput(In, Sum);
  for (const std::string &Rule : Sum.RulesApplied)
    Sum.RulesNotApplied.erase(Rule);
  for (const ReportedFinding &F : Findings)
    countFinding(F, Sum);
  std::set<const Input *> Incomplete;
  for (const ReportedUnchecked &U : NotChecked)
    if (U.isAccepted())
      ++Sum.Accepted[U.AcceptedBy];
    else
      Incomplete.insert(U.In);
  Sum.Incomplete = Incomplete.size();
  Sum.Stale = llvm::count_if(Notices, [](const Notice &N) { return N.Kind.starts_with("stale-"); });
  return Sum;
}

int Report::exitStatus() const {
  Totals Sum = totals();
  return Sum.Incomplete ? 2 : Sum.Errors || (FailsOnStale && Sum.Stale) ? 1 : 0;
}

llvm::StringRef nameOf(Level Severity) { return Severity == Level::Error ? "error" : "warning"; }

std::string hexAddress(uint64_t Address) { return "0x" + llvm::utohexstr(Address, true); }

llvm::StringRef nameOf(FaultOrigin Origin) {
  constexpr llvm::StringRef Names[] = {"compiler", "inline-assembly", "input", "unknown"};
  return Names[llvm::to_underlying(Origin)];
}

llvm::StringRef describe(FaultOrigin Origin) {
  switch (Origin) {
  case FaultOrigin::Compiler:
    return "the compiler, not your code. Report it, and try another release or other options";
  case FaultOrigin::InlineAssembly:
    return "your inline assembly, which the compiler does not read. Correct its text or "
           "constraints";
  case FaultOrigin::Input:
    return "the input itself, which is hand-written or was wrong before any pass. Correct it";
  case FaultOrigin::Unknown:
    return "unknown: this input does not show who is at fault. Check its source or IR to find out";
  }
  llvm_unreachable("every origin returns");
}

std::string describe(const Blame &Guilty) {
  return Guilty.Pass + (Guilty.Observed ? " (observed: the fault first shows after this pass)"
                                        : " (inferred, not observed)");
}

std::string describe(const Citation &Ground) {
  return nameOf(Ground.Strength).str() + " (" + Ground.Source + ")";
}

std::string describe(const Fix &Cure) {
  return Cure.Description + (Cure.Applied            ? " (applied)"
                             : !Cure.Refusal.empty() ? " (not applied: " + Cure.Refusal + ")"
                             : !Cure.Edits.empty()   ? " (apply with --fix)"
                                                     : "");
}

bool isReport(llvm::StringRef Bytes) {
  Bytes.consume_front(Utf8ByteOrderMark);
  if (Bytes.ltrim().starts_with("{"))
    return Bytes.contains("\"amdgpu-lint\"") &&
           (Bytes.contains("\"findings\"") || Bytes.contains("\"runs\""));
  if (Bytes.starts_with("\033["))
    Bytes = Bytes.split('m').second;
  auto StartsIt = [&](llvm::StringRef Words) { return Bytes.starts_with(Words); };
  return Bytes.contains(") with ") &&
         llvm::any_of(std::array{"error[", "warning[", "notice[", "not checked", "Rules that",
                                 "Compared ", "Checked ", "cured: ", "amdgpu-lint: "},
                      StartsIt);
}

} // namespace amdgpulint
