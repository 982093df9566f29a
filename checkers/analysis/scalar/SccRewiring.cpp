#include "checkers/analysis/scalar/SccRewiring.h"

#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Pairing.h"

#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

auto incidentalReads(Context &Code) {
  return llvm::make_filter_range(
      Code.get<SpecialValues>().doubtfulReads(),
      [](const DoubtfulRead &Use) { return Use.has(Doubt::Incidental); });
}

/// What stays of an opcode when it is shrunk, or fused with a write of `exec`: `S_AND`.
StringRef operationOf(const Instruction &I) {
  if (purposeOfWrite(I, cell::Scc) == Purpose::Comparison)
    return "S_CMP";
  StringRef Operation = I.Op->Stem.take_front(I.Op->Stem.find('_', 2));
  return Operation == "S_ADDK" ? "S_ADD" : Operation;
}

/// What lowering puts amid other code: updates of `exec` and of the live mask, and stack addresses.
bool mayComeFromLowering(const Instruction &I) {
  return I.writes(cell::Exec) ||
         llvm::is_contained<StringRef>({"S_ANDN2", "S_WQM", "S_ADD", "S_SUB", "S_LSHR"},
                                       operationOf(I));
}

size_t comparisonsIn(const Function &F) {
  return llvm::count_if(F.Instructions, [](const Instruction &I) {
    return I.writes(cell::Scc) && purposeOfWrite(I, cell::Scc) == Purpose::Comparison;
  });
}

/// A reader of SCC is known by its opcode and result. A branch may be inverted, so all are alike.
std::optional<std::pair<StringRef, Cell>> keyOfReader(const Instruction &I) {
  if (!I.reads(cell::Scc) || I.is(Unit::Meta))
    return std::nullopt;
  return I.results().empty() ? std::pair(StringRef(), Cell())
                             : std::pair(I.Op->Stem, I.results().front().Reg.First);
}

} // namespace

SccRewiring::SccRewiring(Context &Before, Context &After) {
  addNewByProducts(Before, After);
  // A new comparison may be what restores SCC after it was saved.
  if (!Before.function().VirtualRegisterCount && !incidentalReads(Before).empty() &&
      comparisonsIn(After.function()) <= comparisonsIn(Before.function()))
    addChangedWriters(Before, After);
}

llvm::SmallVector<InstrId> SccRewiring::writersOf(Context &Code, const Instruction &Reader) {
  Origins::Set All = Code.get<LastWrites>().before(Reader, {cell::Scc});
  Complete &= !Origins::isPartial(All);
  llvm::SmallVector<InstrId> Writers;
  for (const ValueOrigin &From : All)
    if (From.isComputed())
      Writers.push_back(From.By);
  return Writers;
}

void SccRewiring::addNewByProducts(Context &Before, Context &After) {
  const Function &Old = Before.function(), &New = After.function();
  llvm::SmallVector<std::pair<InstrId, InstrId>> Suspects;
  for (const DoubtfulRead &Use : incidentalReads(After))
    for (InstrId Writer : writersOf(After, New[Use.Reader])) {
      Purpose For = purposeOfWrite(New[Writer], cell::Scc);
      bool IsIncidental =
          For == Purpose::ByProduct || (For == Purpose::Carry && !takesCarry(*New[Use.Reader].Op));
      if (IsIncidental && mayComeFromLowering(New[Writer]))
        Suspects.emplace_back(Use.Reader, Writer);
    }
  if (Suspects.empty())
    return;
  llvm::StringSet<> Intended;
  for (const DoubtfulRead &Use : incidentalReads(Before))
    for (InstrId Writer : writersOf(Before, Old[Use.Reader]))
      Intended.insert(operationOf(Old[Writer]));
  // A kill becomes a test of whether any lane is left.
  if (llvm::any_of(Old.Instructions, [](const Instruction &I) { return I.is(Role::KillLanes); }))
    Intended.insert_range(std::array{"S_AND", "S_ANDN2"});
  for (auto [Reader, Writer] : Suspects)
    if (Complete && !Intended.contains(operationOf(New[Writer])))
      Found.emplace(Reader, Writer);
}

void SccRewiring::addChangedWriters(Context &Before, Context &After) {
  const Function &Old = Before.function(), &New = After.function();
  for (const Peers &Readers : peersByKey(Old.Instructions, New.Instructions, keyOfReader)) {
    // Blocks may be laid out anew, but within one such readers keep their order.
    if (!Readers.areAsMany() || Readers.Were.front()->Block != Readers.Were.back()->Block ||
        Readers.Are.front()->Block != Readers.Are.back()->Block)
      continue;
    for (auto [Was, Is] : Readers.pairs()) {
      llvm::StringSet<> Intended;
      for (InstrId Writer : writersOf(Before, *Was))
        Intended.insert(operationOf(Old[Writer]));
      for (InstrId Writer : writersOf(After, *Is))
        if (Complete && !Intended.empty() && !Intended.contains(operationOf(New[Writer])))
          Found.emplace(New.idOf(*Is), Writer);
    }
  }
}

} // namespace amdgpulint
