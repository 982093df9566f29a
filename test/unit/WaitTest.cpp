#include "checkers/analysis/waits/InFlight.h"
#include "test/unit/ParseMir.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <random>

namespace amdgpulint {
namespace {

Wait waitIn(const std::vector<std::string> &Lines, const std::string &Cpu) {
  std::string Body = "  bb.0:\n";
  for (const std::string &Line : Lines)
    Body += "    " + Line + "\n";
  ParsedMir Code(Body, Cpu);
  Wait All;
  for (const Instruction &I : Code.function().Instructions)
    All.tighten(Wait::of(I, Code.function().Chip)).tighten(Wait::ofAlu(I, Code.function().Chip));
  return All;
}

TEST(Wait, ReadsEachLayout) {
  Wait Loads = Wait().tighten(Counter::Load, 0);
  EXPECT_EQ(waitIn({"S_WAITCNT 3952"}, "gfx803"), Loads);
  EXPECT_EQ(waitIn({"S_WAITCNT 3952"}, "gfx900"), Loads);
  EXPECT_EQ(waitIn({"S_WAITCNT_soft 16240"}, "gfx1030"), Loads);
  EXPECT_EQ(waitIn({"S_WAITCNT 1015"}, "gfx1100"), Loads);
  EXPECT_EQ(waitIn({"S_WAIT_LOADCNT_DSCNT 63"}, "gfx1200"), Loads);
  EXPECT_EQ(waitIn({"S_WAITCNT 20337"}, "gfx900"), Wait().tighten(Counter::Load, 17));
  EXPECT_TRUE(waitIn({"S_WAITCNT_VSCNT $sgpr0, 0"}, "gfx1030").empty());
}

TEST(Wait, ReadsWhatItSpells) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (const char *Cpu : {"gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200", "gfx1250"}) {
    Target Chip = Target::named(Cpu);
    for (int Round = 0; Round < 100; ++Round) {
      Wait Wanted;
      for (Counter C : AllCounters)
        if (capacityOf(Chip, C) && Random() % 2)
          Wanted.tighten(C, Random() % capacityOf(Chip, C));
      std::vector<std::string> Lines;
      for (const Spelling &Line : Wanted.spell(Chip))
        Lines.push_back(Line.Mir);
      ASSERT_EQ(waitIn(Lines, Cpu), Wanted) << Cpu << " round " << Round;
    }
  }
}

struct Step {
  enum { Load, Use, WaitFor } Does;
  unsigned Value;
};
/// Each block falls through, and may also jump.
struct RandomBlock {
  std::vector<Step> Steps;
  std::optional<unsigned> Jump;
};
using Program = std::vector<RandomBlock>;

Program randomProgram(std::mt19937 &Random) {
  Program Blocks(4);
  for (RandomBlock &B : Blocks) {
    for (unsigned Left = Random() % 5; Left; --Left) {
      auto Does = std::array{Step::Load, Step::Load, Step::WaitFor, Step::WaitFor, Step::Use};
      B.Steps.push_back({Does[Random() % Does.size()], static_cast<unsigned>(Random() % 3)});
    }
    if (Random() % 2)
      B.Jump = Random() % Blocks.size();
  }
  return Blocks;
}

std::string mirOf(const Program &Blocks) {
  static constexpr const char *Formats[] = {"    $vgpr{0} = GLOBAL_LOAD_DWORD $vgpr8_vgpr9, 0, 0\n",
                                            "    $vgpr7 = V_MOV_B32_e32 $vgpr{0}\n",
                                            "    S_WAITCNT {0}\n"};
  std::string Text;
  for (auto [Number, B] : llvm::enumerate(Blocks)) {
    Text += llvm::formatv("  bb.{0}:\n", Number);
    for (Step S : B.Steps)
      Text += llvm::formatv(Formats[S.Does], S.Value + (S.Does == Step::WaitFor ? 0xf70 : 0));
    if (B.Jump)
      Text += llvm::formatv("    S_CBRANCH_SCC1 %bb.{0}\n", *B.Jump);
  }
  return Text + "  bb.99:\n    S_WAITCNT 0\n    S_ENDPGM 0\n";
}

/// Runs every path of up to \p Depth blocks on a queue whose loads return as late as they may.
bool readsTooEarly(const Program &Blocks, unsigned At, std::deque<unsigned> Queue, unsigned Depth) {
  if (At == Blocks.size() || !Depth)
    return false;
  for (Step S : Blocks[At].Steps) {
    if (S.Does == Step::Use && llvm::is_contained(Queue, S.Value))
      return true;
    if (S.Does == Step::Load)
      Queue.push_back(S.Value);
    while (S.Does == Step::WaitFor && Queue.size() > S.Value)
      Queue.pop_front();
  }
  return readsTooEarly(Blocks, At + 1, Queue, Depth - 1) ||
         (Blocks[At].Jump && readsTooEarly(Blocks, *Blocks[At].Jump, Queue, Depth - 1));
}

TEST(InFlight, AgreesWithRunningEveryPath) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  unsigned Faulty = 0;
  for (int Round = 0; Round < 1000; ++Round) {
    Program Blocks = randomProgram(Random);
    ParsedMir Code(mirOf(Blocks));
    bool IsFaulty = readsTooEarly(Blocks, 0, {}, 9);
    ASSERT_EQ(!Code.context().get<InFlight>().faults().empty(), IsFaulty) << mirOf(Blocks);
    Faulty += IsFaulty;
  }
  EXPECT_GT(Faulty, 200U);
  EXPECT_LT(Faulty, 800U);
}

} // namespace
} // namespace amdgpulint
