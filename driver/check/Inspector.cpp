#include "driver/check/Inspector.h"

#include "driver/check/AskedFor.h"
#include "driver/check/Edits.h"
#include "driver/check/Origin.h"

#include "llvm/Demangle/Demangle.h"

namespace amdgpulint {
namespace {

/// Checkers print a virtual register as `%` and its number, though the text may give it a name.
std::string withRegisterNames(llvm::StringRef Text, const Function &F) {
  std::string Result;
  for (size_t At = Text.find('%'); At != llvm::StringRef::npos; At = Text.find('%')) {
    Result += Text.take_front(At + 1);
    Text = Text.drop_front(At + 1);
    llvm::StringRef Rest = Text;
    if (unsigned Number = 0; !Rest.consumeInteger(10, Number) && F.VirtualNames.contains(Number)) {
      Result += F.VirtualNames.at(Number);
      Text = Rest;
    }
  }
  return Result += Text;
}

/// Copies and spills have no debug location. Where they have no line in the input either, the
/// source of an instruction that they harm is the next best thing.
Region primaryOf(const LocatedFinding &D, llvm::StringRef InputPath) {
  if (D.At.Source)
    return *D.At.Source;
  if (D.At.Code.File != InputPath)
    for (const Step &Involved : llvm::concat<const Step>(D.Notes, D.Path))
      if (Involved.Source)
        return *Involved.Source;
  return D.InInput;
}

InputForm formOf(InputKind Kind) {
  if (Kind == InputKind::Binary || Kind == InputKind::Disassembly)
    return InputForm::Binary;
  if (Kind == InputKind::Assembly)
    return InputForm::Assembly;
  return Kind == InputKind::Mir ? InputForm::Mir : InputForm::Ir;
}

} // namespace

std::string signatureOf(const Finding &Found, const Function &Now, const Function *Before) {
  auto StemAt = [&](Place At) { return (At.InEarlier ? *Before : Now)[At.Instr].Op->Stem; };
  std::string Signature = StemAt(Found.At).str();
  if (!Found.Notes.empty())
    (Signature += ' ') += StemAt(Found.Notes.front().At);
  return Signature;
}

Inspector::Inspector(const Job &Task, const Source &Input, Outcome &Result)
    : Task(Task), Input(Input), Result(Result) {
  for (const std::string &Filter : Task.FunctionFilters) {
    if (llvm::Expected<llvm::GlobPattern> Glob = llvm::GlobPattern::create(Filter))
      Filters.push_back(std::move(*Glob));
    else
      notChecked({"--function " + Filter + ": " + llvm::toString(Glob.takeError())});
  }
}

bool Inspector::wants(llvm::StringRef FunctionName) const {
  if (Task.FunctionFilters.empty())
    return true;
  std::string Demangled = llvm::demangle(FunctionName);
  return llvm::any_of(Filters, [&](const llvm::GlobPattern &Filter) {
    return Filter.match(FunctionName) || Filter.match(Demangled);
  });
}

void Inspector::inspect(const Snapshot &Now) {
  if (!wants(Now.function().Name))
    return;
  count(Now.function());
  for (const Checker *Rule : Task.Rules)
    if (Rule->judgesAlone())
      llvm::move(run(*Rule, Now), std::back_inserter(Result.Findings));
}

std::vector<LocatedFinding> Inspector::run(const Checker &Rule, const Snapshot &Now,
                                           const Snapshot *Before, bool IsEarlyStop) {
  const Function &F = Now.function();
  const Function &Strange = Rule.samples() && Before && !F.FirstUnknown ? Before->function() : F;
  if (Strange.FirstUnknown) {
    std::string Reason =
        "the opcode " + Strange[*Strange.FirstUnknown].Op->Name.str() + " is of no known family";
    Rule.samples() ? notCompared(Rule, F.Name, Reason)
                   : notChecked({Reason, F.Name, "", F.Chip.Cpu});
    return {};
  }
  if (Rule.lastInputForm() < formOf(Input.kind()) || !Rule.appliesTo(F))
    return {};
  Result.RulesApplied.insert(Rule.name().str());
  Reporter R = judge(Rule, Now, Before);
  if (R.Sampled && R.Sampled->WhyNot.empty())
    Result.Compared += {1, R.Sampled->Instructions, R.Sampled->Ran};
  else if (R.Sampled)
    notCompared(Rule, F.Name, R.Sampled->WhyNot);
  if (R.GaveUp)
    notChecked(
        {*R.GaveUp + (F.Chip.Cpu.empty() ? "; the file names no cpu, so --mcpu is needed" : ""),
         F.Name, Rule.name().str(), F.Chip.Cpu});
  std::vector<LocatedFinding> Found;
  Found.reserve(R.Findings.size());
  for (const Finding &Each : R.Findings)
    if (!(IsEarlyStop && Each.OnlyAtEnd))
      Found.push_back(describe(Rule, Each, Now, Before));
  return Found;
}

Reporter Inspector::judge(const Checker &Rule, const Snapshot &Now, const Snapshot *Before) {
  auto Named = Task.Kinds.find(&Rule);
  Reporter R(Task.Strict, std::max(Task.Effort, 1U),
             Named == Task.Kinds.end() ? KindChoice() : Named->second);
  Now.Analyses->joinModule(Module);
  if (Before) {
    Before->Analyses->joinModule(Module);
    Rule.compare(*Before->Analyses, *Now.Analyses, R);
  } else {
    Rule.check(*Now.Analyses, R);
  }
  std::erase_if(R.Findings, [&](const Finding &Found) { return !R.wants(Found.Kind); });
  return R;
}

void Inspector::notCompared(const Checker &Rule, const std::string &FunctionName,
                            std::string Reason) {
  Result.NotCompared.push_back({std::move(Reason), FunctionName, Rule.name().str()});
}

void Inspector::count(const Function &F) {
  if (F.ModuleHasCode && !Result.Functions)
    notChecked({"its `module asm` holds code; check the assembly or the object for that"});
  ++Result.Functions;
  Result.Cpus.insert(F.Chip.Cpu);
  Result.Instructions += F.Instructions.size();
}

void Inspector::passOverSettings() {
  Result.HasUnreadSettings = llvm::is_contained(Task.Rules, findChecker("descriptor-resources"));
}

void Inspector::notChecked(Unchecked What) {
  // A function's snapshots come one after another, so a repeat is among the latest entries.
  for (const Unchecked &Known : llvm::reverse(Result.NotChecked)) {
    if (Known.Function != What.Function)
      break;
    if (Known.Rule == What.Rule && Known.Reason == What.Reason)
      return;
  }
  Result.NotChecked.push_back(std::move(What));
}

void Inspector::recordFailure(llvm::Error Failure) {
  llvm::handleAllErrors(std::move(Failure),
                        [&](const llvm::ErrorInfoBase &E) { notChecked({E.message()}); });
}

const IrText *Inspector::irOfInput() {
  if (!InputAsIr && (Input.kind() == InputKind::Ir || Input.kind() == InputKind::Mir))
    InputAsIr.emplace(Input.path(), Input.text());
  return InputAsIr ? &*InputAsIr : nullptr;
}

bool Inspector::isHandWrittenMir() {
  if (!IsHandWrittenMir)
    IsHandWrittenMir = Input.kind() == InputKind::Mir && Task.ComparedWith.empty() &&
                       !isPrintedByLlc(Input.text());
  return *IsHandWrittenMir;
}

void Inspector::locateInInput(LocatedFinding &Into, const Snapshot &Code, Place At) {
  const Function &F = Code.function();
  std::optional<Region> Found = Code.Text->locateInInput(F, At);
  const IrText *Ir = Found ? nullptr : inputAsIr();
  if (Ir)
    Found = Ir->locateNearest(F, F[At.Instr]);
  Into.InInput = Found.value_or(Region{Task.Path});
  if (!Ir || F.WrittenAs != Form::Mir || !Ir->callsOf(F, F[At.Instr]).empty())
    return;
  if (!Statements)
    Statements.emplace(*Ir);
  if (const IrStatement *Likely = Statements->find(F, At.Instr, Into.At.Code.LineText))
    Into.BlockLine = std::exchange(Into.InInput, Ir->regionOf(Likely->Whole)).Line;
}

void Inspector::relocate(LocatedFinding &Into, const Finding &Found, const Snapshot &Now,
                         const Snapshot *Before) {
  auto Locate = [&](const Note &N) {
    const Snapshot &Holder = N.At.InEarlier ? *Before : Now;
    Step Located = Holder.Text->locate(Holder.function(), N.At, Result);
    Located.Text = withRegisterNames(N.Text, Now.function());
    return Located;
  };
  Into.Message = withRegisterNames(Found.Message, Now.function());
  Into.Why = withRegisterNames(Found.Why, Now.function());
  Into.At = Locate({Found.At, Found.Label});
  Into.Notes.clear();
  Into.Path.clear();
  llvm::transform(Found.Notes, std::back_inserter(Into.Notes), Locate);
  llvm::transform(Found.Path, std::back_inserter(Into.Path), Locate);
}

LocatedFinding Inspector::describe(const Checker &Rule, const Finding &Found, const Snapshot &Now,
                                   const Snapshot *Before) {
  auto Holder = [&](Place At) -> const Snapshot & { return At.InEarlier ? *Before : Now; };
  const Function &F = Now.function();
  LocatedFinding D;
  D.Rule = Rule.name();
  D.Kind = Found.Kind.Name;
  if (const std::optional<Evidence> &Ground = Found.Kind.Ground)
    D.Ground = Citation{Ground->Strength, Ground->Source.str()};
  D.Severity = Found.Severity;
  D.Function = F.Name;
  D.Cpu = F.Chip.Cpu;
  relocate(D, Found, Now, Before);
  // `compare` has the later snapshot for its input, and the first note is then what stands there.
  const Step &Nearest =
      Found.At.InEarlier && !Task.ComparedWith.empty() && !D.Notes.empty() ? D.Notes.front() : D.At;
  if (Nearest.Code.File == Task.Path)
    D.InInput = Nearest.Code;
  else
    locateInInput(D, Holder(Found.At), Found.At);
  D.Primary = primaryOf(D, Task.Path);
  D.Origin = originOf(Found, Rule, Now);
  if (D.Origin == FaultOrigin::Compiler && F.StandsAlone && isHandWrittenMir())
    D.Origin = FaultOrigin::Input;
  if (D.Origin == FaultOrigin::Compiler && !Found.LikelyPass.empty())
    D.Guilty = Blame{Found.LikelyPass};
  auto LayAt = [&](InstrId Statement, const char *Deed) {
    D.clearCompiler(FaultOrigin::InlineAssembly);
    if (Statement != Found.At.Instr)
      D.Notes.insert(D.Notes.begin(), Now.Text->locate(F, Statement, Result))->Text = Deed;
  };
  if (std::optional<InstrId> Statement = findFrameClobber(Found, Rule, Now))
    LayAt(*Statement, "changes the stack or frame pointer, which the compiler does not put back");
  else if (std::optional<InstrId> Waker = findWaker(Found, Rule, Now))
    LayAt(*Waker, "switches lanes on, which the compiler does not know");
  else if (D.Origin == FaultOrigin::Compiler)
    noteRequest(D, Task, irOfInput());
  if (Found.Fix)
    D.Cure = fixFor(*Found.Fix, Now, Task.Path, Result);
  if (Found.Fix && Found.Fix->Source && Task.ComparedWith.empty() && inputAsIr()) {
    const SourceEdit &Edit = *Found.Fix->Source;
    D.Cure->Edits = irEditsFor(Edit, Holder(Edit.At).function(), *inputAsIr());
  }
  D.Signature = signatureOf(Found, F, Before ? &Before->function() : nullptr);
  return D;
}

} // namespace amdgpulint
