#include "driver/input/mir/MirMemory.h"

#include "driver/input/ir/ValueNames.h"
#include "driver/input/mir/MirOperands.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AtomicOrdering.h"

#include <set>

using llvm::StringRef;

namespace amdgpulint {
namespace {

StringRef takeScopeName(StringRef &Text) {
  if (!Text.consume_front("syncscope(\""))
    return "";
  auto [Name, Rest] = Text.split("\") ");
  Text = Rest;
  return Name;
}

/// Where the flags of a memory operand end.
size_t verbIn(StringRef Access) {
  return std::min(offsetIn(Access, "load "), offsetIn(Access, "store "));
}

/// What follows \p Mark.
StringRef behind(StringRef Access, std::string_view Mark) {
  return Access.substr(offsetIn(Access, Mark)).substr(Mark.size());
}

/// A scope and one or two orderings follow the `load` or `store` of an atomic access.
void readOrdering(StringRef Access, Synchronization &Into) {
  Access = Access.substr(verbIn(Access));
  Access.consume_front("load ");
  Access.consume_front("store ");
  StringRef ScopeName = takeScopeName(Access);
  for (; Into.addOrdering(Access.split(' ').first); Access = Access.split(' ').second)
    Into.setScope(ScopeName);
}

/// The size is `(s64)`, `(<2 x s32>)` or `(p1)`; up to release 12, a number of bytes. An alignment
/// is printed only where it differs from the size.
bool isUnderAligned(StringRef Access) {
  unsigned Alignment = 0, Size = 0;
  if (behind(Access, ", align ").consumeInteger(10, Alignment))
    return false;
  Access = Access.substr(verbIn(Access));
  Access = Access.drop_until([](char C) { return C == '(' || llvm::isDigit(C); });
  if (!Access.consume_front("("))
    return !Access.consumeInteger(10, Size) && Alignment < Size;
  return Alignment < bitsOfType(Access) / 8;
}

int64_t immediateAt(const Instruction &I, size_t Index) {
  return Index < I.Operands.size() ? I.Operands[Index].Value : 0;
}

StringRef orderingNameOf(const Instruction &Fence) {
  int64_t Number = immediateAt(Fence, 0);
  return llvm::isValidAtomicOrdering(Number) ? llvm::toIRString(llvm::AtomicOrdering(Number)) : "";
}

struct IrFence {
  StringRef ScopeName, Ordering;
};

std::optional<IrFence> fenceIn(const IrStatement &Statement) {
  StringRef Rest = Statement.Whole;
  if (!Rest.consume_front("fence "))
    return std::nullopt;
  return IrFence{takeScopeName(Rest), Rest.split(',').first};
}

std::vector<IrFence> fencesIn(const IrBlock &B) {
  std::vector<IrFence> Fences;
  for (const IrStatement &Statement : B.Statements)
    if (std::optional<IrFence> Fence = fenceIn(Statement))
      Fences.push_back(*Fence);
  return Fences;
}

/// The IR block that the label above \p Offset names: `bb.2.loop:` or `bb.2 (%ir-block.7):`.
std::string irLabelAbove(StringRef Body, size_t Offset) {
  StringRef Line;
  for (size_t End = Offset; !Line.consume_front("bb.") && End != StringRef::npos;) {
    End = Body.rfind('\n', End);
    Line = Body.substr(End + 1).ltrim();
  }
  Line = Line.drop_while(llvm::isDigit);
  return Line.consume_front(".") || Line.consume_front(" (%ir-block.") ? readLlvmName(Line) : "";
}

/// The names of the scope numbers that could be told.
std::map<int64_t, StringRef> scopeNamesOf(StringRef Body, const IrText::Definition &InIr,
                                          const Function &F) {
  std::map<int64_t, std::map<StringRef, unsigned>> Votes;
  for (const Block &B : F.Blocks) {
    llvm::SmallVector<const Instruction *> Fences;
    for (const Instruction &I : F.body(B.Id))
      if (I.is(Role::Fence)) {
        Fences.push_back(&I);
        Votes.try_emplace(immediateAt(I, 1));
      }
    if (Fences.empty())
      continue;
    const IrBlock *Twin =
        InIr.BlocksByName.lookup(nameInInput(irLabelAbove(Body, F[B.Begin].Origin)));
    if (!Twin && B.Id == 0 && !InIr.Blocks.empty())
      Twin = &InIr.Blocks.front();
    auto Agree = [](const Instruction *I, IrFence Ir) { return orderingNameOf(*I) == Ir.Ordering; };
    if (Twin && llvm::equal(Fences, fencesIn(*Twin), Agree))
      for (auto [I, Ir] : llvm::zip(Fences, fencesIn(*Twin)))
        ++Votes[immediateAt(*I, 1)][Ir.ScopeName];
  }

  // These two numbers are the same in every module.
  std::map<int64_t, StringRef> Names = {{0, "singlethread"}, {1, ""}};
  for (const auto &[Number, ByName] : Votes)
    if (!ByName.empty())
      Names.try_emplace(Number, llvm::max_element(ByName, llvm::less_second())->first);
  std::set<StringRef> Unclaimed;
  for (const IrBlock &B : InIr.Blocks)
    for (IrFence Fence : fencesIn(B))
      Unclaimed.insert(Fence.ScopeName);
  for (StringRef Name : llvm::make_second_range(Names))
    Unclaimed.erase(Name);
  if (Unclaimed.size() == 1)
    for (int64_t Number : llvm::make_first_range(Votes))
      Names.try_emplace(Number, *Unclaimed.begin());
  return Names;
}

/// An `!mmra` node is a tag, `!{!"prefix", !"suffix"}`, or a list of tags.
void readTags(StringRef Reference, const IrText &Ir, Synchronization &Into) {
  StringRef Elements = Ir.node(Reference).split('{').second;
  llvm::SmallVector<StringRef> Tags = {Elements};
  if (!Elements.starts_with("!\""))
    for (StringRef Element : llvm::split(Elements, ", "))
      Tags.push_back(Ir.node(Element).split('{').second);
  for (StringRef Tag : Tags)
    Into.addTag(readLlvmName(Tag.substr(1)), readLlvmName(Tag.split(", !").second));
}

} // namespace

void MirMemoryReader::read(StringRef MemoryOperands, Instruction &Into) {
  if (MemoryOperands.empty())
    return;
  for (StringRef Access : llvm::split(MemoryOperands, "), (")) {
    // The generic address space is not spelled out.
    unsigned Space = 0;
    behind(Access, ", addrspace ").consumeInteger(10, Space);
    Into.AddressSpaces |= Space < 16 ? 1 << Space : 0;
    readOrdering(Access, Into.Sync);
    readAccessFacts(Access, Into.Access);
    if (mayBeLds(Space))
      readAliasFacts(Access, Into);
  }
}

void MirMemoryReader::readAccessFacts(StringRef Access, AccessFacts &Into) {
  StringRef Flags = Access.take_front(verbIn(Access));
  Into.IsVolatile |= occursIn(Flags, "volatile ");
  Into.IsInvariant |= occursIn(Flags, "invariant ");
  Into.NamesValue |= occursIn(Access, " %ir.") || occursIn(Access, " @") || occursIn(Access, " `");
  Into.IsUnderAligned |= isUnderAligned(Access);
  Into.HasScopes |= occursIn(Access, ", !alias.scope ") || occursIn(Access, ", !noalias ");
  if (StringRef Type = behind(Access, ", !tbaa "); !Type.empty())
    Into.Type = Types.try_emplace(Type.take_front(Type.find_first_of(",)")), Types.size() + 1)
                    .first->second;
}

void MirMemoryReader::readAliasFacts(StringRef Access, Instruction &Into) {
  Into.AvoidsScratch |= occursIn(Access, ", !noalias.addrspace ");
  if (StringRef Scope = behind(Access, ", !alias.scope "); !Scope.empty()) {
    Scope = Scope.take_front(Scope.find_first_of(",)"));
    Into.AliasScope =
        AliasScopes.try_emplace(Scope, Instruction::FirstAliasScope + AliasScopes.size())
            .first->second;
  } else if (occursIn(Access, ", !tbaa ") || occursIn(Access, ", !noalias")) {
    Into.AliasScope = std::max(Into.AliasScope, Instruction::OtherAliasFacts);
  }
}

void readFences(StringRef Body, const IrText &Ir, Function &F) {
  F.HadFences = Ir.hasFence(F.Name);
  if (llvm::none_of(F.Instructions, [](const Instruction &I) { return I.is(Role::Fence); }))
    return;
  const IrText::Definition None;
  std::map<int64_t, StringRef> Names =
      scopeNamesOf(Body, F.HadFences ? *Ir.definitionOf(F) : None, F);
  for (Instruction &I : F.Instructions) {
    if (!I.is(Role::Fence))
      continue;
    I.Sync.addOrdering(orderingNameOf(I));
    auto Name = Names.find(immediateAt(I, 1));
    I.Sync.setScope(Name == Names.end() ? "unknown" : Name->second);
    StringRef Tags = Body.substr(I.Origin).split('\n').first.split(" mmra ").second;
    readTags(Tags, Ir, I.Sync);
    // Tags that cannot be read may limit it in any way.
    if (!Tags.empty() && Ir.node(Tags).empty())
      I.Sync.Among = std::min(I.Sync.Among, Scope::Unknown);
  }
}

} // namespace amdgpulint
