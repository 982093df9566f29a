/// \file
/// Invariant: what an instruction reads from SCC, VCC or M0 is what was put there for it. There is
/// one of each, and many instructions write them in passing, so anything that lands between a
/// definition and its reader changes the program without a trace.
#include "checkers/analysis/Calls.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/scalar/SpecialValues.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr FindingKind AfterCall{"after-call", "the last to write the register is a call"},
    Overwritten{"overwritten", "the last write is a by-product that nothing was meant to read"},
    LostComparison{"lost-comparison", "a comparison is overwritten before anything reads it"},
    Unset{"unset", "nothing has written the register"};

/// The register as the reader names it, and where.
std::pair<Register, Place> operandOf(const Function &F, const DoubtfulRead &Use) {
  for (auto [Index, O] : llvm::enumerate(F[Use.Reader].Operands))
    if (O.isRead() && O.Reg.contains(Use.Read))
      return {O.Reg, Place(Use.Reader, Index)};
  return {Register::physical(Use.Read), Use.Reader};
}

Finding &reportRead(const Function &F, const DoubtfulRead &Use, const FindingKind &Kind,
                    const char *Format, Reporter &R) {
  auto [Reg, At] = operandOf(F, Use);
  Finding &Found = R.report(At, Format, Reg).ofKind(Kind);
  Found.Label = "reads the wrong value";
  Found.Why = "the reader gets whatever was written last, which is not the value meant for it";
  return Found;
}

void reportOverwritten(const Function &F, const DoubtfulRead &Use, const CodePath &Path,
                       Reporter &R) {
  Finding &Found =
      reportRead(F, Use, Overwritten, "{0} is read after an unrelated instruction wrote it", R);
  Found.note(Path.front(), "the last to write it, though not for this reader");
  addWitness(Found, F, Path, "the register is overwritten", "and read");
  Found.LikelyPass = F[Path.front()].is(Role::KillLanes) ? "amdgpu-isel" : "";
}

void suspect(Finding &Found, const char *Unproved) {
  Found.Severity = Level::Warning;
  Found.Label = "may read the wrong value";
  Found.Why = Unproved;
}

/// LLVM turns a branch on an undefined condition into a bare `s_cbranch_scc1`, and the flag that
/// says so is not encoded.
bool mayBeUndefinedBranch(const Function &F, const DoubtfulRead &Use) {
  return F.WrittenAs == Form::Encoded && F[Use.Reader].Op->isBranch() &&
         !Use.has(Doubt::LostComparison);
}

/// `llvm.amdgcn.div.fmas` may be given an undefined flag, and that is not encoded either. In a real
/// division the flag comes from `v_div_scale`.
bool hasUndefinedFlag(const Function &F, const DoubtfulRead &Use) {
  auto Is = [](StringRef Start) {
    return [=](const Instruction &I) { return I.Op->Stem.starts_with(Start); };
  };
  return F.WrittenAs == Form::Encoded && Is("V_DIV_FMAS")(F[Use.Reader]) &&
         llvm::none_of(F.Instructions, Is("V_DIV_SCALE"));
}

bool asksIfFirst(const Instruction &I) { return I.Op->matches("S_BARRIER_SIGNAL_ISFIRST*"); }
constexpr const char *MayBeAlone =
    "could not prove that the work-group has several waves; with one, the barrier keeps SCC";

bool checkCall(Context &Ctx, const SpecialValues &Values, const DoubtfulRead &Use, Reporter &R) {
  const Function &F = Ctx.function();
  // Correct code often has a mask that is undefined on some paths.
  bool IsVcc = Use.Read < cell::M0;
  if (!Use.has(Doubt::Called) || (IsVcc && (Use.MayBeSet || toleratesUnsetValue(F[Use.Reader]))))
    return false;
  CodePath Path = Values.pathFromWrite(Use, Doubt::Called);
  Finding &Found = reportRead(F, Use, AfterCall, "{0} is read after a call that may change it", R);
  // Interprocedural allocation narrows the mask, unless llc is stopped before it has the callee.
  Found.OnlyAtEnd = true;
  Found.Why = "no calling convention preserves SCC, VCC or M0";
  Found.note(Path.front(), "the callee may leave anything in it");
  addWitness(Found, F, Path, "the call returns", "and the register is read without being set");
  Found.LikelyPass = Use.Read == cell::M0 ? "si-fix-sgpr-copies" : "";
  if (Use.Read == cell::Scc && asksIfFirst(F[Use.Reader]))
    suspect(Found, MayBeAlone);
  else if (Ctx.get<Calls>().fateOf(F[Path.front()], Use.Read) == Calls::Fate::InDoubt)
    suspect(Found, "could not prove that the callee keeps VCC, as a compiler that saw it may know");
  else if (mayBeUndefinedBranch(F, Use))
    suspect(Found, "could not prove that the source has a condition for this branch");
  return true;
}

bool checkScrap(const Function &F, const SpecialValues &Values, const DoubtfulRead &Use,
                Reporter &R) {
  if (Use.has(Doubt::Scrapped))
    reportOverwritten(F, Use, Values.pathFromWrite(Use, Doubt::Scrapped), R);
  return Use.has(Doubt::Scrapped);
}

bool checkComparison(const Function &F, const SpecialValues &Values, const DoubtfulRead &Use,
                     Reporter &R) {
  if (!Use.has(Doubt::LostComparison))
    return false;
  CodePath Path = Values.pathFromWrite(Use, Doubt::LostComparison);
  if (Path.empty())
    return false;
  Finding &Found = reportRead(F, Use, LostComparison,
                              "{0} is overwritten between a comparison and its reader", R);
  Found.note(Path.front(), "nothing reads this comparison")
      .note(Values.writerOn(Path, Use), "overwrites its result");
  addWitness(Found, F, Path, "the comparison is made", "but another value is read");
  return true;
}

void checkUnset(const Function &F, const SpecialValues &Values, const DoubtfulRead &Use,
                Reporter &R) {
  bool IsVcc = Use.Read < cell::M0, IsEncoded = F.WrittenAs == Form::Encoded;
  if (!Use.has(Doubt::Unset) || toleratesUnsetValue(F[Use.Reader]) ||
      (Use.MayBeSet && (IsVcc || IsEncoded)))
    return;
  // A trap handler, which ends in `s_rfe`, has the registers of the wave that trapped.
  if (IsEncoded && llvm::any_of(F.Instructions, [](auto &I) { return I.is(Role::Return); }))
    return;
  Finding &Found = reportRead(F, Use, Unset, "{0} is read before anything has written it", R);
  Found.Label = "reads an undefined value";
  Found.Why = "SCC, VCC and M0 hold no particular value when a function starts";
  addWitness(Found, F, Values.pathFromWrite(Use, Doubt::Unset), "the function starts here",
             "and the register is read without being set");
  if (Use.Read == cell::Scc && asksIfFirst(F[Use.Reader]))
    suspect(Found, MayBeAlone);
  else if (IsEncoded && F.CalledAs == Convention::Unknown)
    suspect(Found, "could not prove that nothing sets it before this code runs");
  else if (mayBeUndefinedBranch(F, Use))
    suspect(Found, "could not prove that the source has a condition for this branch");
}

auto incidentalReads(Context &Code) {
  return llvm::make_filter_range(
      Code.get<SpecialValues>().doubtfulReads(),
      [](const DoubtfulRead &Use) { return Use.has(Doubt::Incidental); });
}

/// What stays of an opcode when it is shrunk, or fused with a write of `exec`: `S_AND`.
StringRef operationOf(const Instruction &I) {
  StringRef Operation = I.Op->Stem.take_front(I.Op->Stem.find('_', 2));
  return Operation == "S_ADDK" ? "S_ADD" : Operation;
}

bool isComparison(const Instruction &I) { return I.Op->Stem.starts_with("S_CMP"); }

/// What lowering puts amid other code: updates of `exec` and of the live mask, and stack addresses.
bool mayComeFromLowering(const Instruction &I) {
  return I.writes(cell::Exec) ||
         llvm::is_contained<StringRef>({"S_ANDN2", "S_WQM", "S_ADD", "S_SUB", "S_LSHR"},
                                       operationOf(I));
}

/// Readers of SCC that lowering has cut off from their definition, where each snapshot alone looks
/// correct: they read the by-product of an operation whose by-product nothing read before.
/// `changed-value` finds the other ways in which a reader gets a new definition.
struct SccRewiring {
  SccRewiring(Context &Before, Context &After) {
    const Function &Old = Before.function(), &New = After.function();
    for (const DoubtfulRead &Use : incidentalReads(After))
      for (InstrId Writer : writersOf(After, New[Use.Reader])) {
        Purpose For = purposeOfWrite(New[Writer], cell::Scc);
        bool IsIncidental = For == Purpose::ByProduct ||
                            (For == Purpose::Carry && !takesCarry(*New[Use.Reader].Op));
        if (IsIncidental && mayComeFromLowering(New[Writer]))
          Suspects.emplace_back(Use.Reader, Writer);
      }
    if (Suspects.empty())
      return;
    // Selection is what makes readers of SCC, such as the one that takes the carry of `G_UADDO`.
    if (llvm::any_of(Old.Instructions, [](const Instruction &I) { return I.Op->isGeneric(); })) {
      Suspects.clear();
      return;
    }
    llvm::StringSet<> Intended;
    for (const DoubtfulRead &Use : incidentalReads(Before))
      for (InstrId Writer : writersOf(Before, Old[Use.Reader]))
        Intended.insert(operationOf(Old[Writer]));
    // A comparison with 0 is dropped where the operation before it leaves the same in SCC.
    if (llvm::count_if(New.Instructions, isComparison) <
        llvm::count_if(Old.Instructions, isComparison))
      for (const Instruction &I : llvm::make_filter_range(Old.Instructions, isComparison))
        for (const Operand &O : llvm::make_filter_range(I.sources(), std::mem_fn(&Operand::isRead)))
          for (InstrId Writer : writersOf(Before, I, O.Reg.First))
            Intended.insert(operationOf(Old[Writer]));
    // A kill becomes a test of whether any lane is left.
    if (llvm::any_of(Old.Instructions, [](const Instruction &I) { return I.is(Role::KillLanes); }))
      Intended.insert_range(std::array{"S_AND", "S_ANDN2"});
    llvm::erase_if(Suspects, [&](auto Each) {
      return !IsComplete || Intended.contains(operationOf(New[Each.second]));
    });
  }

  llvm::SmallVector<InstrId> writersOf(Context &Code, const Instruction &Reader,
                                       Cell Read = cell::Scc) {
    Origins::Set All = Code.get<LastWrites>().before(Reader, {Read});
    IsComplete &= !Origins::isPartial(All);
    llvm::SmallVector<InstrId> Writers;
    for (const ValueOrigin &From : All)
      if (From.isComputed())
        Writers.push_back(From.By);
    return Writers;
  }

  /// In the later snapshot: each such reader, and what it now gets its value from.
  llvm::SmallVector<std::pair<InstrId, InstrId>> Suspects;
  bool IsComplete = true;
};

struct ScalarClobber final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Optimized}, {Stage::Final}, {Stage::Final, Stage::Optimized}};
  }

  std::vector<FindingKind> kinds() const override {
    return {AfterCall, Overwritten, LostComparison, Unset};
  }

  bool appliesTo(const Function &F) const override { return F.WrittenAs != Form::Ir; }

  void check(Context &Now, Reporter &R) const override {
    const auto &Values = Now.get<SpecialValues>();
    const Function &F = Now.function();
    for (const DoubtfulRead &Use : Values.doubtfulReads())
      if (!hasUndefinedFlag(F, Use) && !checkCall(Now, Values, Use, R) &&
          !checkComparison(F, Values, Use, R) && !checkScrap(F, Values, Use, R))
        checkUnset(F, Values, Use, R);
  }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    if (!appliesTo(Before.function()))
      return;
    SccRewiring Rewired(Before, After);
    if (!Rewired.IsComplete)
      R.giveUp("a read of SCC has too many definitions to compare");
    if (Rewired.Suspects.empty())
      return;
    Reporter Alone(R.strict());
    check(After, Alone);
    llvm::DenseSet<InstrId> Known;
    for (const Finding &Found : Alone.Findings)
      Known.insert(Found.At.Instr);
    const Function &F = After.function();
    for (auto [Reader, Writer] : Rewired.Suspects)
      if (Known.insert(Reader).second)
        reportOverwritten(F, {Reader, cell::Scc}, shortestPathBetween(F, Writer, Reader), R);
  }
};

RegisterChecker<ScalarClobber> Registration("scalar-clobber");

} // namespace
} // namespace amdgpulint
