#include "driver/input/mc/AssemblyText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

llvm::StringSet<> emptyUnreachableLabelsIn(StringRef Text) {
  llvm::StringSet<> Labels;
  StringRef Candidate;
  for (StringRef Line : llvm::split(Text, '\n')) {
    auto [Code, Comment] = Line.split(';');
    Code = Code.trim();
    if (Code.starts_with(".loc") || Code.starts_with(".Ltmp"))
      continue;
    bool IsLabel = Code.consume_back(":");
    if (!Candidate.empty() && (IsLabel || Comment.starts_with(" %bb.")))
      Labels.insert(Candidate);
    Candidate = IsLabel && Comment.starts_with(" %") && Comment.contains("nreachable") ? Code : "";
  }
  return Labels;
}

} // namespace

std::set<unsigned> linesOfDeadEnds(StringRef Text) {
  std::set<unsigned> Lines;
  if (!Text.contains("nreachable"))
    return Lines;
  llvm::StringSet<> Labels = emptyUnreachableLabelsIn(Text);
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Text, '\n')) {
    ++Number;
    auto [Mnemonic, Rest] = llvm::getToken(Line);
    if (Mnemonic.starts_with("s_cbranch_") && Labels.contains(llvm::getToken(Rest).first))
      Lines.insert(Number);
  }
  return Lines;
}

} // namespace amdgpulint
