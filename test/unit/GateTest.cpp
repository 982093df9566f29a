#include "driver/gate/Baseline.h"
#include "driver/gate/ProjectFile.h"
#include "driver/gate/RunLines.h"
#include "driver/gate/Suppressions.h"
#include "driver/support/Sed.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

using namespace amdgpulint;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

/// Each llc command's arguments, or why it is skipped.
std::vector<std::string> runsOf(llvm::StringRef Text, bool HasAssertions = true) {
  std::vector<std::string> Runs;
  for (const LlcRun &Run : parseRunLines(Text, [&] { return HasAssertions; }).Runs)
    Runs.push_back(Run.SkippedBecause.empty() ? llvm::join(Run.Arguments.words(), " ")
                                              : "skipped: " + Run.SkippedBecause);
  return Runs;
}

TEST(RunLines, TakeArgumentsHoweverTheyAreSpelled) {
  for (const char *Text : {
           "; RUN: llc -mcpu=gfx900 -O0 < %s | FileCheck %s",
           "# RUN: llc --mcpu gfx900 -O0 %s -o - 2>&1|FileCheck %s",
           ";RUN: llc -mcpu=\"gfx900\" -O0 -o %t.s <%s 2> %t.err && diff %t.s %t.err",
           "; RUN: llc -mcpu=gfx900 \\\n; comment\n; RUN: -O0 -verify-machineinstrs %s",
           "; RUN: env X=1 /opt/bin/llc-14 -mcpu=gfx900 -O0 -filetype obj %s &>%t",
           "; RUN: llvm-as < %s | llc -mcpu=gfx900 -debug-only=isel -O0",
           "; RUN: rm -f %t; (llc -mcpu=gfx900 -print-after greedy -O0 %s)",
           ("; DEFINE: %{cpu} = gfx803\n; DEFINE: %{llc} = llc -mcpu=%{cpu}\n"
            "; REDEFINE: %{cpu} = gfx900\n; RUN: %{llc} -O0 %s"),
           "; REQUIRES: asserts\n; XFAIL: expensive_checks\n; RUN: llc -mcpu=gfx900 -O0 -stats %s",
           "; RUN: llc -mcpu=gfx900 -O0 %s\n; RUN: llc -mcpu=gfx900 -O0 < %s",
           "; RUN: llc -mcpu=gfx900 -O0 %s\n; END.\n; RUN: llc %s",
       })
    EXPECT_THAT(runsOf(Text), ElementsAre("-mcpu=gfx900 -O0")) << Text;
}

TEST(RunLines, SayWhyALineIsSkipped) {
  for (auto [Text, Why] : std::initializer_list<std::pair<const char *, const char *>>{
           {"; RUN: not --crash llc < %s", "expects llc to fail"},
           {"; RUN: llc %s\n; XFAIL: *", "expected to fail"},
           {"; UNSUPPORTED: true\n; RUN: llc %s", "switched off"},
           {"; RUN: llc -mtriple=amdgcn -march=r600 %s", "another target, r600"},
           {"; RUN: llc %s\ntarget triple = \"x86_64--\"", "another target, x86_64--"},
           {"; RUN: opt -O2 %s | llc", "what opt writes"},
           {"; RUN: cat %s || llc", "does not read this file"},
           {"; RUN: llc %t/part.ll", "does not read this file"},
           {"; RUN: llc -enable-new-pm -print-pipeline-passes %s", "only lists"},
           {"; RUN: sed /a/d %s | llc", "what sed writes"},
           {"; RUN: sed s/a/b/w%t %s | llc", "what sed writes"},
           {"; RUN: sed s/a/b/e %s | llc", "what sed writes"},
           {"; RUN: sed s/a/%t/ %s | llc", "what sed writes"},
           {"; RUN: sed s/a/b/ %s | opt | llc", "what opt writes"},
           {"; RUN: cat %s %S/more.ll | llc", "what cat writes"},
           {"; RUN: sed s/a/b/ %s > %t; echo x >> %t; llc %t", "does not read this file"},
           {"; RUN: sed s/a/b/ %s > %t; sed -i /a/d %t; llc %t", "does not read this file"},
           {"; RUN: cat %s > %t; opt %t -o %t; llc %t", "what opt writes"},
           {"; RUN: llc -load evil.so %s", "other code"},
           {"; RUN: llc --load-pass-plugin=evil.so %s", "other code"},
           {"; RUN: llc -exec-on-ir-change=evil %s", "other code"},
           {"; RUN: llc -O0 @more %s", "another file"},
           {"; RUN: llc -mcpu=$CPU %s", "only lit or a shell"},
           {"; RUN: %if asserts %{ llc %s %}", "only lit"},
       })
    EXPECT_THAT(runsOf(Text), ElementsAre(HasSubstr(Why))) << Text;
}

TEST(RunLines, AskWhetherLlcHasAssertions) {
  for (const auto &[Condition, RunsWith, RunsWithout] :
       std::initializer_list<std::tuple<std::string, bool, bool>>{
           {"REQUIRES: asserts", true, false},
           {"REQUIRES: amdgpu-registered-target, asserts", true, false},
           {"REQUIRES: shell && asserts", true, false},
           {"REQUIRES: shell || asserts", true, true},
           {"REQUIRES: !asserts", false, true},
           {"UNSUPPORTED: asserts", false, true},
           {"UNSUPPORTED: asserts && system-windows", true, true},
           {"XFAIL: !asserts", true, false}})
    for (bool Has : {true, false})
      EXPECT_EQ(runsOf("; RUN: llc -O0 %s\n; " + Condition, Has).front() == "-O0",
                Has ? RunsWith : RunsWithout)
          << Condition;
}

std::vector<std::string> identitiesOf(const std::string &Commands) {
  std::vector<std::string> Identities;
  for (const LlcRun &Run : parseRunLines("; RUN: " + Commands, [] { return true; }).Runs)
    Identities.push_back(Run.SkippedBecause + Run.Identity);
  return Identities;
}

TEST(RunLines, FollowTheTextThroughSed) {
  for (const char *Commands :
       {"sed 's/A/1/g' %s | llc", "sed s/A/1/g < %s | llvm-as | llc -",
        "cat %s | sed s/A/1/g | llc", "sed s/A/1/g %s > %t.ll && llc %t.ll -o %t.s"})
    EXPECT_THAT(identitiesOf(Commands), ElementsAre("sed s/A/1/g | llc")) << Commands;
  EXPECT_EQ(identitiesOf(R"(sed "s/\(A\)/\1\"/" %s | llc)"),
            identitiesOf(R"(sed 's/\(A\)/\1"/' %s | llc)"));
  EXPECT_EQ(identitiesOf("sed s/A/1/ %s | llc; sed s/A/2/ %s | llc").size(), 2U);
}

TEST(RunLines, HaveOneIdentityForOneCompile) {
  auto Of = [](const std::string &Arguments) { return identitiesOf("llc %s " + Arguments).at(0); };
  std::string Plain = "llc -mattr=+a,-b -mcpu=gfx803";
  for (const char *Same : {"-mtriple=amdgcn -mcpu=gfx803 -mattr=+a,-b",
                           "-mattr=-b -mcpu=fiji -mattr=-a,+a -march=amdgcn",
                           "-O2 -global-isel=false --mcpu polaris10 -mattr=+a,-b,+wavefrontsize64",
                           "-mtriple=amdgcn-- -O=2 -fast-isel=0 -mcpu=fiji -mattr=+a,-b"})
    EXPECT_EQ(Of(Same), Plain);
  for (const char *More : {"-O0", "-global-isel", "-mtriple=amdgcn--amdhsa", "-mattr=-a"})
    EXPECT_NE(Of(Plain.substr(4) + " " + More), Plain) << More;
  EXPECT_EQ(Of("-global-isel"), Of("-global-isel=true"));
  EXPECT_NE(Of("-run-pass=a,b"), Of("-run-pass=b -run-pass=a"));
  EXPECT_NE(Of("-mcpu=gfx1030"), Of("-mcpu=gfx1030 -mattr=+wavefrontsize64"));
}

TEST(Sed, SubstitutesAsSedDoes) {
  for (auto [Arguments, Text, Result] :
       std::initializer_list<std::tuple<std::vector<std::string>, const char *, const char *>>{
           {{"s/a/b/"}, "aa\na", "ba\nb"},
           {{"s/a/b/g"}, "aa\n\n", "bb\n\n"},
           {{"s/^a//g"}, "aab", "ab"},
           {{"s/b*/-/g"}, "abc", "-a-c-"},
           {{R"(s|\(a*\)+|[\1&\&\|]|)"}, "aa+", "[aaaa+&|]"},
           {{"-E", "s/(a|b)+/\\1/I"}, "xAB", "xB"},
           {{"-e", "s/a/b/; s/b/c/", "-e", "s/c/d/"}, "a", "d"}})
    EXPECT_EQ(llvm::cantFail(applySed(Arguments, Text)), Result) << Arguments.back();
  for (const char *Script : {"p", "s/a/b", "s//b/", "s/a/b/2", "s/a/\\n/", "s/\\w/b/", "s/[/b/",
                             R"(s/\(\(a\{99\}\)\{99\}\)\{99\}//)",
                             "s/.*/&&&&&&&&/;s/.*/&&&&&&&&/;s/.*/&&&&&&&&/;s/.*/&&&&&&&&/"})
    EXPECT_TRUE(llvm::errorToBool(applySed({Script}, std::string(99, 'a')).takeError())) << Script;
}

TEST(RunLines, IgnoreWhatOnlyLooksLikeLlc) {
  for (const char *Text : {"; RUN: echo llc %s", "; RUN: llcx %s", "; RUN: FileCheck '| llc' %s",
                           "; FIXME-RUN: llc %s", "; DEFINE: %{a} = %{a}%{a}\n; RUN: %{a}"})
    EXPECT_THAT(runsOf(Text), IsEmpty()) << Text;
}

bool waives(llvm::StringRef Text, InputKind Kind, const char *Function, unsigned Line) {
  return Suppressions(Text, Kind)
      .waive({.Rule = "r", .Function = Function, .InInput = {.Line = Line}});
}

TEST(Suppressions, CoverOneFunctionOfIr) {
  const char *Text = "define void @a() {\n  ret void\n}\n"
                     "; amdgpu-lint: ignore-function(r)\n"
                     "define void @\"b c\"() {\n  ret void\n}\n"
                     "define void @d() {\n  ret void\n  ; amdgpu-lint: ignore-function(r)\n}\n"
                     "define void @e() {\n  ret void\n}\n";
  EXPECT_FALSE(waives(Text, InputKind::Ir, "a", 2));
  EXPECT_TRUE(waives(Text, InputKind::Ir, "b c", 0));
  EXPECT_TRUE(waives(Text, InputKind::Ir, "d", 8));
  EXPECT_FALSE(waives(Text, InputKind::Ir, "e", 13));
}

TEST(Suppressions, CoverOneFunctionOfAssemblyPastItsLabels) {
  const char *Text = "a:\n s_nop 0\n; amdgpu-lint: ignore-function(r)\n.globl b\nb:\nloop:\n"
                     " s_nop 0\nc:\n s_nop 0\n";
  EXPECT_FALSE(waives(Text, InputKind::Assembly, "a", 2));
  EXPECT_TRUE(waives(Text, InputKind::Assembly, "b", 7));
  EXPECT_FALSE(waives(Text, InputKind::Assembly, "c", 9));
}

TEST(Suppressions, NeedTheRuleAndACommentOfTheirOwn) {
  EXPECT_TRUE(waives("s_nop 0 ; amdgpu-lint: ignore(r)", InputKind::Assembly, "a", 1));
  EXPECT_FALSE(waives("s_nop 0 ; amdgpu-lint: ignore(q)", InputKind::Assembly, "a", 1));
  EXPECT_FALSE(waives("s_nop 0 ; amdgpu-lint: ignore()", InputKind::Assembly, "a", 1));
  EXPECT_FALSE(waives("s_nop 0 ; write amdgpu-lint: ignore(r)", InputKind::Assembly, "a", 1));
}

TEST(GateFiles, RefuseDeepNesting) {
  std::string Deep(1 << 20, '[');
  EXPECT_TRUE(llvm::errorToBool(parseProjectFile(Deep).takeError()));
  EXPECT_TRUE(llvm::errorToBool(parseProjectFile("paths: " + Deep.substr(0, 9999)).takeError()));
  std::string Closed = "{\"version\": " + Deep + std::string(Deep.size(), ']') + "}";
  EXPECT_TRUE(llvm::errorToBool(parseBaseline(Closed).takeError()));
}

} // namespace
