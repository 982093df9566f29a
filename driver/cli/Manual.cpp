#include "driver/cli/Commands.h"

#include "checkers/core/Checker.h"
#include "driver/report/RulePages.h"
#include "driver/report/Version.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

using llvm::StringRef;

namespace amdgpulint {
namespace {

std::vector<const CLI::App *> commandsOf(const CLI::App &App) {
  return App.get_subcommands([](const CLI::App *Command) { return !Command->get_group().empty(); });
}

std::vector<std::string> spellingsOf(const CLI::Option &Option) {
  std::vector<std::string> Spellings;
  for (const std::string &Name : Option.get_snames())
    Spellings.push_back("-" + Name);
  for (const std::string &Name : Option.get_lnames())
    Spellings.push_back("--" + Name);
  return Spellings;
}

/// Lines of running text for roff.
std::string roff(StringRef Text) {
  std::string Escaped = "\\&";
  for (char C : Text)
    Escaped += C == '-' ? "\\-" : C == '\\' ? "\\e" : C == '\n' ? "\n\\&" : std::string(1, C);
  return Escaped + "\n";
}

std::string manEntry(StringRef Term, StringRef Value, StringRef Meaning) {
  return ".TP\n\\fB" + StringRef(roff(Term)).rtrim().str() + "\\fR\\fI" +
         StringRef(roff(Value.empty() ? "" : " " + Value.str())).rtrim().str() + "\\fR\n" +
         roff(Meaning);
}

std::string manEntry(const CLI::Option &Option) {
  return manEntry(Option.nonpositional() ? llvm::join(spellingsOf(Option), ", ")
                                         : Option.get_name(),
                  Option.get_option_text(), Option.get_description());
}

/// The words that an option's value can be, or nothing if it is a file or free text.
std::string choicesOf(const CLI::Option &Option) {
  std::string Value = Option.get_option_text();
  if (Value == "RULES")
    return "$rules";
  if (!StringRef(Value).contains('|'))
    return "";
  llvm::replace(Value, '|', ' ');
  return Value;
}

} // namespace

std::string usage(const CLI::App &App, const std::string &Separator) {
  std::string Text = App.get_name() + " [check] PATH... [OPTIONS] [-- COMPILER-ARGUMENTS...]";
  std::vector<const CLI::App *> Commands = commandsOf(App);
  for (const CLI::App *Command : llvm::drop_begin(Commands)) {
    Text += Separator + App.get_name() + " " + Command->get_name();
    for (const CLI::Option *Option : Command->get_options())
      if (!Option->nonpositional())
        Text += Option->get_required() ? " " + Option->get_name() : " [" + Option->get_name() + "]";
  }
  return Text;
}

std::string manPage(const CLI::App &App) {
  std::string Page = ".TH AMDGPU\\-LINT 1 \"\" \"" + versionLine() + "\"\n.SH NAME\n" +
                     "amdgpu\\-lint \\- " + ProgramSummary.str() + "\n.SH SYNOPSIS\n.nf\n" +
                     roff(usage(App, "\n")) + ".fi\n.SH COMMANDS\n";
  for (const CLI::App *Command : commandsOf(App)) {
    Page += manEntry(Command->get_name(), "", Command->get_description()) + ".RS\n";
    for (const CLI::Option *Option : Command->get_options())
      Page += Option == Command->get_help_ptr() ? "" : manEntry(*Option);
    Page += ".RE\n";
  }
  Page += ".SH OPTIONS\n";
  for (const std::string &Group : App.get_groups()) {
    Page += Group == "Options" ? "" : ".SS " + Group + "\n";
    for (const CLI::Option *Option : App.get_options())
      Page += Option->get_group() == Group ? manEntry(*Option) : "";
  }
  Page += ".SH RULES\n";
  for (const Checker *Rule : allCheckers())
    Page += manEntry(Rule->name(), "", pageOf(Rule->name()).summary());
  return Page + ".SH NOTES\n.nf\n" + roff(App.get_footer()) + ".fi\n";
}

std::string bashCompletion(const CLI::App &App) {
  std::vector<std::string> Commands;
  std::vector<const CLI::Option *> Options = App.get_options();
  for (const CLI::App *Command : commandsOf(App)) {
    Commands.push_back(Command->get_name());
    llvm::append_range(Options, Command->get_options());
  }
  std::set<std::string> Spellings;
  std::string Cases;
  for (const CLI::Option *Option : Options) {
    std::vector<std::string> Own = spellingsOf(*Option);
    Spellings.insert(Own.begin(), Own.end());
    if (!Own.empty() && !Option->get_option_text().empty())
      Cases += "    " + llvm::join(Own, "|") + ") words=\"" + choicesOf(*Option) + "\" ;;\n";
  }
  return llvm::formatv(R"sh(# shellcheck shell=bash
_amdgpu_lint() {{
  local word=$2 previous=$3 words='' listed='' rules='{0}'
  [[ " ${{COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}
  case $previous in
{1}    explain) words=$rules ;;
    *) if [[ $word == -* ]]; then words='{2}'
       elif ((COMP_CWORD == 1)); then words='{3}'; fi ;;
  esac
  [[ $word == *,* ]] && listed=${{word%,*},
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${{word##*,}")
  # Files may stand where a command may.
  if ((COMP_CWORD == 1)); then mapfile -t -O "${{#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word"); fi
}
complete -o default -o filenames -F _amdgpu_lint {4}
)sh",
                       llvm::join(allFullNames(), " "), Cases, llvm::join(Spellings, " "),
                       llvm::join(Commands, " "), App.get_name());
}

} // namespace amdgpulint
