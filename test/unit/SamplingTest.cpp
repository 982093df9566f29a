/// \file
/// The driver's side of a rule that samples: what it is shown, and what becomes of its verdicts.
#include "driver/check/Lint.h"
#include "driver/gate/Baseline.h"
#include "driver/support/Files.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

using namespace amdgpulint;
using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

using Test = std::function<bool(const Function &)>;

Test has(StringRef Stem) {
  return [Stem](const Function &F) {
    return llvm::any_of(F.Instructions, [&](const Instruction &I) { return I.Op->Stem == Stem; });
  };
}

bool isAllocated(const Function &F) { return !F.VirtualRegisterCount; }

/// Takes it for a fault when `IsFaulty` comes to hold, and words it differently each time.
struct Sampler final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final, Stage::Selected}}; }
  bool samples() const override { return true; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }
  void compare(Context &Before, Context &After, Reporter &R) const override {
    const Function &F = After.function();
    R.Sampled = {10, R.effort(), IsObscure(F) ? "it is obscure" : ""};
    After.module().get<std::vector<std::string>>().push_back(F.Name);
    Order = Before.module().get<std::vector<std::string>>();
    if (!IsObscure(F) && IsFaulty(F) && !IsFaulty(Before.function()))
      R.report(F.Instructions.size() / 2, "finding {0}", Order.size());
  }
  Test IsFaulty = has("nothing"), IsObscure = has("nothing");
  mutable std::vector<std::string> Order;
};

struct Specific final : Checker {
  Specific() { Name = "specific"; }
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }
  bool isAboutValues() const override { return IsAboutValues; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }
  void check(Context &Now, Reporter &R) const override {
    if (IsFaulty(Now.function()))
      R.report(0, "specific");
  }
  Test IsFaulty;
  bool IsAboutValues = true;
};

constexpr StringRef Copy = R"(
define amdgpu_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %v = load volatile i32, ptr addrspace(1) %from
  store i32 %v, ptr addrspace(1) %to
  ret void
})";

class SamplingTest : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("sampling", Scratch));
    Task = {.Path = "input", .Rules = {&Rule}, .Llc = GetParam(), .Cpu = "gfx900"};
    Task.ScratchDirectory = Scratch.str();
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(Scratch)); }

  Outcome check(StringRef Text, std::vector<std::string> Arguments = {}) {
    Task.LlcArguments = std::move(Arguments);
    return lint(Task, llvm::cantFail(Source::fromText(Task.Path, Text)));
  }

  static ProgramRun llc(StringRef Text, std::vector<std::string> Arguments) {
    llvm::append_values(Arguments, "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900");
    return llvm::cantFail(runProgram(LLC, Arguments, Text));
  }

  /// For each finding: the pass, with a question mark unless it was observed.
  static std::vector<std::string> blamed(const Outcome &Result) {
    std::vector<std::string> Passes;
    Passes.reserve(Result.Findings.size());
    for (const LocatedFinding &Found : Result.Findings)
      Passes.push_back(Found.Guilty ? Found.Guilty->Pass + (Found.Guilty->Observed ? "" : "?")
                                    : "");
    return Passes;
  }

  Sampler Rule;
  Job Task;
  llvm::SmallString<128> Scratch;
};

TEST_P(SamplingTest, CountsWhatWasComparedAndPassesTheEffortOn) {
  Task.Effort = 7;
  Outcome Result = check(Copy);
  EXPECT_EQ(Result.Compared.Functions, 1U);
  EXPECT_EQ(Result.Compared.Instructions, 10U);
  EXPECT_EQ(Result.Compared.Ran, 7U);
  EXPECT_THAT(Result.NotCompared, IsEmpty());
}

TEST_P(SamplingTest, WhatCannotBeJudgedIsNotComparedYetChecked) {
  Rule.IsObscure = isAllocated;
  Outcome Result = check(Copy);
  EXPECT_THAT(Result.NotChecked, IsEmpty());
  EXPECT_EQ(Result.Compared.Functions, 0U);
  ASSERT_EQ(Result.NotCompared.size(), 1U);
  EXPECT_EQ(Result.NotCompared[0].Reason, "it is obscure");
}

TEST_P(SamplingTest, BlamesTheFirstPassThoughTheFindingChanges) {
  Rule.IsFaulty = has("S_WAITCNT");
  EXPECT_THAT(blamed(check(Copy)), ElementsAre("si-memory-legalizer"));
}

TEST_P(SamplingTest, BlameDoesNotTakeWhatCannotBeJudgedForClean) {
  Rule.IsFaulty = [](const Function &F) { return !has("REG_SEQUENCE")(F); };
  Rule.IsObscure = [](const Function &F) { return isAllocated(F) && !F.Done.Fences; };
  EXPECT_THAT(blamed(check(Copy)), ElementsAre("twoaddressinstruction"));
  Rule.IsFaulty = isAllocated;
  EXPECT_THAT(blamed(check(Copy)), ElementsAre("si-memory-legalizer?"));
}

TEST_P(SamplingTest, ComparesAPartOfACompile) {
  Rule.IsFaulty = isAllocated;
  EXPECT_THAT(blamed(check(Copy, {"-stop-after=prologepilog"})), ElementsAre("virtregrewriter"));
  std::string Early = llc(Copy, {"-stop-after=amdgpu-isel"}).Output;
  EXPECT_THAT(blamed(check(Early, {"-start-before=si-fix-sgpr-copies"})),
              ElementsAre("virtregrewriter"));
  Rule.IsFaulty = has("S_WAITCNT");
  std::string Late = llc(Copy, {"-stop-after=prologepilog"}).Output;
  EXPECT_THAT(blamed(check(Late, {"-run-pass=si-shrink-instructions,si-insert-waitcnts"})),
              ElementsAre("si-insert-waitcnts"));
}

TEST_P(SamplingTest, ComparesALogFromItsFirstSelectedCode) {
  Rule.IsFaulty = isAllocated;
  EXPECT_THAT(blamed(check(llc(Copy, {"-print-after-all"}).Log)), ElementsAre("virtregrewriter"));
  EXPECT_EQ(check(llc(Copy, {"-print-after=machine-sink,prologepilog"}).Log).Findings.size(), 1U);
  Outcome Lacking = check(llc(Copy, {"-print-after=amdgpu-isel,prologepilog"}).Log);
  EXPECT_THAT(Lacking.Findings, IsEmpty());
  EXPECT_THAT(Lacking.NotChecked, IsEmpty());
  EXPECT_EQ(Lacking.NotCompared.size(), 1U);
}

TEST_P(SamplingTest, ComparesAsFarAsAFailingCompileGets) {
  Rule.IsFaulty = [](const Function &F) { return !has("REG_SEQUENCE")(F); };
  Outcome Result = check(R"(
define amdgpu_kernel void @greedy(ptr addrspace(1) %to, i64 %a) #0 {
  %b = add i64 %a, 99999999999
  store i64 %b, ptr addrspace(1) %to
  call void asm sideeffect "", "v,v"(<32 x i32> zeroinitializer, <32 x i32> splat (i32 1))
  ret void
}
attributes #0 = { "amdgpu-num-vgpr"="32" })");
  ASSERT_EQ(Result.NotChecked.size(), 1U);
  EXPECT_THAT(Result.NotChecked[0].Reason, HasSubstr("registers"));
  EXPECT_THAT(blamed(Result), ElementsAre("twoaddressinstruction"));
}

TEST_P(SamplingTest, ComparesPastWhereTheVerifierStopsLlc) {
  Rule.IsFaulty = isAllocated;
  Outcome Result = check(contentOf(TEST_DIR "/lit/pipeline/Inputs/rejected-later.mir"),
                         {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a",
                          "-start-before=register-coalescer", "-verify-machineinstrs"});
  EXPECT_EQ(Result.NotChecked.size(), 1U);
  EXPECT_THAT(blamed(Result), ElementsAre("virtregrewriter"));
}

TEST_P(SamplingTest, ShowsCalleesFirstAndKeepsFactsAboutThem) {
  constexpr StringRef Calls = R"(
define amdgpu_kernel void @top() {
  call void @middle()
  ret void
}
define void @middle() noinline {
  call void @leaf()
  ret void
}
define void @leaf() noinline {
  call void asm sideeffect "", ""()
  ret void
}
)";
  check(Calls);
  EXPECT_THAT(Rule.Order, ElementsAre("leaf", "middle", "top"));
  std::string Log = llc(Calls, {"-print-after-all"}).Log.str();
  check(Log + Log);
  EXPECT_THAT(Rule.Order, ElementsAre("leaf", "middle", "top"));
}

TEST_P(SamplingTest, LeavesAFaultToTheRuleThatExplainsIt) {
  Specific Other;
  Task.Rules.push_back(&Other);
  Other.IsFaulty = Rule.IsFaulty = isAllocated;
  Outcome Result = check(Copy);
  ASSERT_EQ(Result.Findings.size(), 1U);
  EXPECT_EQ(Result.Findings[0].Rule, "specific");

  Other.IsAboutValues = false;
  EXPECT_EQ(check(Copy).Findings.size(), 2U);
  Other.IsAboutValues = true;
  Other.IsFaulty = has("S_WAITCNT");
  EXPECT_THAT(blamed(check(Copy)), ElementsAre("virtregrewriter", "si-memory-legalizer"));
  Task.WantsBlame = false;
  EXPECT_EQ(check(Copy).Findings.size(), 1U);

  Task.ComparedWith = Task.ScratchDirectory + "/before.mir";
  llvm::cantFail(
      writeTemporary(Task.ComparedWith, llc(Copy, {"-stop-after=finalize-isel"}).Output));
  std::string After = llc(Copy, {"-stop-after=branch-relaxation"}).Output;
  EXPECT_EQ(check(After).Findings.size(), 1U);
  Other.IsAboutValues = false;
  EXPECT_EQ(check(After).Findings.size(), 2U);
}

TEST(Coverage, IsReportedAndFailsNoGate) {
  Input In{.Path = "a.ll", .Checks = {{.Task = {.Rules = {findChecker("mode-leak")}}}}};
  In.Checks[0].Result = {.Compared = {5, 200, 181},
                         .NotCompared = {{"it is rare", "e", "mode-leak"},
                                         {"it is common", "f", "mode-leak"},
                                         {"it is common", "g", "mode-leak"}},
                         .Functions = 8};
  Report Verdict(In);
  EXPECT_EQ(Verdict.exitStatus(), 0);
  std::string Text, Json, Sarif;
  llvm::raw_string_ostream TextOut(Text), JsonOut(Json), SarifOut(Sarif);
  writeTextReport(Verdict, {}, TextOut);
  writeJsonReport(Verdict, JsonOut);
  writeSarifReport(Verdict, SarifOut);
  EXPECT_THAT(Text, HasSubstr("Compared values in 5 of 8 functions, running 90% of the code\n"
                              "  not compared: f and 1 other: it is common\n"
                              "  not compared: e: it is rare\n"));
  EXPECT_THAT(Json, testing::AllOf(HasSubstr("\"instructionsRun\": 181"), HasSubstr("it is rare")));
  EXPECT_THAT(Sarif, HasSubstr("Compared values in 5 of 8"));

  Baseline Undecided =
      applyBaseline({{"a.ll", "mode-leak", "f", "1:1"}, {"a.ll", "mode-leak", "h", "2:1"}}, Verdict,
                    /*ReportMissingFiles=*/false);
  ASSERT_EQ(Undecided.size(), 1U);
  EXPECT_EQ(Undecided[0].Function, "f");
  ASSERT_EQ(Verdict.Notices.size(), 1U);
  EXPECT_THAT(Verdict.Notices[0].Message, HasSubstr("function h"));
}

INSTANTIATE_TEST_SUITE_P(Compilers, SamplingTest, testing::Values("", LLC));

} // namespace
