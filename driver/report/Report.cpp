#include "driver/report/Report.h"

#include "checkers/core/Checker.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace amdgpulint {
namespace {

/// Baselines hold these: a change here needs a new version of their format.
std::string shapeOf(const Input &In, const Check *From, std::vector<std::string> Parts) {
  Parts.push_back(llvm::sys::path::filename(In.Path).str());
  if (From && From->RunLine)
    llvm::append_range(Parts, From->Task.LlcArguments);
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(Parts, "\n")), /*LowerCase=*/true, 16);
}

std::string shapeOf(const Input &In, const Check &From, const LocatedFinding &D, Level Severity) {
  return shapeOf(In, &From, {D.Rule, D.Function, D.Cpu, D.Signature, nameOf(Severity).str()});
}

void countFinding(const ReportedFinding &F, Totals &Sum) {
  if (F.isWaived())
    ++(F.WaivedBy == ReportedFinding::Waiver::Comment ? Sum.Suppressed : Sum.Baselined);
  else if (F.What->Cure && F.What->Cure->Applied)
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

std::string ReportedFinding::shapeAtOtherLevel() const {
  return shapeOf(*In, *From, *What, What->Severity == Level::Error ? Level::Warning : Level::Error);
}

std::string ReportedFinding::whereabouts() const {
  std::string Text = "function " + llvm::demangle(What->Function);
  if (!What->Cpu.empty())
    Text += ", " + What->Cpu;
  if (!What->CodeObject.empty())
    Text += ", code object " + What->CodeObject;
  if (What->At.Address)
    Text += ", address " + hexAddress(*What->At.Address);
  return Text;
}

std::string ReportedFinding::runLine() const {
  return "RUN line " + std::to_string(From->RunLine) + ": llc " +
         shellCommand(From->Task.LlcArguments);
}

std::string ReportedUnchecked::shape() const {
  // Paths, lines and addresses in the reason may change while the cause stays.
  std::vector<std::string> Parts = {What.Rule, What.Function};
  for (llvm::StringRef Word : llvm::split(llvm::StringRef(What.Reason).split(HintMark).first, ' '))
    if (Word.find_first_of("/.0123456789") == llvm::StringRef::npos)
      Parts.push_back(Word.str());
  return shapeOf(*In, From, std::move(Parts));
}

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
  for (const Input &In : Inputs) {
    if (!In.Problem.empty())
      NotChecked.push_back({&In, nullptr, {In.Problem}});
    llvm::StringMap<unsigned> Occurrences;
    for (const Check &C : In.Checks) {
      for (const LocatedFinding &D : C.Result.Findings) {
        std::string Shape = shapeOf(In, C, D, D.Severity);
        auto Set = In.Levels.find(fullName(D.Rule, D.Kind));
        if (Set == In.Levels.end())
          Set = In.Levels.find(D.Rule);
        Level Severity = Set == In.Levels.end() ? D.Severity : Set->second;
        Findings.push_back({&In, &C, &D, Severity, Shape, ++Occurrences[Shape]});
      }
      for (const Unchecked &U : C.Result.NotChecked)
        NotChecked.push_back({&In, &C, U});
      for (const Unchecked &U : C.Result.NotCompared)
        NotCompared.push_back({&In, &C, U});
    }
  }
}

std::vector<std::pair<const Input *, std::string>> Report::gaps() const {
  using Cause = std::tuple<const Input *, const Check *, bool, llvm::StringRef, llvm::StringRef>;
  std::map<Cause, size_t> Sharing;
  std::vector<std::pair<const ReportedUnchecked *, const size_t *>> Firsts;
  for (const ReportedUnchecked &U : NotChecked)
    if (!U.Accepted)
      if (size_t &Count =
              Sharing[{U.In, U.From, U.What.Function.empty(), U.What.Rule, U.What.Reason}];
          ++Count == 1)
        Firsts.emplace_back(&U, &Count);
  std::vector<std::pair<const Input *, std::string>> Gaps;
  Gaps.reserve(Firsts.size());
  for (auto [First, Count] : Firsts)
    Gaps.emplace_back(First->In, First->describe(*Count - 1));
  return Gaps;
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
    if (U.Accepted)
      ++Sum.Accepted;
    else
      Incomplete.insert(U.In);
  Sum.Incomplete = Incomplete.size();
  return Sum;
}

int Report::exitStatus() const {
  Totals Sum = totals();
  return Sum.Incomplete ? 2 : Sum.Errors ? 1 : 0;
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
                                 "Compared ", "Checked ", "amdgpu-lint: "},
                      StartsIt);
}

} // namespace amdgpulint
