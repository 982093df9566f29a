#include "driver/run/Runner.h"
#include "driver/report/Report.h"
#include "driver/support/Printable.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <csignal>
#include <gmock/gmock.h>
#include <unistd.h>

using namespace amdgpulint;
using testing::HasSubstr;

namespace {

std::vector<Input> oneInput() {
  return {{.Path = "-", .HeldBytes = llvm::MemoryBuffer::getMemBuffer("s_endpgm"), .Checks = {{}}}};
}

Outcome outcomeOf(JobRunner Run) {
  std::vector<Input> Inputs = oneInput();
  runChecks(Inputs, Run, {});
  return Inputs[0].Checks[0].Result;
}

std::string reasonFor(void (*Ending)()) {
  return outcomeOf([&](const Job &, const Source &) { return Ending(), Outcome(); })
      .NotChecked.at(0)
      .Reason;
}

TEST(Runner, NamesWhyAChildDied) {
  EXPECT_THAT(reasonFor([] { llvm::report_fatal_error("cannot select"); }),
              HasSubstr("LLVM ERROR: cannot select"));
  EXPECT_THAT(reasonFor([] { std::raise(SIGKILL); }), HasSubstr("killed"));
  EXPECT_THAT(reasonFor([] { throw std::length_error("too long"); }), HasSubstr("too long"));
  EXPECT_THAT(reasonFor([] { _exit(0); }), HasSubstr("stopped with status 0"));
}

TEST(Runner, CarriesAnyBytesBack) {
  const std::string Odd("\xff\0\"", 3);
  Outcome Result = outcomeOf([&](const Job &, const Source &) {
    return Outcome{.Findings = {{.At = {.Address = 1ULL << 40}, .Guilty = {{.Reproduce = {Odd}}}}},
                   .Listings = {{"big", std::string(5 << 20, 'x')}},
                   .RulesApplied = {Odd}};
  });
  EXPECT_EQ(Result.Findings.at(0).At.Address, 1ULL << 40);
  EXPECT_EQ(Result.Findings.at(0).Guilty.value().Reproduce.at(0), Odd);
  EXPECT_FALSE(Result.Findings.at(0).Cure);
  EXPECT_EQ(Result.Listings.at("big").size(), 5U << 20);
  EXPECT_TRUE(Result.RulesApplied.contains(Odd));
}

TEST(Runner, MergesTheSameReportFromAnyNumberOfParts) {
  llvm::SmallString<128> Path;
  int File = -1;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("fat", "a", File, Path));
  llvm::FileRemover Remover(Path);
  llvm::raw_fd_ostream(File, /*shouldClose=*/true) << "!<arch>\n" << std::string(8 << 20, 0);
  auto CheckPart = [](const Job &Task, const Source &) {
    Outcome Result = {.NotChecked = {{"the index is damaged"}}, .Functions = 1};
    for (unsigned Object = Task.Part; Object < 12; Object += Task.Parts)
      Result.Findings.push_back({.CodeObject = "#" + std::to_string(Object)});
    return Result;
  };
  for (unsigned Jobs : {1, 3}) {
    std::vector<Input> Inputs = {{.Path = std::string(Path), .Checks = {{}}}};
    runChecks(Inputs, CheckPart, {Jobs});
    const Outcome &Merged = Inputs[0].Checks[0].Result;
    EXPECT_EQ(Merged.Functions, Jobs);
    EXPECT_EQ(Merged.NotChecked.size(), 1U);
    for (unsigned Object = 0; Object < 12; ++Object)
      EXPECT_EQ(Merged.Findings.at(Object).CodeObject, "#" + std::to_string(Object));
  }
}

TEST(Printable, CountsColumnsAsEachReaderDoes) {
  const char *Line = "\xC3\xA9\xF0\x9F\x98\x80\xFFv0";
  EXPECT_EQ(columnIn(ColumnUnit::Character, Line, 8), 4U);
  EXPECT_EQ(columnIn(ColumnUnit::Utf16, Line, 8), 5U);
  EXPECT_EQ(displayWidth("\xE6\x97\xA5\x1B"), 2U + 4U);
}

TEST(Printable, QuotesForAShell) {
  EXPECT_EQ(shellCommand({"llc", "-mcpu=gfx900", "it's $HOME.ll", "", "a\nb"}),
            R"(llc -mcpu=gfx900 'it'\''s $HOME.ll' '' 'a'$'\x0a''b')");
}

TEST(Sarif, KeepsErrorsWhenGitHubCannotTakeEveryFinding) {
  std::vector<Input> Inputs = oneInput();
  std::vector<LocatedFinding> &Findings = Inputs[0].Checks[0].Result.Findings;
  Findings.resize(25001, {.Rule = "entry-wait-order", .Severity = Level::Warning});
  Findings.push_back({.Rule = "entry-wait-order", .Message = "a{b}[c](1)"});
  std::string Log;
  llvm::raw_string_ostream Out(Log);
  writeSarifReport(Report(Inputs), Out);
  llvm::StringRef Text = Log;
  EXPECT_EQ(Text.count("\"ruleId\""), 25000U);
  EXPECT_TRUE(Text.contains("2 findings did not fit"));
  EXPECT_TRUE(Text.contains(R"(a{{b}}\\[c\\](1))"));
}

} // namespace
