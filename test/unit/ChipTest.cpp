#include "checkers/model/Target.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/TargetParser/TargetParser.h"

#include <gtest/gtest.h>

namespace amdgpulint {
namespace {

TEST(Chip, AgreesWithLlvmOnEveryChipThatItNames) {
  llvm::SmallVector<llvm::StringRef> Names;
  llvm::AMDGPU::fillValidArchListAMDGCN(Names);
  ASSERT_FALSE(Names.empty());
  for (llvm::StringRef Name : Names) {
    ChipFacts Facts = ChipFacts::of(Name);
    unsigned Attributes = llvm::AMDGPU::getArchAttrAMDGCN(llvm::AMDGPU::parseArchAMDGCN(Name));
    EXPECT_EQ(Facts.Major, llvm::AMDGPU::getIsaVersion(Name).Major) << Name.str();
    EXPECT_EQ(Facts.has(feature::Wave32), bool(Attributes & llvm::AMDGPU::FEATURE_WAVE32))
        << Name.str();
    if (Facts.Hazards)
      EXPECT_EQ(
          Facts.has(feature::Xnack) || Facts.has(feature::ReplayCounter),
          bool(Attributes & (llvm::AMDGPU::FEATURE_XNACK | llvm::AMDGPU::FEATURE_XNACK_ALWAYS)))
          << Name.str();
  }
}

TEST(Chip, AGenericTargetHasTheFactsOfAllItsMembers) {
  EXPECT_EQ(ChipFacts::of("gfx9-4-generic").Hazards, Gfx942 | Gfx950);
  EXPECT_EQ(ChipFacts::of("gfx9-generic").Hazards, Gfx900);
  EXPECT_EQ(ChipFacts::of("gfx11-generic").Hazards, Gfx110x | Gfx115x);
  EXPECT_TRUE(ChipFacts::of("gfx11-generic").has(feature::PointSampleAsLoad));
}

TEST(Chip, AChipOfAnotherReleaseHasOnlyWhatItsGenerationHas) {
  EXPECT_EQ(ChipFacts::of("gfx1170").Hazards, 0U);
  EXPECT_TRUE(ChipFacts::of("gfx1170").has(feature::KnownCounters));
  EXPECT_FALSE(ChipFacts::of("gfx1310").has(feature::KnownCounters));
  EXPECT_EQ(ChipFacts::of("gfx").Major, 0U);
  EXPECT_EQ(ChipFacts::of("").Features, 0U);
}

TEST(Chip, AMemberSelectsGenericCode) {
  auto Selects = [](const char *Asked, const char *Code) {
    return Target::named(Asked).selects(Target::named(Code));
  };
  EXPECT_TRUE(Selects("gfx1100", "gfx11-generic"));
  EXPECT_TRUE(Selects("gfx906:xnack-", "gfx9-generic"));
  EXPECT_FALSE(Selects("gfx906:xnack-", "gfx9-generic:xnack+"));
  EXPECT_FALSE(Selects("gfx908", "gfx9-generic"));
  EXPECT_FALSE(Selects("gfx908", ""));
  EXPECT_FALSE(Selects("gfx11-generic", "gfx1100"));
}

} // namespace
} // namespace amdgpulint
