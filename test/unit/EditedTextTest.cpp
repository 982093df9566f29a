#include "driver/fix/EditedText.h"

#include <gtest/gtest.h>

namespace amdgpulint {
namespace {

std::string edited(llvm::StringRef Bytes, const std::vector<Fix> &Fixes) {
  EditedText Text(Bytes);
  Text.apply(llvm::to_vector(llvm::make_pointer_range(Fixes)));
  return Text.bytes();
}

TEST(EditedText, LeavesOutAFixThatTouchesAnEarlierOnesLines) {
  EXPECT_EQ(edited("a\nb\nc\n", {{.Edits = {{2, 1, {"B"}}}},
                                 {.Edits = {{1, 1, {"A"}}, {2, 0, {"new"}}}},
                                 {.Edits = {{3, 1, {}}}}}),
            "a\nB\n");
}

TEST(EditedText, KeepsTheMarkFirstAndTheMissingLineEndLast) {
  EXPECT_EQ(edited("\xEF\xBB\xBFx\r\ny", {{.Edits = {{1, 0, {"w"}}, {3, 0, {"z"}}}}}),
            "\xEF\xBB\xBFw\r\nx\r\ny\r\nz");
}

TEST(EditedText, ShowsDistantChangesAsSeparateHunks) {
  EditedText Text("1\n2\n3\n4\n5\n6\n7\n8\n9\n10");
  Fix Cure{.Edits = {{1, 1, {}}, {10, 1, {"ten"}}}};
  Text.apply(&Cure);
  EXPECT_EQ(Text.originOf(1).Line, 2U);
  EXPECT_EQ(Text.diff("f"), "--- f\t\n+++ f\t\n@@ -1,4 +1,3 @@\n-1\n 2\n 3\n 4\n"
                            "@@ -7,4 +6,4 @@\n 7\n 8\n 9\n-10\n\\ No newline at end of file\n"
                            "+ten\n\\ No newline at end of file\n");
}

} // namespace
} // namespace amdgpulint
