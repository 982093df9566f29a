#include "driver/input/mc/Callees.h"

#include "checkers/analysis/Calls.h"

namespace amdgpulint {
namespace {

/// A relocation lies in the move itself, or in an addition this soon after the `s_getpc`.
constexpr uint32_t RelocationReach = 24;
/// Keeps the recursion within the stack.
constexpr unsigned MostDepth = 256;

uint32_t entryOf(const Function &F) {
  for (BlockId B : F.Order)
    for (const Instruction &I : F.body(B))
      if (!I.is(Unit::Meta))
        return I.Origin;
  return 0;
}

} // namespace

const CallEffect &Callees::find(const CodeSection &From, uint32_t Origin, int32_t Added) {
  uint32_t Pc = Origin + 4;
  auto Patch = From.Referents.lower_bound(Pc);
  if (Patch != From.Referents.end() && Patch->first < Pc + RelocationReach) {
    auto [Index, Offset] = Patch->second;
    for (const CodeSection &Section : Object.Sections)
      if (Section.Index == Index)
        return at(Section, Offset + Added + Pc - Patch->first);
    return Index ? CallEffect::ofUntracedCallee() : CallEffect::ofForeignCallee();
  }
  return at(From, Pc + Added);
}

const CallEffect &Callees::at(const CodeSection &Section, uint32_t Offset) {
  auto Where = llvm::partition_point(Section.Spans, [&](const Span &S) { return S.End <= Offset; });
  if (Where == Section.Spans.end() || Depth == MostDepth)
    return CallEffect::ofUntracedCallee();
  auto [InSpan, IsNew] = Known.try_emplace(&*Where);
  if (IsNew)
    for (const std::shared_ptr<Context> &Code : Read(Section, *Where))
      InSpan->second[entryOf(Code->function())] = {Code};
  auto Found = InSpan->second.find(Offset);
  if (Found == InSpan->second.end())
    return CallEffect::ofUntracedCallee();
  auto &[Code, Effect] = Found->second;
  if (!Effect) {
    // This is what a recursive call finds.
    Effect = CallEffect::ofUntracedCallee();
    ++Depth;
    Effect = Code->get<Calls>().ofFunction();
    --Depth;
    Code.reset();
  }
  return *Effect;
}

} // namespace amdgpulint
