#include "driver/report/RulePages.h"

#include "checkers/core/Checker.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr std::pair<std::string_view, std::string_view> Pages[] = {
#include "driver/report/RulePages.inc"
};

constexpr StringRef InputKinds[] = {"IR", "MIR", "assembly", "binaries"};

/// The rest of the paragraph that \p Lead is in or, if it ends one, the next.
std::string paragraphAfter(StringRef Markdown, StringRef Lead) {
  std::string Text = Markdown.split(Lead).second.ltrim().split("\n\n").first.str();
  llvm::replace(Text, '\n', ' ');
  return Text;
}

/// Breaks \p Text into indented lines that fit a terminal.
std::string wrapped(StringRef Text) {
  constexpr size_t Width = 76;
  std::string Lines;
  while (!Text.empty()) {
    size_t End = Text.size() <= Width ? Text.size() : Text.rfind(' ', Width + 1);
    Lines += "    " + Text.take_front(End).str() + "\n";
    Text = Text.substr(End).ltrim();
  }
  return Lines;
}

std::string tableRow(StringRef First, llvm::function_ref<StringRef(StringRef Kind)> Cell,
                     char Fill = ' ') {
  size_t Widest = 0;
  for (const Checker *Rule : allCheckers())
    Widest = std::max(Widest, Rule->name().size());
  auto Padded = [&](StringRef Text, size_t Width) {
    return Fill + Text.str() + std::string(Width + 1 - Text.size(), Fill) + "|";
  };
  std::string Row = "|" + Padded(First, Widest);
  for (StringRef Kind : InputKinds)
    Row += Padded(Cell(Kind), std::max<size_t>(Kind.size(), 3));
  return Row + "\n";
}

} // namespace

std::string RulePage::summary() const { return paragraphAfter(Markdown, "\n"); }

std::string RulePage::rationale() const { return paragraphAfter(Markdown, "## Why it matters"); }

bool RulePage::appliesTo(StringRef Kind) const {
  std::string Sentence = paragraphAfter(Markdown, "Applies to:");
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(StringRef(Sentence).split(". ").first, Words, " ,.");
  return llvm::is_contained(Words, Kind);
}

RulePage pageOf(StringRef Rule) {
  for (auto [Name, Markdown] : Pages)
    if (Rule == StringRef(Name))
      return {Markdown};
  return {};
}

std::string rulesOverview() {
  std::string Summaries;
  std::string Table = tableRow("Rule", [](StringRef Kind) { return Kind; }) +
                      tableRow("", [](StringRef) { return ""; }, '-');
  for (const Checker *Rule : allCheckers()) {
    RulePage Page = pageOf(Rule->name());
    Summaries += Rule->name().str() + "\n" + wrapped(Page.summary());
    Table +=
        tableRow(Rule->name(), [&](StringRef Kind) { return Page.appliesTo(Kind) ? "yes" : "-"; });
  }
  return Summaries + "\n" + Table + "\n`amdgpu-lint explain RULE` prints a rule's page.\n";
}

} // namespace amdgpulint
