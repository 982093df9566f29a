#include "driver/input/mir/MirListing.h"

#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {

Step MirListing::locate(const Function &F, Place At, Outcome &Into) const {
  if (LineStarts.empty())
    for (StringRef Line : llvm::split(Code.Body, '\n'))
      LineStarts.push_back(Line.data() - Code.Body.data());
  if (!Code.IsInput)
    Into.Listings.try_emplace(Code.File, Code.Body);

  uint32_t Origin = F[At.Instr].Origin;
  size_t Index = llvm::upper_bound(LineStarts, Origin) - LineStarts.begin() - 1;
  StringRef Line = Code.Body.substr(LineStarts[Index]).split('\n').first;
  InstructionSyntax Parts;
  splitInstruction(Line.substr(Origin - LineStarts[Index]), Parts);
  StringRef Marked = At.OperandIndex && *At.OperandIndex < Parts.Operands.size()
                         ? Parts.Operands[*At.OperandIndex]
                         : Parts.Whole.split(" :: ").first;
  unsigned Column = Marked.data() - Line.data() + 1;
  return {.Code = {Code.File, static_cast<unsigned>(Code.FirstLine + Index), Column,
                   static_cast<unsigned>(Column + Marked.size()), Line.str()},
          .Source = Ir->sourceOf(Parts.DebugLocation)};
}

} // namespace amdgpulint
