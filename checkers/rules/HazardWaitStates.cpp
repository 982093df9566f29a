/// \file
/// Invariant: on every path, two instructions that the hardware does not keep apart by itself have
/// the wait states, or the cure, that the chip needs between them.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/core/Checker.h"
#include "checkers/repair/Repairs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

#include <algorithm>
#include <map>

using llvm::formatv;

namespace amdgpulint {
namespace {

using hazard::Breach;
using hazard::Hazard;

FindingKind kindOf(const Hazard &H) { return {.Name = H.Name, .Ground = H.Ground}; }

/// An error comes first, then a warning, then what is reported only on request.
unsigned rankOf(const Breach &B) {
  return std::max<unsigned>(static_cast<unsigned>(B.Of->Ground.Strength), !B.doubt().empty());
}

/// One missing `s_nop` exposes all the instructions behind it; only the first is worth a report.
/// No breach hides one of a better rank. The rest are returned in layout order.
std::vector<Breach> withoutFollowOns(std::vector<Breach> All) {
  llvm::stable_sort(All, [](const Breach &A, const Breach &B) {
    return std::tuple(A.consumer(), rankOf(A), B.missing()) <
           std::tuple(B.consumer(), rankOf(B), A.missing());
  });
  std::vector<Breach> Kept;
  for (Breach &Next : All) {
    unsigned Gained = 0;
    bool HasSameCure = false;
    for (InstrId At : llvm::ArrayRef(Next.Path).drop_front(Next.Path.size() > 1)) {
      unsigned Padding = 0;
      for (const Breach &B : std::ranges::equal_range(Kept, At, {}, &Breach::consumer)) {
        if (B.Of->CuredBy != Next.Of->CuredBy || rankOf(B) > rankOf(Next))
          continue;
        Padding = std::max(Padding, B.missing());
        HasSameCure |= At == Next.consumer() && B.Of->ClearedBy == Next.Of->ClearedBy;
      }
      Gained += Padding;
    }
    if (Next.missing() ? Gained < Next.missing() : !HasSameCure)
      Kept.push_back(std::move(Next));
  }
  return Kept;
}

std::string fillIn(llvm::StringRef Trigger, llvm::StringRef RegisterName) {
  auto [Before, After] = Trigger.split("{0}");
  return Before == Trigger ? Trigger.str() : (Before + RegisterName + After).str();
}

std::string triggerOf(const Breach &B) {
  const Operand *Named = B.Consumed ? B.Consumed : B.Produced;
  if (B.Consumed && B.Produced && B.Produced->Reg.Count < Named->Reg.Count)
    Named = B.Produced;
  return fillIn(B.Of->Trigger, Named ? Named->Reg.str() : "a register");
}

llvm::StringRef unitOf(const Breach &B) {
  return B.Of->CuredBy == hazard::Cure::Valus ? "VALU" : "wait state";
}

std::string faultOf(const Breach &B, const Function &F) {
  if (B.missing())
    return formatv("too few {0}s (needs {1}, has {2})", unitOf(B), B.Needs, B.Has);
  std::string Cure = hazard::nameOfCure(B, F);
  return Cure.empty() ? "never safe" : "missing " + Cure;
}

std::string whyOf(const Breach &B, const Function &F) {
  if (!B.doubt().empty())
    return formatv("could not prove {0}", B.doubt());
  if (B.Of->CuredBy == hazard::Cure::None)
    return formatv("{0} has a fault here that no wait cures", F.Chip.Cpu);
  if (B.Of->Ground.Strength == Grade::Documented)
    return formatv("{0} does not stall here, so what the code computes depends on timing",
                   F.Chip.Cpu);
  if (B.Of->Ground.Strength == Grade::Believed)
    return formatv("compilers avoid this on {0}, but no manual or erratum says that it goes wrong",
                   F.Chip.Cpu);
  return formatv("it is likely harmless on {0}", F.Chip.Cpu);
}

/// The count looks wrong unless one knows that only its low bits matter.
void noteWrappedNops(Finding &Found, const Breach &B, const Function &F) {
  for (InstrId At : B.Path)
    if (F[At].is(Role::Nop) && B.Of->CuredBy == hazard::Cure::WaitStates)
      if (unsigned Gives = hazard::Profile::of(F[At], F).WaitStates;
          hazard::immediateAt(F[At], 0) >= Gives)
        Found.note(At, formatv("counts for {0}: the higher bits are ignored", Gives));
}

void report(const Breach &B, const Function &F, Reporter &R) {
  Finding &Found =
      R.report(placeOf(F, B.consumer(), B.Consumed), "{0}: {1}", faultOf(B, F), triggerOf(B));
  Found.Severity = B.doubt().empty() ? Level::Error : Level::Warning;
  Found.ofKind(kindOf(*B.Of));
  Found.Label = B.missing() ? formatv("comes {0} {1}{2} too early", B.missing(), unitOf(B),
                                      B.missing() == 1 ? "" : "s")
                                  .str()
                            : "runs into the hazard";
  Found.Why = whyOf(B, F);
  if (B.Primer)
    Found.note(*B.Primer, "makes the hazard possible");
  if (B.Path.size() > 1)
    Found.note(placeOf(F, B.Path.front(), B.Produced), "the hazard starts here");
  noteWrappedNops(Found, B, F);
  addWitness(Found, F, B.Path, "the hazard starts here", "and has not passed here");
  Found.LikelyPass = B.Of->Pass;
  if (B.Of->Pass == hazard::SgprWaitPass ? F.InDoubt.SgprWaits : F.InDoubt.WaitStates)
    Found.doubtStage();
  else
    Found.Fix = hazard::repairOf(B, F);
}

std::string namesOf(Families On) {
  // clang-format off
  constexpr std::pair<Families, const char *> Names[] = {
      {Gfx6, "gfx6"}, {Gfx7, "gfx7"}, {Gfx8, "gfx8"}, {Gfx9, "gfx9"}, {Gfx900, "gfx900"},
      {Gfx908, "gfx908"}, {Gfx90a, "gfx90a"}, {Gfx942, "gfx942"}, {Gfx950, "gfx950"},
      {Gfx101x, "gfx10.1"}, {Gfx103x, "gfx10.3"}, {Gfx11, "gfx11"}, {Gfx110x, "gfx11.0"},
      {Gfx115x, "gfx11.5"}, {Gfx120x, "gfx12.0"}, {Gfx1250, "gfx1250"},
      {Gfx1250Strict, "gfx1250-strict"}, {Gfx1251, "gfx1251"}, {Wave64Only, "wave64"}};
  // clang-format on
  std::vector<std::string> Words;
  for (auto [Members, Name] : Names)
    if ((On & Members) == Members) {
      Words.emplace_back(Name);
      On &= ~Members;
    }
  return llvm::join(Words, ", ");
}

/// One for each name and source, with the first trigger of its rows and the chips of all.
std::vector<FindingKind> listKinds(llvm::StringSaver &Texts) {
  std::map<std::pair<llvm::StringRef, llvm::StringRef>, Hazard> Merged;
  for (const Hazard *H : hazard::allHazards())
    Merged.try_emplace({H->Name, H->Ground.Source}, *H).first->second.On |= H->On;
  std::vector<FindingKind> Kinds;
  for (const Hazard &H : llvm::make_second_range(Merged))
    Kinds.push_back(
        {H.Name, Texts.save(namesOf(H.On) + ": " + fillIn(H.Trigger, "a register")), H.Ground});
  return Kinds;
}

struct HazardWaitStates final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && F.Done.WaitStates;
  }

  std::vector<FindingKind> kinds() const override {
    static llvm::BumpPtrAllocator Arena;
    static llvm::StringSaver Texts(Arena);
    static const std::vector<FindingKind> All = listKinds(Texts);
    return All;
  }

  void check(Context &Ctx, Reporter &R) const override {
    const Function &F = Ctx.function();
    if (!F.Chip.Hazards)
      return R.giveUp(formatv("the hazards of {0} are not known",
                              F.Chip.Cpu.empty() ? "an unnamed chip" : F.Chip.Cpu));
    if (!F.UnreadAssembly.empty())
      return R.giveUp(F.UnreadAssembly);
    auto IsWanted = [&](const Hazard &H) {
      return (F.Done.SgprWaits || H.Pass != hazard::SgprWaitPass) && R.wants(kindOf(H));
    };
    hazard::ProfiledCode Code(F, IsWanted);
    std::vector<Breach> All;
    bool IsComplete = findOpenWindows(Code, All);
    findTrippedLatches(Code, All);
    findBadSequences(Code, All);
    for (const Breach &B : withoutFollowOns(std::move(All)))
      report(B, F, R);
    if (!IsComplete)
      R.giveUp("too many paths lie within the reach of its hazards");
  }
};

RegisterChecker<HazardWaitStates> Registration("hazard-wait-states");

} // namespace
} // namespace amdgpulint
