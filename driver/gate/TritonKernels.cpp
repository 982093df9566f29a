#include "driver/gate/TritonKernels.h"

#include "driver/check/Lint.h"

#include "llvm/ADT/StringExtras.h"

#include <span>

using llvm::StringRef;

namespace amdgpulint {
namespace {

template <typename InputType> struct KernelFiles {
  InputType *Ir = nullptr, *Assembly = nullptr, *Object = nullptr;
};

template <typename InputType>
std::map<StringRef, KernelFiles<InputType>> kernelsIn(std::span<InputType> Inputs) {
  std::map<StringRef, KernelFiles<InputType>> Kernels;
  for (InputType &In : Inputs)
    if (StringRef Stem = In.Path; Stem.consume_back(".llir"))
      Kernels[Stem].Ir = &In;
    else if (Stem.consume_back(".amdgcn"))
      Kernels[Stem].Assembly = &In;
    else if (Stem.consume_back(".hsaco"))
      Kernels[Stem].Object = &In;
  return Kernels;
}

bool hasCheckedCode(const Input &In) {
  return llvm::any_of(In.Checks, [](const Check &C) { return C.Result.Functions > 0; });
}

} // namespace

StringRef withoutTritonExtension(StringRef Path) {
  auto [Stem, Extension] = Path.rsplit('.');
  return llvm::is_contained({"llir", "amdgcn", "hsaco"}, Extension) ? Stem : Path;
}

void skipForeignTritonIr(std::vector<Input> &Inputs) {
  for (const auto &[Stem, Forms] : kernelsIn<Input>(Inputs)) {
    auto [Ir, Assembly, Object] = Forms;
    if (!Ir || !Ir->FoundInDirectory || Ir->Checks.size() != 1 || !Assembly ||
        !hasCheckedCode(*Assembly))
      continue;
    const Check &Only = Ir->Checks.front();
    if (Only.Result.NotChecked.empty() || !Only.Task.Llc.empty() ||
        !isUnreadableIr(Only.Result.NotChecked.front()))
      continue;
    Ir->Skipped.push_back({0, Only.Result.NotChecked.front().Reason});
    Ir->Checks.clear();
  }
}

void dropTritonRepeats(Report &Verdict) {
  std::set<const ReportedFinding *> Repeats;
  for (const auto &[Stem, Forms] : kernelsIn<const Input>(Verdict.Inputs)) {
    std::multiset<std::string> Shown;
    for (const Input *Form : {Forms.Ir, Forms.Assembly, Forms.Object}) {
      if (!Form)
        continue;
      std::multiset<std::string> Unmatched = Shown;
      // Findings are in the order of their inputs.
      for (auto F = llvm::partition_point(Verdict.Findings, [&](auto &F) { return F.In < Form; });
           F != Verdict.Findings.end() && F->In == Form; ++F) {
        const LocatedFinding &D = F->what();
        std::string Fault = llvm::join_items('\n', D.Rule, D.Kind, D.Function, D.Signature);
        if (Unmatched.extract(Fault))
          Repeats.insert(&*F);
        else if (F->WaivedBy != Waiver::Reference)
          Shown.insert(Fault);
      }
    }
  }
  std::erase_if(Verdict.Findings, [&](const ReportedFinding &F) { return Repeats.contains(&F); });
}

} // namespace amdgpulint
