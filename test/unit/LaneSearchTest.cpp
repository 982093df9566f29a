#include "checkers/analysis/lanes/LaneSearch.h"
#include "test/unit/ParseMir.h"

#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Optional;

namespace amdgpulint {
namespace {

constexpr const char *Straight = "  bb.0:\n    S_ENDPGM 0";

TEST(LaneSearch, GivesNoReasonForASearchThatEnds) {
  EXPECT_EQ(LaneSearch::run(ParsedMir(Straight).context(), [](LaneSearch &S) { S.spend(1000); }),
            std::nullopt);
}

TEST(LaneSearch, SaysThatItsStepsRanOut) {
  auto Endless = [](LaneSearch &S) {
    while (S.spend(1'000'000)) {
    }
  };
  EXPECT_THAT(LaneSearch::run(ParsedMir(Straight).context(), Endless),
              Optional(HasSubstr("more steps")));
}

TEST(LaneSearch, SaysThatNoConditionExplainsARefutedPath) {
  auto Impossible = [](LaneSearch &S) {
    EXPECT_FALSE(S.confirms({LaneGraph::ActiveEntry, LaneGraph::InactiveEntry}));
  };
  EXPECT_THAT(LaneSearch::run(ParsedMir(Straight).context(), Impossible),
              Optional(HasSubstr("could not be decided")));
}

} // namespace
} // namespace amdgpulint
