#include "driver/input/mir/MirListing.h"

#include "driver/input/mc/InlineAssembly.h"
#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {

size_t MirListing::lineOf(const Instruction &I) const {
  return Lines.numberOf(Code.Body.begin() + I.Origin) - 1;
}

StringRef MirListing::codeOn(size_t Index) const { return line(Index).split(';').first.trim(); }

std::optional<size_t> MirListing::bundleStart(size_t Index) const {
  if (BundleStarts.empty()) {
    std::optional<size_t> Open;
    for (size_t Each : llvm::seq<size_t>(Lines.size())) {
      BundleStarts.push_back(Open = codeOn(Each).ends_with("{") ? Each : Open);
      if (codeOn(Each).ends_with("}"))
        Open.reset();
    }
  }
  return BundleStarts[Index];
}

StringRef MirListing::whyNotEditable(const Function &F, InstrId I) const {
  if (F[I].IsFromInlineAsm)
    return "is inline assembly";
  size_t Index = lineOf(F[I]);
  std::optional<size_t> Start = bundleStart(Index);
  if (Start && !codeOn(*Start).contains("BUNDLE"))
    return "is in a bundle that has no BUNDLE line";
  return Start && codeOn(Index).ends_with("}") ? "also closes a bundle" : "";
}

std::vector<unsigned> MirListing::bundleLines(const Function &F, InstrId I) const {
  size_t Index = lineOf(F[I]);
  if (std::optional<size_t> Start = bundleStart(Index))
    for (; Index < Lines.size(); ++Index)
      if (codeOn(Index) == "}")
        return {static_cast<unsigned>(Code.FirstLine + *Start),
                static_cast<unsigned>(Code.FirstLine + Index)};
  return {};
}

Step MirListing::locate(const Function &F, Place At, Outcome &Into) const {
  if (!Code.IsInput)
    Into.Listings.try_emplace(Code.File, Code.Body);

  At = placeInStatement(F, At);
  uint32_t Origin = F[At.Instr].Origin;
  size_t Index = lineOf(F[At.Instr]);
  StringRef Line = line(Index);
  InstructionSyntax Parts;
  splitInstruction(Line.substr(Code.Body.begin() + Origin - Line.begin()), Parts);
  StringRef Marked = At.OperandIndex && *At.OperandIndex < Parts.Operands.size()
                         ? Parts.Operands[*At.OperandIndex]
                         : Parts.Whole.split(" :: ").first;
  unsigned Column = Marked.data() - Line.data() + 1;
  return {.Code = {Code.File, static_cast<unsigned>(Code.FirstLine + Index), Column,
                   static_cast<unsigned>(Column + Marked.size()), Line.str()},
          .Source = Ir->sourceOf(Parts.DebugLocation)};
}

} // namespace amdgpulint
