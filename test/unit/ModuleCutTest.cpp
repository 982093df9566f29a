#include "driver/compile/ModuleCut.h"

#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Not;

namespace amdgpulint {
namespace {

TEST(ModuleCut, KeepsAFunctionThatALongInitializerNames) {
  Source Module = llvm::cantFail(Source::fromText("m.ll", R"(
@table = global [2 x ptr] [ptr @wanted,
                           ptr @listed]
define void @wanted() {
  ret void
}
define void @listed() {
  ret void
}
define void @other() {
  ret void
}
)"));
  std::optional<Source> Cut = ModuleCutter(Module).keeping({"wanted"});
  ASSERT_TRUE(Cut);
  EXPECT_THAT(Cut->text().str(), HasSubstr("define void @listed"));
  EXPECT_THAT(Cut->text().str(), Not(HasSubstr("@other")));
}

} // namespace
} // namespace amdgpulint
