#include "checkers/model/Register.h"

#include <gtest/gtest.h>

namespace amdgpulint {
namespace {

TEST(Register, ReadsLlvmNamesAndPrintsAssemblyNames) {
  EXPECT_EQ(Register::named("vgpr2_vgpr3").str(), "v[2:3]");
  EXPECT_EQ(Register::named("SGPR30").str(), "s30");
  EXPECT_EQ(Register::named("vgpr7_hi16").str(), "v7.h");
  EXPECT_EQ(Register::named("TTMP4_TTMP5_gfx9plus").str(), "ttmp[4:5]");
  EXPECT_EQ(Register::named("exec_hi").str(), "exec_hi");
  EXPECT_EQ(Register::named("FLAT_SCR_LO_vi").str(), "flat_scratch_lo");
  EXPECT_EQ(Register::named("M0_gfx11plus").str(), "m0");
}

TEST(Register, NullOverlapsNothing) {
  EXPECT_FALSE(Register::named("sgpr_null").overlaps(Register::named("sgpr0")));
  EXPECT_TRUE(Register::named("vcc").overlaps(Register::named("vcc_hi")));
}

TEST(Register, OutOfRangeNumbersStayOutOfOtherFiles) {
  EXPECT_EQ(Register::named("sgpr126").First, cell::Other);
  EXPECT_EQ(Register::named("vgpr4000").First, cell::Other);
}

TEST(Register, SubregistersNarrowAVirtualRegister) {
  Register Whole = Register::makeVirtual(5, 4, Bank::Vector);
  Register Part = Whole.subregister("sub2_sub3");
  EXPECT_EQ(Part.First, Whole.First + 2);
  EXPECT_EQ(Part.Count, 2);
  EXPECT_EQ(Part.virtualNumber(), 5U);
}

} // namespace
} // namespace amdgpulint
