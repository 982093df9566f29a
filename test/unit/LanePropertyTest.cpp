/// \file
/// Compares the lane analysis with running small random programs on a wave of two lanes.
#include "checkers/analysis/lanes/LostValues.h"
#include "test/unit/ParseMir.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <set>

using llvm::formatv;

namespace amdgpulint {
namespace {

constexpr unsigned Conditions = 3, Lanes = 2, AllLanes = (1 << Lanes) - 1;

/// Knows opcodes by name, and shares nothing with the analysis but the reader.
class Wave {
public:
  /// Each compare takes the next `Lanes` bits of \p Outcomes.
  Wave(const Function &F, uint64_t Outcomes) : F(F), Outcomes(Outcomes) {
    Masks[cell::Exec] = AllLanes;
    constexpr size_t MostSteps = 300;
    for (InstrId Next = 0; Next < F.Instructions.size() && Trace.size() < MostSteps;)
      Next = step(F[Next]);
  }

  /// Each instruction that ran, and whether lane 0 was on for it.
  std::vector<std::pair<InstrId, bool>> Trace;
  /// The values that lane 0 stored.
  std::vector<int64_t> Stored;

private:
  unsigned mask(const Operand &O) {
    return AllLanes & (O.isImmediate() ? O.Value : Masks[O.Reg.First]);
  }

  static unsigned logic(llvm::StringRef Name, unsigned A, unsigned B) {
    return Name.starts_with("S_AND_")     ? A & B
           : Name.starts_with("S_ANDN2_") ? A & ~B
           : Name.starts_with("S_OR_")    ? A | B
                                          : A ^ B;
  }

  InstrId step(const Instruction &I) {
    llvm::StringRef Name = I.Op->Name;
    llvm::ArrayRef<Operand> X = I.Operands;
    unsigned Exec = Masks[cell::Exec];
    Trace.emplace_back(F.idOf(I), Exec & 1);
    if (Name.starts_with("S_CBRANCH"))
      return Name.ends_with("EXECZ") == !Exec ? F.Blocks[X[0].Value].Begin : F.idOf(I) + 1;
    if (Name.starts_with("V_CMP")) {
      Masks[X[0].Reg.First] = Outcomes & Exec;
      Outcomes = std::rotr(Outcomes, Lanes);
    } else if (Name.contains("SAVEEXEC")) {
      Masks[cell::Exec] = logic(Name, mask(X[1]), Exec);
      Masks[X[0].Reg.First] = Exec;
    } else if (Name.ends_with("_B64")) {
      Masks[X[0].Reg.First] =
          Name == "S_MOV_B64" ? mask(X[1]) : logic(Name, mask(X[1]), mask(X[2]));
    } else if (Exec & 1 && Name.starts_with("DS_WRITE")) {
      Stored.push_back(Values[X[1].Reg.First]);
    } else if (Exec & 1 && Name.starts_with("V_")) {
      Values[X[0].Reg.First] = X[1].isImmediate() ? X[1].Value : Values[X[1].Reg.First];
    }
    return F.idOf(I) + 1;
  }

  const Function &F;
  uint64_t Outcomes;
  std::map<Cell, unsigned> Masks;
  std::map<Cell, int64_t> Values;
};

std::string pair(unsigned Index) { return formatv("$sgpr{0}_sgpr{1}", 2 * Index, 2 * Index + 1); }

/// Any mask operations at all, with branches on `exec` in both directions.
std::string randomMaskProgram(std::mt19937 &Random) {
  constexpr unsigned Blocks = 5;
  auto Pick = [&](std::vector<std::string> Choices) { return Choices[Random() % Choices.size()]; };
  std::string Text;
  for (unsigned B : llvm::seq(Blocks)) {
    Text += formatv("  bb.{0}:\n", B);
    for (unsigned Left = Random() % 5; Left--;) {
      std::string Saved = pair(Random() % 3), To = Pick({"$exec", Saved, Saved});
      std::string A = Pick({"$exec", pair(Random() % 3)});
      std::string Other = Pick({"$exec", "0", "-1", pair(0), pair(1), pair(2)});
      std::string Logic = Pick({"AND", "OR", "XOR", "ANDN2"});
      Text +=
          "    " +
          Pick({formatv("{0} = S_{1}_B64 {2}, {3}", To, Logic, A, Other),
                formatv("{0} = S_MOV_B64 {1}", To, Other),
                formatv("{0} = S_{1}_SAVEEXEC_B64 {2}, implicit-def $exec", Saved, Logic, Other),
                formatv("{0} = V_CMP_EQ_U32_e64 0, $vgpr0", Saved)}) +
          "\n";
    }
    Text += formatv("    S_CBRANCH_{0} %bb.{1}\n", Pick({"EXECZ", "EXECNZ"}), Random() % Blocks);
  }
  return Text + formatv("  bb.{0}:\n    S_ENDPGM 0\n", Blocks).str();
}

/// The nodes with instructions that come next after \p N.
void addFollowers(const LaneGraph &Graph, NodeId N, std::set<NodeId> &Into) {
  for (NodeId Next : Graph[N].Successors)
    if (Graph[Next].Begin == Graph[Next].End)
      addFollowers(Graph, Next, Into);
    else
      Into.insert(Next);
}

bool hasPath(const LaneGraph &Graph, llvm::ArrayRef<std::pair<InstrId, bool>> Trace) {
  std::set<NodeId> Now{LaneGraph::ActiveEntry};
  while (!Trace.empty()) {
    std::set<NodeId> Next;
    for (NodeId N : Now)
      addFollowers(Graph, N, Next);
    std::erase_if(Next, [&](NodeId N) {
      return std::pair(Graph[N].Begin, Graph[N].Active) != Trace.front();
    });
    if (Next.empty())
      return false;
    Now = std::move(Next);
    const LaneNode &Run = Graph[*Now.begin()];
    Trace = Trace.drop_front(std::min<size_t>(Run.End - Run.Begin, Trace.size()));
  }
  return true;
}

TEST(LaneProperty, TheGraphHasEveryPathThatALaneTakes) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 300; ++Round) {
    std::string Text = randomMaskProgram(Random);
    ParsedMir Mir(Text);
    for (bool RememberAll : {false, true}) {
      LaneGraph Graph(Mir.context(), {.All = RememberAll});
      for (int Run = 0; Run < 8; ++Run)
        ASSERT_TRUE(hasPath(Graph, Wave(Mir.function(), uint64_t{Random()} << 32 | Random()).Trace))
            << Text;
    }
  }
}

/// Nested ifs and elses on a few shared conditions, with one copy at one join.
class BranchyProgram {
public:
  explicit BranchyProgram(std::mt19937 &Random) : Random(Random) {
    openBlock();
    for (unsigned C : llvm::seq(Conditions))
      add(formatv("{0} = V_CMP_EQ_U32_e64 0, $vgpr0", pair(C)));
    for (unsigned V : llvm::seq(Registers))
      add(formatv("$vgpr{0} = V_ADD_U32_e32 {1}, $vgpr9", V + 1, Lines.size()));
    region(0);
    add("S_ENDPGM 0");
    Chosen = Restores[Random() % Restores.size()];
    Copy = formatv("    {0} = V_MOV_B32_e32 {1}\n", vgpr(), vgpr());
  }

  std::string text(bool CopyFirst) const {
    std::vector<std::string> All = Lines;
    All.insert(All.begin() + Chosen + !CopyFirst, Copy);
    return llvm::join(All, "");
  }

private:
  static constexpr unsigned Registers = 3;
  std::string vgpr() { return formatv("$vgpr{0}", 1 + Random() % Registers); }
  void add(const std::string &Line) { Lines.push_back("    " + Line + "\n"); }
  void openBlock() { Lines.push_back(formatv("  bb.{0}:\n", Blocks++)); }

  void straightLine() {
    for (unsigned Left = Random() % 3; Left--;)
      switch (Random() % 3) {
      case 0:
        add(formatv("{0} = V_MOV_B32_e32 {1}", vgpr(), vgpr()));
        break;
      case 1:
        add(formatv("{0} = V_ADD_U32_e32 {1}, $vgpr9", vgpr(), Lines.size()));
        break;
      default:
        add("DS_WRITE_B32 $vgpr0, " + vgpr());
      }
  }

  void arm(unsigned Depth, const std::string &Restore) {
    size_t Branch = Lines.size();
    add("");
    openBlock();
    region(Depth + 1);
    Lines[Branch] = formatv("    S_CBRANCH_EXECZ %bb.{0}\n", Blocks);
    openBlock();
    Restores.push_back(Lines.size());
    add(Restore);
  }

  void region(unsigned Depth) {
    std::string Saved = pair(Conditions + Depth);
    for (unsigned Left = Depth ? Random() % (3 - Depth) : 2; Left--;) {
      straightLine();
      add(formatv("{0} = S_AND_SAVEEXEC_B64 {1}, implicit-def $exec", Saved,
                  pair(Random() % Conditions)));
      if (Random() % 2) {
        add(formatv("{0} = S_XOR_B64 $exec, {0}", Saved));
        arm(Depth, formatv("{0} = S_OR_SAVEEXEC_B64 {0}, implicit-def $exec", Saved));
        add("$exec = S_XOR_B64 $exec, " + Saved);
      }
      arm(Depth, "$exec = S_OR_B64 $exec, " + Saved);
    }
    straightLine();
  }

  std::mt19937 &Random;
  std::vector<std::string> Lines;
  std::vector<size_t> Restores;
  unsigned Blocks = 0;
  size_t Chosen = 0;
  std::string Copy;
};

TEST(LaneProperty, AValueIsLostExactlyWhenSomeRunStoresAnotherOne) {
  std::mt19937 Random(2);
  int Wrong = 0;
  constexpr int Rounds = 300;
  for (int Round = 0; Round < Rounds; ++Round) {
    BranchyProgram Program(Random);
    ParsedMir Early(Program.text(true)), Late(Program.text(false));
    bool Differs = llvm::any_of(llvm::seq(1U << Conditions * Lanes), [&](unsigned Outcomes) {
      return Wave(Early.function(), Outcomes).Stored != Wave(Late.function(), Outcomes).Stored;
    });
    const auto &Found = Early.context().get<LostValues>();
    ASSERT_FALSE(Found.gap()) << Program.text(true);
    ASSERT_EQ(llvm::any_of(Found.skips(), [](auto &At) { return !At.Lost.empty(); }), Differs)
        << Program.text(true);
    Wrong += Differs;
  }
  EXPECT_GT(Wrong, Rounds / 10);
  EXPECT_LT(Wrong, Rounds / 2);
}

} // namespace
} // namespace amdgpulint
