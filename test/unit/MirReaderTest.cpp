#include "checkers/analysis/Moves.h"
#include "test/unit/ParseMir.h"

#include <gmock/gmock.h>

using testing::ElementsAre;
using testing::HasSubstr;

namespace amdgpulint {
namespace {

std::string errorOf(llvm::StringRef Text) {
  return llvm::toString(readMir({.Name = "t.mir", .Text = Text}, [](const Snapshot &) {}));
}

TEST(MirReader, ReadsOperandsWithTheirFlags) {
  ParsedMir Mir(R"(
  bb.0:
    dead renamable $vgpr0 = nofpexcept V_NEW_THING_e64 killed $sgpr2_sgpr3, -4, undef $vgpr1, shiny(1, 2), implicit-def $vcc, debug-location !9 :: (load (s32) from %ir.p, addrspace 1)
)");
  const Instruction &I = Mir.function()[0];
  EXPECT_TRUE(I.is(Unit::Valu));
  ASSERT_EQ(I.Operands.size(), 6U);
  EXPECT_TRUE(I.Operands[0].IsDef && I.Operands[0].IsDead);
  EXPECT_EQ(I.Operands[1].Reg.str(), "s[2:3]");
  EXPECT_EQ(I.Operands[2].Value, -4);
  EXPECT_FALSE(I.Operands[3].isRead());
  EXPECT_EQ(I.Operands[4].Is, Operand::Kind::Other);
  EXPECT_TRUE(I.Operands[5].IsDef && I.Operands[5].IsImplicit);
  EXPECT_TRUE(I.accesses(AddressSpace::Global));
  EXPECT_FALSE(I.accesses(AddressSpace::Generic));
}

TEST(MirReader, InfersSuccessorsAndRenumbersBlocks) {
  ParsedMir Mir(R"(
  bb.7:
    S_CBRANCH_SCC1 %bb.2, implicit $scc
  bb.5:
    S_BRANCH %bb.7
  bb.2:
    S_ENDPGM 0
)");
  EXPECT_THAT(Mir.function().Blocks[0].Successors, ElementsAre(1, 2));
  EXPECT_THAT(Mir.function().Blocks[1].Successors, ElementsAre(0));
  EXPECT_THAT(Mir.function().Blocks[2].Successors, ElementsAre());
}

TEST(MirReader, TakesAClassFromALaterMention) {
  ParsedMir Mir(R"(
  bb.0:
    S_NOP 0, implicit %wide, implicit %wide.sub1
    %wide:vreg_96 = IMPLICIT_DEF
)");
  llvm::ArrayRef<Operand> Uses = Mir.function()[0].Operands;
  EXPECT_EQ(Uses[1].Reg.Count, 3);
  EXPECT_TRUE(Uses[1].Reg.isPerLane());
  EXPECT_EQ(Uses[2].Reg.First, Uses[1].Reg.First + 1);
}

TEST(MirReader, ACopyOfExecDoesNotWriteIt) {
  ParsedMir Mir("  bb.0:\n    $sgpr4_sgpr5 = COPY $exec, implicit-def $exec\n");
  EXPECT_FALSE(Mir.function()[0].writes(cell::Exec));
}

TEST(MirReader, NamesTheLineAndColumnOfAnError) {
  EXPECT_THAT(errorOf("name: f\nbody: |\n  bb.0:\n    S_BRANCH %bb.3\n"),
              HasSubstr("t.mir:4:5: there is no block bb.3"));
  EXPECT_THAT(errorOf("name: f\nbody: |\n  bb.0:\n    3 = COPY $vgpr0\n"),
              HasSubstr("t.mir:4:5: expected a register"));
  EXPECT_THAT(errorOf("name: f\nbody: |\n  S_NOP 0\n"), HasSubstr("t.mir:3:3: expected a block"));
  EXPECT_THAT(errorOf("name: [f\n"), HasSubstr("invalid MIR at t.mir:"));
  EXPECT_THAT(errorOf("---\n...\n"), HasSubstr("no machine function"));
}

TEST(Moves, ASpillAndItsReloadMeetInOneCell) {
  ParsedMir Mir(R"(
  bb.0:
    BUFFER_STORE_DWORD_OFFSET $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 68, 0, 0, implicit $exec
    $sgpr4 = S_ADD_I32 $sgpr32, 4096, implicit-def $scc
    $vgpr2 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 4, 0, 0, implicit $exec
    $vgpr2 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 4, 0, 0, implicit $exec
)");
  const Function &F = Mir.function();
  Home Slot = movesOf(Mir.context(), F[0])[0].To;
  EXPECT_EQ(movesOf(Mir.context(), F[2])[0].From, Slot);
  EXPECT_NE(movesOf(Mir.context(), F[3])[0].From, Slot);
}

} // namespace
} // namespace amdgpulint
