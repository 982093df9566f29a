#include "driver/check/FindingKey.h"
#include "driver/check/Lint.h"
#include "driver/compile/PassPrinting.h"
#include "driver/support/Files.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

using namespace amdgpulint;
using llvm::formatv;
using llvm::StringRef;
using testing::ElementsAre;

namespace {

std::string describe(const Function &F, const Operand &O) {
  std::string Value = O.Is == Operand::Kind::CallMask ? "" : std::to_string(O.Value);
  if (O.Is == Operand::Kind::Symbol) {
    const Relocation &Which = F.Relocations[O.Value];
    Value = formatv("{0}+{1} {2} {3}", F.Symbols[O.Value], Which.Offset, Which.IsHigh,
                    Which.IsTableEntry);
  }
  return formatv(" [{0} {1}{2}{3}{4} {5}+{6}/{7}/{8} {9}]", int(O.Is), int(O.IsDef),
                 int(O.IsImplicit), int(O.IsUndef), int(O.IsDead), O.Reg.First, O.Reg.Count,
                 int(O.Reg.File), int(O.Reg.Part), Value);
}

/// Everything that a rule can see.
std::string describe(const Function &F, bool WithMasks) {
  std::string Text = formatv("{0} {1} wave{2} {3} {4}{5}{6}\n", F.Name, F.Chip.Cpu, F.Chip.WaveSize,
                             int(F.CalledAs), F.Done.Frame, F.Done.Waits, F.Done.WaitStates);
  Text += formatv("noalias {0}, {1} live\n", F.MayHaveNoAliasArguments,
                  F.LiveIns ? int(F.LiveIns->size()) : -1);
  for (const FrameObject &O : F.Frame)
    Text += formatv("object {0} {1}+{2} {3} {4}\n", O.Number, O.Offset, O.Size,
                    O.LocalOffset.value_or(-1), O.IsInLanes);
  for (const Block &B : F.Blocks) {
    Text +=
        formatv("{0} -> {1}\n", B.Id, llvm::make_range(B.Successors.begin(), B.Successors.end()));
    for (const Instruction &I : F.body(B.Id)) {
      Text += formatv("{0} {1} {2} {3}{4}{5}", I.Op->Name, I.AddressSpaces, I.AliasScope,
                      int(I.Sync.Among), int(I.Sync.Acquires), int(I.Sync.Releases));
      // Its text spells the operand in words. It is a hint, which no rule reads.
      for (const Operand &O : I.Operands.drop_front(I.Op->Stem == "S_DELAY_ALU"))
        // So does a log with the flag before each value of inline assembly.
        if (!I.is(Unit::InlineAsm) || O.isRegister() || &O - I.Operands.data() < 2)
          Text += describe(F, O);
      if (const CellSet *Kept = F.keptBy(I); Kept && WithMasks)
        Text += (*Kept >> cell::Vgpr).to_string().substr(Kept->size() - 256) +
                Kept->to_string().substr(Kept->size() - cell::Vcc);
      Text += '\n';
    }
  }
  return Text;
}

/// A rule that keeps what it is shown at every stop point, by function.
struct Recorder final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Selected},
            {Stage::Optimized},
            {Stage::Allocated},
            {Stage::BeforeFences},
            {Stage::Final}};
  }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }
  void check(Context &Now, Reporter & /*R*/) const override {
    std::vector<std::string> &Stops = Seen[Now.function().Name];
    // A log's calls have the final masks, which selection does not know yet.
    Stops.push_back(describe(Now.function(), WithMasks && !Stops.empty()));
  }
  bool WithMasks = true;
  mutable std::map<std::string, std::vector<std::string>> Seen;
};

class EmbeddedLlcTest : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override { ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("pipeline", Scratch)); }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(Scratch)); }

  Job job(const char *Llc) const {
    Job Task{.Path = Input.path(), .Llc = Llc, .ScratchDirectory = Scratch.str().str()};
    for (StringRef Word : llvm::split(GetParam(), ' '))
      Task.LlcArguments.emplace_back(Word);
    return Task;
  }

  auto snapshots(const char *Llc) const {
    Recorder Rule;
    Job Task = job(Llc);
    Task.Rules = {&Rule};
    for (const Unchecked &Missed : lint(Task, Input).NotChecked)
      ADD_FAILURE() << Missed.Reason;
    return Rule.Seen;
  }

  Source Input = llvm::cantFail(Source::open(TEST_DIR "/lit/pipeline/Inputs/varied.ll"));
  llvm::SmallString<128> Scratch;
};

// One side is read live among probes, the other from the text that the llc program writes.
TEST_P(EmbeddedLlcTest, ShowsRulesWhatTheProgramDoes) {
  auto Live = snapshots(""), FromText = snapshots(LLC);
  ASSERT_GE(Live.size(), 1U);
  ASSERT_EQ(Live.size(), FromText.size());
  for (const auto &[Name, Stages] : Live) {
    ASSERT_EQ(Stages.size(), 5U);
    for (auto [Ours, Theirs] : llvm::zip_equal(Stages, FromText[Name]))
      ASSERT_EQ(Ours, Theirs);
  }
}

TEST_P(EmbeddedLlcTest, PrintsTheAssemblyThatTheProgramDoes) {
  std::string Ours = llvm::cantFail(compileToAssembly(job(""), Input));
  EXPECT_THAT(Ours, testing::HasSubstr("s_endpgm"));
  EXPECT_EQ(Ours, llvm::cantFail(compileToAssembly(job(LLC), Input)));
}

INSTANTIATE_TEST_SUITE_P(
    Arguments, EmbeddedLlcTest,
    testing::Values("-mcpu=gfx900", "-mcpu gfx90a -O0", "-mcpu=gfx942 -O3",
                    "-mcpu=gfx1030 -global-isel", "-mcpu=gfx1200 -enable-misched=0",
                    "-mcpu=gfx1100 -mattr=+wavefrontsize64,+real-true16 -verify-machineinstrs"));

class ReleaseTest : public testing::TestWithParam<int> {};

TEST_P(ReleaseTest, LogsWhatItWouldWriteIfStopped) {
  std::string Llc = "llc-" + std::to_string(GetParam());
  if (llvm::errorToBool(findProgram(Llc).takeError()))
    GTEST_SKIP() << Llc << " is not on PATH";
  llvm::SmallString<128> Scratch;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("release", Scratch));
  Source Input = llvm::cantFail(Source::open(TEST_DIR "/lit/pipeline/Inputs/frame.ll"));
  auto SnapshotsUnless = [&](const std::string &Refused) {
    Recorder Rule;
    // A MIR file only names the convention, which we take to keep what any release's does.
    Rule.WithMasks = false;
    Job Task{.Path = Input.path(), .Rules = {&Rule}, .Cpu = "gfx900"};
    Task.ScratchDirectory = Scratch.str();
    Task.Llc = Task.ScratchDirectory + "/llc";
    llvm::cantFail(writeTemporary(Task.Llc, "#!/bin/sh\ncase \"$*\" in " + Refused +
                                                ") exit 1 ;; esac\nexec " + Llc + " \"$@\"\n"));
    EXPECT_FALSE(llvm::sys::fs::setPermissions(Task.Llc, llvm::sys::fs::owner_all));
    for (const Unchecked &Missed : lint(Task, Input).NotChecked)
      ADD_FAILURE() << Missed.Reason;
    return Rule.Seen;
  };
  auto Logged = SnapshotsUnless("*-stop-*=finalize-isel*"),
       Stopped = SnapshotsUnless("*-print-regmask-*");
  EXPECT_FALSE(llvm::sys::fs::remove_directories(Scratch));
  for (const char *Name : {"framed", "empty", "assembly"}) {
    ASSERT_EQ(Logged[Name].size(), 5U);
    for (auto [Ours, Theirs] : llvm::zip_equal(Logged[Name], Stopped[Name]))
      ASSERT_EQ(Ours, Theirs);
  }
  EXPECT_THAT(Logged["framed"][0], testing::HasSubstr("object -2 "));
}

INSTANTIATE_TEST_SUITE_P(OnPath, ReleaseTest, testing::Range(10, 23));

PassList passes(StringRef Names, bool IsWhole) {
  PassList List(!IsWhole, IsWhole);
  for (StringRef Name : llvm::split(Names, ' '))
    List.append(Name, Name.contains("isel"));
  return List;
}

TEST(PassList, PlacesStagesByTheLastAllocationHoweverManyThereAre) {
  PassList List =
      passes("licm isel finalize-isel phi-node-elimination greedy virtregrewriter greedy "
             "virtregrewriter si-memory-legalizer",
             true);
  EXPECT_EQ(List.positionOf(Stage::LoweredIr), 1U);
  EXPECT_EQ(List.positionOf(Stage::Optimized), 3U);
  EXPECT_EQ(List.positionOf(Stage::Allocated), 8U);
  EXPECT_EQ(List.instanceBefore(6), "virtregrewriter");
  EXPECT_EQ(List.instanceBefore(8), "virtregrewriter,1");
}

TEST(PassList, CountsOnlyThePassesThatRan) {
  Progress AfterWaits = passes("si-insert-waitcnts", false).progressAt(1);
  EXPECT_TRUE(AfterWaits.Waits && !AfterWaits.WaitStates);
  Progress AfterHazards = passes("post-RA-hazard-rec branch-relaxation", false).progressAt(2);
  EXPECT_TRUE(!AfterHazards.Waits && AfterHazards.WaitStates);
}

/// For each stop at which the log shows `f`: the position, and the number of the dump.
std::string placed(std::initializer_list<std::pair<StringRef, StringRef>> Dumps) {
  PassList List = passes("amdgpu-isel finalize-isel greedy virtregrewriter greedy virtregrewriter "
                         "postmisched block-placement si-memory-legalizer",
                         true);
  std::string Log, Result;
  for (auto [Index, Dump] : llvm::enumerate(Dumps))
    Log += formatv("*** IR Dump After Pass ({0}) on f ***\n# Machine code for function f: {1}\n"
                   "bb.{2}:\n# End machine code for function f.\n",
                   Dump.first, Dump.second, Index);
  for (auto &[At, Dump] :
       PassPrinting(List, {2, 6, 8}, PassPrinting::Way::IfChanged).place(Log).lookup("f"))
    Result += formatv("{0}={1} ", At, Dump.Text[3]);
  return Result;
}

TEST(PassPrinting, TakesTheLastChangeForTheCodeAtAStop) {
  EXPECT_EQ(placed({{"amdgpu-isel", ""}, {"virtregrewriter", "NoVRegs"}, {"postmisched", ""}}),
            "2=0 6=1 8=2 ");
  EXPECT_EQ(placed({{"amdgpu-isel", ""}, {"finalize-isel", ""}, {"block-placement", ""}}),
            "2=1 8=2 ");
}

TEST(PassPrinting, LeavesOutAStopThatAnUnprintedPassMayHaveChanged) {
  EXPECT_EQ(placed({{"amdgpu-isel", ""}, {"virtregrewriter", ""}}), "2=0 ");
  EXPECT_EQ(placed({{"postmisched", ""}, {"amdgpu-isel", ""}}), "");
}

TEST(Faults, PairLikeWithLikeAndLeaveASecondFaultOver) {
  FindingKey Copy{Level::Error, "COPY", "v1"}, Move{Level::Error, "V_MOV_B32", "v1"},
      Load{Level::Error, "LOAD", "v2"}, Doubt{Level::Warning, "COPY", "v1"};
  EXPECT_THAT(pairFindings({Move, Load}, {Load}), ElementsAre(std::nullopt, 0));
  EXPECT_THAT(pairFindings({Move, Load}, {Load, Copy}), ElementsAre(1, 0));
  EXPECT_THAT(pairFindings({Copy}, {Doubt}), ElementsAre(std::nullopt));
}

constexpr StringRef Log = R"(*** IR Dump After Early CSE ***define void @"a b"() {
  ret void
}
# *** IR Dump Before Some Pass (some-pass) ***:
# Machine code for function a b: NoVRegs
Frame Objects:
0B	bb.0:
16B	  S_ENDPGM 0
# End machine code for function a b.
)";

TEST(PassLog, NamesPassesAndFunctions) {
  PassLog Split = splitPassLog(Log);
  ASSERT_EQ(Split.Dumps.size(), 2U);
  EXPECT_EQ(Split.Dumps[0].Pass, "early-cse");
  EXPECT_EQ(Split.Dumps[0].FunctionName, Split.Dumps[1].FunctionName);
  EXPECT_EQ(Split.Dumps[1].Pass, "some-pass");
  EXPECT_TRUE(Split.Dumps[1].IsBefore);
  EXPECT_EQ(Split.Dumps[1].Line, 7U);
}

TEST(PassLog, NeverTakesPartOfADumpForTheWhole) {
  PassLog Whole = splitPassLog(Log);
  for (size_t Length : llvm::seq(Log.size())) {
    PassLog Cut = splitPassLog(Log.take_front(Length));
    for (auto [Kept, Full] : llvm::zip(Cut.Dumps, Whole.Dumps))
      EXPECT_EQ(Kept.Text, Full.Text);
    if (Length > Log.find("# *** IR Dump ") + 14 && Cut.Dumps.size() < 2)
      EXPECT_EQ(Cut.Problems.size(), 1U) << Length;
  }
}

} // namespace
