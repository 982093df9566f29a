#include "checkers/analysis/lanes/Skips.h"
#include "test/unit/ParseMir.h"

#include <gtest/gtest.h>

namespace amdgpulint {
namespace {

const std::string Narrow = "    $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, "
                           "implicit-def $scc, implicit $exec\n";
const std::string Restore = "    $exec = S_OR_B64 $exec, $sgpr4_sgpr5, implicit-def $scc\n";
const std::string Copy = "    $vgpr2 = V_MOV_B32_e32 $vgpr1, implicit $exec\n";
const std::string End = "    S_ENDPGM 0";

bool isClean(const std::string &Body) { return showsOnlyCleanSkips(ParsedMir(Body).context()); }

std::string branchTo(const std::string &Join) {
  return "  bb.0:\n    successors: %bb.1, %bb.2\n" + Narrow +
         "    S_CBRANCH_EXECZ %bb.2, implicit $exec\n  bb.1:\n    successors: %bb.2\n" + Copy +
         "  bb.2:\n" + Join + End;
}

TEST(Skips, AreCleanIfTheRestoreLeadsTheJoin) { EXPECT_TRUE(isClean(branchTo(Restore + Copy))); }

TEST(Skips, AreNotCleanWithAWriteAheadOfTheRestore) {
  EXPECT_FALSE(isClean(branchTo(Copy + Restore)));
}

TEST(Skips, MayBeHiddenInAnArmThatHasLostItsBranch) {
  EXPECT_FALSE(isClean("  bb.0:\n" + Narrow + Copy + Restore + End));
}

TEST(Skips, CannotBeHiddenInAnEmptyArm) {
  EXPECT_TRUE(isClean("  bb.0:\n" + Narrow + Restore + Copy + End));
}

} // namespace
} // namespace amdgpulint
