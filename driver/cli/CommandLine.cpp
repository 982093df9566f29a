#include "driver/cli/Commands.h"

#include "driver/gate/ProjectFile.h"
#include "driver/reduce/Reduce.h"
#include "driver/report/RulePages.h"
#include "driver/report/Version.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"

#include "llvm/Support/Process.h"

#include <CLI/CLI.hpp>

#include <csignal>

namespace amdgpulint {
namespace {

constexpr const char *Epilogue =
    R"(Arguments after -- go to llc, embedded or not, or to the compiler of a source.

Examples:
  amdgpu-lint kernel.hip --mcpu gfx942 -- -O3 -DTILE=64
  amdgpu-lint -p build
  amdgpu-lint kernel.ll -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942
  amdgpu-lint kernel.s librocrand.so
  amdgpu-lint --llc build/bin/llc --reference-llc base/bin/llc llvm/test/CodeGen/AMDGPU

Exit status:
  0  everything was checked, and no error was found
  1  an error was found
  2  something could not be checked, or the command is wrong)";

/// Lays out `--help` for 100 columns, with the options' values named and nothing else about them.
struct HelpFormatter final : CLI::Formatter {
  std::string make_usage(const CLI::App *App, std::string /*Name*/) const override {
    return "\nUsage: " + usage(*App, "\n       ") + "\n";
  }
  std::string make_option_opts(const CLI::Option *Option) const override {
    return Option->get_option_text().empty() ? "" : " " + Option->get_option_text();
  }
};

/// An option that may be repeated, and takes one word each time.
CLI::Option *addList(CLI::App &App, const std::string &Name, std::vector<std::string> &Into,
                     const std::string &Help) {
  return App.add_option(Name, Into, Help)->allow_extra_args(false);
}

void addWhatToCheck(CLI::App &App, Options &Opts) {
  App.option_defaults()->group("What to check");
  App.add_option("--llc", Opts.Common.Llc, "Compile with this llc instead of the embedded LLVM")
      ->option_text("PROGRAM");
  App.add_option("--mcpu", Opts.Common.Cpu,
                 "The chip, such as gfx942; in a bundle, check only its code")
      ->option_text("CPU");
  addList(App, "--select", Opts.Select, "Run only these rules or RULE/KINDs, separated by commas")
      ->delimiter(',')
      ->option_text("RULES");
  addList(App, "--ignore", Opts.Ignore, "Leave out these rules or RULE/KINDs")
      ->delimiter(',')
      ->option_text("RULES");
  addList(App, "--function", Opts.Common.FunctionFilters,
          "Check only functions whose name, mangled or not, matches")
      ->option_text("GLOB");
  App.add_flag("--strict", Opts.Common.Strict, "Also report harmless breaches of LLVM's own rules");
  App.add_option("--effort", Opts.Common.Effort,
                 "Run each function on N times as many inputs (default: 1)")
      ->check(CLI::Range(1U, MostEffort))
      ->option_text("N");
  App.add_flag("--finished", Opts.Common.Finished, "Take MIR to have been through every pass");
  App.add_flag_callback(
      "--no-run-lines", [&] { Opts.RunLines = false; },
      "Take no llc arguments from a file's RUN: lines");
  App.add_option("--config", Opts.ProjectFile,
                 "The project file (default: the nearest .amdgpu-lint.yaml)")
      ->option_text("FILE");
}

void addBuilding(CLI::App &App, Options &Opts) {
  App.option_defaults()->group("Sources and assembly");
  App.add_option("--cc", Opts.Cc, "Compile sources with this (default: hipcc or clang on PATH)")
      ->option_text("PROGRAM");
  App.add_option("-p", Opts.BuildDirectory, "Compile sources as its compile_commands.json says")
      ->option_text("BUILD");
  App.add_option_function<std::vector<std::string>>(
         "--defsym",
         [&](const std::vector<std::string> &Definitions) {
           for (const std::string &Each : Definitions)
             if (!Opts.Common.Assembler.define(Each))
               throw CLI::ValidationError("--defsym", "'" + Each + "' is not NAME=INTEGER");
         },
         "Define a symbol for assembly, as llvm-mc does")
      ->allow_extra_args(false)
      ->option_text("NAME=INTEGER");
  addList(App, "-I", Opts.Common.Assembler.IncludeDirectories, "Look for included files here")
      ->option_text("DIRECTORY");
}

void addChoice(CLI::App &App, const std::string &Name, std::string &Into,
               const std::vector<std::string> &Choices, const std::string &Help) {
  App.add_option(Name, Into, Help + " (default: " + Into + ")")
      ->check(CLI::IsMember(Choices))
      ->option_text(CLI::detail::join(Choices, "|"));
}

void addReporting(CLI::App &App, Options &Opts) {
  App.option_defaults()->group("The report");
  addChoice(App, "--format", Opts.Format, {"text", "json", "sarif"}, "The form of the report");
  App.add_option("-o,--output", Opts.Output, "Write the report here instead of standard output")
      ->option_text("FILE");
  addChoice(App, "--color", Opts.Color, {"auto", "always", "never"}, "When to colour text");
  App.add_flag("--all", Opts.All, "Show every finding in the text, not one of each cause");
  App.add_flag("--verbose", Opts.Verbose,
               "Show each finding's path, and the code before and after the pass");
  App.option_defaults()->group("Gating");
  addList(App, "--baseline", Opts.Baselines, "Leave out the findings that this file records")
      ->option_text("FILE");
  CLI::Option *Write =
      App.add_option("--write-baseline", Opts.WriteBaseline, "Record all findings as known")
          ->option_text("FILE");
  App.add_flag("--accept-unchecked", Opts.AcceptUnchecked,
               "Also record what cannot be checked, so that it fails no gate")
      ->needs(Write);
  App.add_flag("--fail-on-stale", Opts.FailOnStale,
               "Exit with 1 if a baseline entry or a known cause is stale")
      ->excludes(Write);
  App.add_option("--reference-llc", Opts.ReferenceLlc, "Fail only on what this llc does not have")
      ->excludes(Write)
      ->option_text("PROGRAM");
}

void addFixing(CLI::App &App, Options &Opts) {
  App.option_defaults()->group("Fixing");
  CLI::Option *Fix =
      App.add_flag("--fix", Opts.Fix, "Write verified fixes into IR, MIR and assembly files");
  CLI::Option *Diff =
      App.add_flag("--diff", Opts.Diff, "Print those fixes as a patch instead")->excludes(Fix);
  App.add_option("--emit", Opts.Emit, "Compile one input, and write repaired assembly here")
      ->excludes(Fix, Diff)
      ->option_text("FILE");
  for (const char *Name : {"--fix", "--diff", "--emit"}) {
    // A new baseline waives every finding, which would leave nothing to fix.
    CLI::Option *Fixing = App.get_option(Name)->excludes("--write-baseline");
    for (const char *Command : {"compare", "reduce"})
      App.get_subcommand(Command)->excludes(Fixing);
  }
}

Shard parseShard(llvm::StringRef Text) {
  Shard Parsed;
  auto [Number, Count] = Text.split('/');
  if (Number.getAsInteger(10, Parsed.Number) || Count.getAsInteger(10, Parsed.Count) ||
      Parsed.Number < 1 || Parsed.Number > Parsed.Count)
    throw CLI::ValidationError("--shard", "'" + Text.str() + "' is not K/N with K from 1 to N");
  return Parsed;
}

void addRunning(CLI::App &App, Options &Opts) {
  App.option_defaults()->group("Running");
  App.add_option("-j,--jobs", Opts.Jobs, "Check this many inputs at once (default: one per core)")
      ->check(CLI::Range(0, 4096))
      ->option_text("N");
  App.add_option("--timeout", Opts.TimeoutSeconds,
                 "Give up on an input after this long (default: 600; 0: never)")
      ->check(CLI::Range(0.0, 1e7))
      ->option_text("SECONDS");
  App.add_option_function<std::string>(
         "--shard", [&](const std::string &Text) { Opts.Share = parseShard(Text); },
         "Check every Nth file, starting with the Kth")
      ->option_text("K/N");
}

llvm::Expected<int> print(const std::string &Text) {
  if (llvm::Error Failure = writeOutput("-", Text))
    return Failure;
  return 0;
}

llvm::Expected<int> explain(const std::string &Rule) {
  if (Rule.empty())
    return print(rulesOverview());
  if (llvm::Error Unknown = checkRuleNames(Rule))
    return Unknown;
  return print(explanationOf(Rule));
}

/// What runs once the whole command line has been read.
using Action = std::function<llvm::Expected<int>()>;

CLI::App *addCommand(CLI::App &App, const std::string &Name, const std::string &Help,
                     Action &Chosen, const Action &Does) {
  return App.add_subcommand(Name, Help)->fallthrough()->callback([&Chosen, Does] {
    Chosen = Does;
  });
}

void addCommands(CLI::App &App, Options &Opts, Action &Chosen) {
  App.option_defaults()->group("Options");
  App.require_subcommand(0, 1);
  App.add_option("PATH", Opts.Paths,
                 "A source, IR, MIR, a pass log, assembly, a binary, a directory, or - for stdin");
  Chosen = [&] { return check(Opts); };
  addCommand(App, "check", "Check each PATH (the default)", Chosen, Chosen);

  CLI::App *Compare =
      addCommand(App, "compare", "Check what passes did to a .ll or .mir file", Chosen, Chosen);
  Compare->add_option("BEFORE", Opts.Common.ComparedWith, "The file that they were given")
      ->required();
  Compare
      ->add_option_function<std::string>(
          "AFTER", [&](const std::string &Path) { Opts.Paths.push_back(Path); },
          "The file that they made")
      ->required();

  CLI::App *Reduce = addCommand(App, "reduce", "Shrink IR or MIR for as long as its finding stays",
                                Chosen, [&] { return reduce(Opts); });
  Reduce
      ->add_option_function<std::string>(
          "FILE", [&](const std::string &Path) { Opts.Paths.push_back(Path); },
          "The input; the result goes to -o, or to NAME.reduced.ll")
      ->required();
  Reduce
      ->add_option("--time-limit", Opts.TimeLimitSeconds,
                   "Stop after this long (default: 280; 0: never)")
      ->check(CLI::Range(0.0, 1e7))
      ->option_text("SECONDS");
  addCommand(App, CandidateCommand, "", Chosen,
             [&] {
               return judgeCandidate(Opts,
                                     App.get_subcommand(CandidateCommand)->count(WarningFlag) > 0);
             })
      ->group("")
      ->add_flag(WarningFlag);

  addCommand(App, "explain", "List the rules, or print one's page", Chosen, [&] {
    return explain(Opts.Topic);
  })->add_option("RULE", Opts.Topic, "The rule to explain");
  addCommand(App, "generate", "Print the man page or the completion script", Chosen,
             [&] { return print(Opts.Topic == "man" ? manPage(App) : bashCompletion(App)); })
      ->add_option("WHAT", Opts.Topic, "man or bash")
      ->check(CLI::IsMember({"man", "bash"}))
      ->required();
}

llvm::Expected<int> parseAndRun(std::vector<std::string> Arguments) {
  Options Opts;
  if (auto Dashes = llvm::find(Arguments, "--"); Dashes != Arguments.end()) {
    Opts.Common.LlcArguments.assign(Dashes + 1, Arguments.end());
    Arguments.erase(Dashes, Arguments.end());
  }
  // llvm-mc takes this with one dash.
  for (std::string &Word : Arguments)
    if (llvm::StringRef(Word).split('=').first == "-defsym")
      Word.insert(0, "-");
  CLI::App App(ProgramSummary.str() + ".", ProgramName.str());
  App.formatter(std::make_shared<HelpFormatter>())->footer(Epilogue);
  App.set_help_flag("-h,--help", "Print this help");
  App.set_version_flag("--version", versionLine(), "Print the version, and the embedded LLVM's");
  Action Chosen;
  addCommands(App, Opts, Chosen);
  addWhatToCheck(App, Opts);
  addBuilding(App, Opts);
  addReporting(App, Opts);
  addFixing(App, Opts);
  addRunning(App, Opts);
  // An unset variable in a script must not mean the embedded LLVM, or no baseline.
  for (CLI::Option *Option : App.get_options())
    Option->check([](const std::string &Value) { return Value.empty() ? "it is empty" : ""; });
  try {
    App.parse(std::vector(Arguments.rbegin(), Arguments.rend()));
  } catch (const CLI::CallForHelp &) {
    return print(App.get_formatter()->make_help(&App, App.get_name(), CLI::AppFormatMode::All));
  } catch (const CLI::CallForVersion &) {
    return print(versionLine() + "\n");
  } catch (const CLI::ExtrasError &Wrong) {
    return llvm::createStringError("%s (the compiler's arguments go after --; see --help)",
                                   Wrong.what());
  } catch (const CLI::ParseError &Wrong) {
    return llvm::createStringError("%s (see --help)", Wrong.what());
  }
  return Chosen();
}

} // namespace

int runCommandLine(std::vector<std::string> Arguments) {
  // A closed pipe and a limit on file size are then errors that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::ignore = llvm::sys::Process::FixupStandardFileDescriptors();
  llvm::Expected<int> Status = parseAndRun(std::move(Arguments));
  if (Status)
    return *Status;
  tellUser(ProgramName + ": error: " + printable(llvm::toString(Status.takeError())) + "\n");
  return 2;
}

} // namespace amdgpulint
