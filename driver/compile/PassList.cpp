#include "driver/compile/PassList.h"

#include "driver/support/QuickText.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

enum class Side : uint8_t { BeforeFirst, AfterLast };

struct Landmark {
  Stage Marks;
  Side Where;
  StringRef Pass;
};

/// For each stage, the pass that defines it, then neighbours that stand in if a fork renamed it.
constexpr Landmark Landmarks[] = {
    {Stage::Selected, Side::AfterLast, "finalize-isel"},
    {Stage::Selected, Side::BeforeFirst, "early-tailduplication"},
    {Stage::Selected, Side::BeforeFirst, "localstackalloc"},
    {Stage::Optimized, Side::BeforeFirst, "phi-node-elimination"},
    {Stage::Optimized, Side::AfterLast, "si-opt-vgpr-liverange"},
    {Stage::Optimized, Side::AfterLast, "reg-usage-propagation"},
    {Stage::Allocated, Side::AfterLast, "virtregrewriter"},
    {Stage::Allocated, Side::AfterLast, "virt-reg-rewriter"},
    {Stage::Allocated, Side::AfterLast, "regallocfast"},
    {Stage::Allocated, Side::BeforeFirst, "si-fix-vgpr-copies"},
    {Stage::BeforeFences, Side::BeforeFirst, "si-memory-legalizer"},
    {Stage::BeforeFences, Side::AfterLast, "gcn-create-vopd"},
    {Stage::BeforeFences, Side::AfterLast, "xray-instrumentation"},
};

/// A stop is put ahead of the passes that leave alone what its rules look at. An llc program prints
/// the code twice for each pass between the stop and the last one that changes every function.
constexpr std::pair<Stage, StringRef> Immaterial[] = {
    {Stage::Optimized, "machine-loops"},         {Stage::Optimized, "si-opt-vgpr-liverange"},
    {Stage::BeforeFences, "fentry-insert"},      {Stage::BeforeFences, "xray-instrumentation"},
    {Stage::BeforeFences, "patchable-function"}, {Stage::BeforeFences, "gcn-create-vopd"},
};

constexpr StringRef Bystanders[] = {
    "verify", "machineverifier", "lcssa-verification", "DummyCGSCCPass", "none", "print-function",
    "print-module", "machineinstr-printer", "mir-printer", "stack-frame-layout",
    // The new pass manager's.
    "require", "invalidate", "print", "PrintMIRPreparePass", "free-machine-function"};

} // namespace

PassList::PassList(bool StartsAsMir, bool IsWhole) : IsWhole(IsWhole) {
  if (StartsAsMir)
    FirstMir = 0;
}

bool PassList::isBystander(StringRef Name) {
  return Name.empty() || llvm::is_contained(Bystanders, Name);
}

void PassList::append(StringRef Name, bool MakesMir) {
  Names.emplace_back(Name);
  if (MakesMir && !FirstMir)
    FirstMir = end();
}

std::string PassList::instanceBefore(Position At, unsigned SkippedInstances) const {
  const std::string &Name = passBefore(At);
  size_t Instance = llvm::count(names().take_front(At - 1), Name) + SkippedInstances;
  return Instance ? Name + "," + std::to_string(Instance) : Name;
}

std::optional<Position> PassList::lastAfter(StringRef Name, Position Limit) const {
  for (Position At = Limit; At > 0; --At)
    if (passBefore(At) == Name)
      return At;
  return std::nullopt;
}

std::optional<Position> PassList::positionOf(Stage S) const {
  if (S == Stage::Final)
    return end();
  if (isOnIr(S)) {
    if (isMir(0))
      return std::nullopt;
    return S == Stage::InputIr ? 0 : FirstMir.value_or(end() + 1) - 1;
  }
  for (const Landmark &L : Landmarks) {
    if (L.Marks != S)
      continue;
    // A fork may have added to the name.
    auto IsIt = [&](StringRef Name) { return occursIn(Name, L.Pass); };
    auto First = llvm::find_if(Names, IsIt);
    if (First == Names.end())
      continue;
    Position At = L.Where == Side::BeforeFirst
                      ? First - Names.begin()
                      : Names.rend() - llvm::find_if(llvm::reverse(Names), IsIt);
    while (IsWhole && At > 0 &&
           llvm::is_contained(Immaterial, std::pair(S, StringRef(passBefore(At)))))
      --At;
    return At;
  }
  return std::nullopt;
}

std::optional<Position> PassList::firstSelected() const {
  return SelectedInLog.value_or(isMir(0) ? 0 : positionOf(Stage::Selected));
}

bool PassList::dependsOnFinishedCallees(Position At) const {
  return !Fails && lastAfter("reg-usage-propagation", At) &&
         lastAfter("RegUsageInfoCollector", end()) > At;
}

Progress PassList::progressAt(Position At) const {
  if (IsWhole && At == end())
    return Progress::complete();
  auto HasRun = [&](StringRef Pass) {
    // An element of `-passes` may be nested: `machine-function(si-insert-waitcnts)`.
    return llvm::any_of(names().take_front(At),
                        [&](StringRef Name) { return occursIn(Name, Pass); });
  };
  constexpr StringRef Recognizer = "post-RA-hazard-rec", SgprPass = "amdgpu-wait-sgpr-hazards";
  return {.Frame = HasRun("prologepilog") || HasRun("prolog-epilog"),
          .Waits = HasRun("si-insert-waitcnts"),
          .WaitStates = HasRun(Recognizer),
          .Fences = HasRun("si-memory-legalizer"),
          .SgprWaits = HasRun(lastAfter(SgprPass, end()) || !IsWhole ? SgprPass : Recognizer)};
}

Progress PassList::skipped() const {
  if (IsWhole || !lastAfter("branch-relaxation", end()))
    return {};
  Progress Run = progressAt(end());
  return {.Frame = !Run.Frame, .Waits = !Run.Waits, .WaitStates = !Run.WaitStates};
}

} // namespace amdgpulint
