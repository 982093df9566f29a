#include "checkers/analysis/scalar/SccRewiring.h"

#include "llvm/ADT/StringSet.h"

#include <map>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The writer that each rewired reader has now.
using Rewirings = std::map<InstrId, InstrId>;

auto incidentalReads(Context &Code) {
  return llvm::make_filter_range(
      Code.get<SpecialValues>().doubtfulReads(),
      [](const DoubtfulRead &Use) { return Use.has(Doubt::Incidental); });
}

llvm::SmallVector<InstrId> writersOf(Context &Code, InstrId Reader) {
  return Code.get<SpecialValues>().writersOf(Reader, cell::Scc);
}

/// What stays of an opcode when it is shrunk, or fused with a write of `exec`: `S_AND`.
StringRef operationOf(const Instruction &I) {
  if (purposeOfWrite(I, cell::Scc) == Purpose::Comparison)
    return "S_CMP";
  StringRef Operation = I.Op->Stem.take_front(I.Op->Stem.find('_', 2));
  return Operation == "S_ADDK" ? "S_ADD" : Operation;
}

llvm::StringSet<> operationsRead(Context &Code) {
  const Function &F = Code.function();
  llvm::StringSet<> Operations;
  for (const DoubtfulRead &Use : incidentalReads(Code))
    for (InstrId Writer : writersOf(Code, Use.Reader))
      Operations.insert(operationOf(F[Writer]));
  // A kill becomes a test of whether any lane is left.
  if (llvm::any_of(F.Instructions, [](const Instruction &I) { return I.is(Role::KillLanes); }))
    Operations.insert_range(std::array{"S_AND", "S_ANDN2"});
  return Operations;
}

/// What lowering puts amid other code: updates of `exec` and of the live mask, and stack addresses.
bool mayComeFromLowering(const Instruction &I) {
  return I.writes(cell::Exec) ||
         llvm::is_contained<StringRef>({"S_ANDN2", "S_WQM", "S_ADD", "S_SUB", "S_LSHR"},
                                       operationOf(I));
}

/// The reads of such an instruction's by-product.
std::vector<RewiredRead> suspectReads(Context &Code) {
  const Function &F = Code.function();
  std::vector<RewiredRead> Suspects;
  for (const DoubtfulRead &Use : incidentalReads(Code))
    for (InstrId Writer : writersOf(Code, Use.Reader)) {
      Purpose For = purposeOfWrite(F[Writer], cell::Scc);
      bool IsIncidental =
          For == Purpose::ByProduct || (For == Purpose::Carry && !takesCarry(*F[Use.Reader].Op));
      if (IsIncidental && mayComeFromLowering(F[Writer]))
        Suspects.push_back({Use.Reader, Writer});
    }
  return Suspects;
}

void addNewByProducts(Context &Before, Context &After, Rewirings &Found) {
  std::vector<RewiredRead> Suspects = suspectReads(After);
  if (Suspects.empty())
    return;
  llvm::StringSet<> Intended = operationsRead(Before);
  for (auto [Reader, Writer] : Suspects)
    if (!Intended.contains(operationOf(After.function()[Writer])))
      Found.emplace(Reader, Writer);
}

/// The readers of SCC by opcode and result. A branch may be inverted, so all go by one name.
struct Readers {
  using Key = std::pair<StringRef, Cell>;
  std::map<Key, llvm::SmallVector<InstrId, 1>> ByKey;
  size_t Comparisons = 0;

  explicit Readers(const Function &F) {
    for (const Instruction &I : F.Instructions) {
      if (I.reads(cell::Scc) && !I.is(Unit::Meta))
        ByKey[keyOf(I)].push_back(F.idOf(I));
      if (I.writes(cell::Scc) && purposeOfWrite(I, cell::Scc) == Purpose::Comparison)
        ++Comparisons;
    }
  }
  static Key keyOf(const Instruction &I) {
    return I.results().empty() ? Key() : Key(I.Op->Stem, I.results().front().Reg.First);
  }
};

bool inOneBlock(const Function &F, llvm::ArrayRef<InstrId> InLayoutOrder) {
  return F[InLayoutOrder.front()].Block == F[InLayoutOrder.back()].Block;
}

void addChangedWriters(Context &Before, Context &After, Rewirings &Found) {
  Readers Old(Before.function()), New(After.function());
  // A new comparison may be what restores SCC after it was saved.
  if (New.Comparisons > Old.Comparisons)
    return;
  for (const auto &[Key, Were] : Old.ByKey) {
    const auto &Are = New.ByKey[Key];
    // Blocks may be laid out anew, but within one such readers keep their order.
    if (Were.size() != Are.size() || !inOneBlock(Before.function(), Were) ||
        !inOneBlock(After.function(), Are))
      continue;
    for (auto [Was, Is] : llvm::zip(Were, Are)) {
      llvm::StringSet<> Intended;
      for (InstrId Writer : writersOf(Before, Was))
        Intended.insert(operationOf(Before.function()[Writer]));
      for (InstrId Writer : writersOf(After, Is))
        if (!Intended.empty() && !Intended.contains(operationOf(After.function()[Writer])))
          Found.emplace(Is, Writer);
    }
  }
}

} // namespace

std::vector<RewiredRead> rewiredSccReads(Context &Before, Context &After) {
  Rewirings Found;
  addNewByProducts(Before, After, Found);
  if (!Before.function().VirtualRegisterCount && !incidentalReads(Before).empty())
    addChangedWriters(Before, After, Found);
  std::vector<RewiredRead> Reads;
  for (auto [Reader, Writer] : Found)
    Reads.push_back({Reader, Writer});
  return Reads;
}

bool mayBeRewired(Context &Code) { return !suspectReads(Code).empty(); }

} // namespace amdgpulint
