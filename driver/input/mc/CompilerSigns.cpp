#include "driver/input/mc/CompilerSigns.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {

CompilerSigns::CompilerSigns(StringRef Text) {
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Text, '\n')) {
    ++Number;
    auto [Word, Rest] = llvm::getToken(Line);
    if (Word.starts_with(".Lfunc_end")) {
      FunctionEnds.push_back(Number);
    } else if (Word == ".section") {
      Rest = Rest.ltrim(" \t\"");
      HasLastSection |= Rest.starts_with(".note.GNU-stack");
      HasOwnSection |= Rest.starts_with(".AMDGPU.");
    } else if (Word.starts_with(";")) {
      bool IsInline = InlineBounds.size() % 2;
      if (Word == (IsInline ? ";;#ASMEND" : ";;#ASMSTART") ||
          Rest == (IsInline ? " End of file scope inline assembly"
                            : " Start of file scope inline assembly"))
        InlineBounds.push_back(Number);
      else if (Rest.starts_with(" %bb."))
        BlockComments.push_back(Number);
    } else {
      HasBlockLabel |= Word.starts_with(".LBB") || Word.starts_with("BB0_");
    }
  }
}

bool CompilerSigns::showIn(const Span &Where, llvm::ArrayRef<Statement> Statements) const {
  // People copy the label from LLVM's manual, but not these sections. Code without a size is
  // known to be whole only if the file is.
  if (Statements.empty() || !(HasLastSection || (HasOwnSection && Where.IsSized)))
    return false;
  const auto *Next =
      llvm::partition_point(Statements, [&](const Statement &S) { return S.Offset < Where.End; });
  auto End = llvm::upper_bound(FunctionEnds, Statements.front().Line);
  return End != FunctionEnds.end() && (Next == Statements.end() || *End < Next->Line);
}

FaultOrigin CompilerSigns::writerOf(unsigned Line) const {
  if ((llvm::upper_bound(InlineBounds, Line) - InlineBounds.begin()) % 2)
    return FaultOrigin::InlineAssembly;
  auto End = llvm::upper_bound(FunctionEnds, Line);
  if (End != FunctionEnds.end() && (HasLastSection || HasOwnSection))
    return FaultOrigin::Compiler;
  // A function that was cut from such a file still has its comments.
  unsigned Start = End == FunctionEnds.begin() ? 0 : *std::prev(End);
  if (llvm::upper_bound(BlockComments, Start) != llvm::upper_bound(BlockComments, Line))
    return FaultOrigin::Compiler;
  // Without them, nothing marks its inline assembly.
  return HasBlockLabel ? FaultOrigin::Unknown : FaultOrigin::Input;
}

} // namespace amdgpulint
