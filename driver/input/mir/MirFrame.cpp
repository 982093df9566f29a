#include "driver/input/mir/MirFrame.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// 0 if \p Text does not start with a number.
int64_t numberAt(StringRef Text) {
  int64_t Number = 0;
  Text.ltrim('+').consumeInteger(10, Number);
  return Number;
}

} // namespace

void readFrameKey(StringRef Key, StringRef Value, bool IsFixed, FrameObject &Into) {
  if (Key == "id")
    Into.Number = IsFixed ? ~numberAt(Value) : numberAt(Value);
  else if (Key == "offset")
    Into.Offset = numberAt(Value);
  else if (Key == "size")
    Into.Size = numberAt(Value);
  else if (Key == "local-offset")
    Into.LocalOffset = numberAt(Value);
  else if (Key == "stack-id")
    Into.IsInLanes = Value != "default" && Value != "0";
}

std::vector<FrameObject> readLoggedFrame(StringRef Heading) {
  std::vector<FrameObject> Objects;
  // The list counts the fixed objects up to -1, but operands count them from 0: `%fixed-stack.0`.
  int64_t FixedSoFar = 0;
  for (StringRef Line : llvm::split(Heading, '\n')) {
    Line = Line.trim();
    if (!Line.consume_front("fi#"))
      continue;
    int64_t Number = Line.starts_with("-") ? ~FixedSoFar++ : numberAt(Line);
    if (!Line.ends_with(" dead"))
      Objects.push_back({.Number = Number,
                         .Offset = numberAt(Line.split("[SP").second),
                         .Size = static_cast<uint64_t>(numberAt(Line.split("size=").second)),
                         .IsInLanes = Line.contains(" id=")});
  }
  return Objects;
}

} // namespace amdgpulint
