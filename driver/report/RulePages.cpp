#include "driver/report/RulePages.h"

#include "checkers/core/Checker.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr std::pair<std::string_view, std::string_view> Pages[] = {
#include "driver/report/RulePages.inc"
};

/// The rest of the paragraph that \p Lead is in or, if it ends one, the next.
std::string paragraphAfter(StringRef Markdown, StringRef Lead) {
  std::string Text = Markdown.split(Lead).second.ltrim().split("\n\n").first.str();
  llvm::replace(Text, '\n', ' ');
  return Text;
}

/// Breaks \p Text into indented lines that fit a terminal.
std::string indented(StringRef Text) {
  return printableLines(llvm::join(wrapped(Text, 76), "\n"), "    ");
}

} // namespace

std::string RulePage::summary() const { return paragraphAfter(Markdown, "\n"); }

std::string RulePage::rationale() const { return paragraphAfter(Markdown, "## Why it matters"); }

RulePage pageOf(StringRef Rule) {
  for (auto [Name, Markdown] : Pages)
    if (Rule == StringRef(Name))
      return {Markdown};
  return {};
}

std::string explanationOf(StringRef Name) {
  auto [Rule, Wanted] = Name.split('/');
  std::string Kinds;
  for (const FindingKind &Kind : findChecker(Rule)->kinds()) {
    if (!Wanted.empty() && Kind.Name != Wanted)
      continue;
    Kinds += fullName(Rule, Kind.Name) + "\n" + indented(Kind.Summary);
    if (Kind.Ground)
      Kinds += indented((nameOf(Kind.Ground->Strength) + " (" + Kind.Ground->Source + ")").str());
  }
  if (!Wanted.empty())
    return Kinds;
  return pageOf(Rule).Markdown.str() + (Kinds.empty() ? "" : "\n## Kinds\n\n" + Kinds);
}

std::string rulesOverview() {
  size_t Widest = 0;
  for (const Checker *Rule : allCheckers())
    Widest = std::max(Widest, Rule->name().size());
  auto Row = [&](StringRef Name, auto... Cells) {
    return llvm::formatv("| {0} | {1,-3} | {2,-3} | {3,-8} | {4,-8} |\n",
                         Name.str() + std::string(Widest - Name.size(), ' '), Cells...)
        .str();
  };
  std::string Summaries, Dashes = Row("", "", "", "", "");
  llvm::replace(Dashes, ' ', '-');
  std::string Table = Row("Rule", "IR", "MIR", "assembly", "binaries") + Dashes;
  for (const Checker *Rule : allCheckers()) {
    using enum InputForm;
    auto Cell = [&](InputForm Form) { return Form <= Rule->lastInputForm() ? "yes" : "-"; };
    Summaries += Rule->name().str() + "\n" + indented(pageOf(Rule->name()).summary());
    Table += Row(Rule->name(), Cell(Ir), Cell(Mir), Cell(Assembly), Cell(Binary));
  }
  return Summaries + "\n" + Table + "\n`amdgpu-lint explain RULE` prints a rule's page.\n";
}

} // namespace amdgpulint
