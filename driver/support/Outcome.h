/// \file
/// What checking one input came to, as plain data: it crosses from the child process that did the
/// work to the parent that writes the report.
#pragma once

#include "checkers/core/Finding.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace amdgpulint {

/// Part of one line of text.
struct Region {
  /// A path, or a key of `Outcome::Listings`.
  std::string File;
  /// From 1; 0 stands for the whole file.
  unsigned Line = 0;
  /// In bytes from 1, not counting a byte-order mark; `EndColumn` is exclusive. 0 if unknown.
  unsigned Column = 0, EndColumn = 0;
  /// Without its line end. Empty if the file is not at hand.
  std::string LineText;
};

/// One instruction, with a remark on it.
struct Step {
  /// The instruction itself: in the input if that is MIR or assembly, else in a listing.
  Region Code;
  /// What it was compiled from, if debug information tells.
  std::optional<Region> Source;
  /// In a code object.
  std::optional<uint64_t> Address;
  std::string Text;
  /// If `Code` only asks for a macro, a repetition or another file: the lines that lead from there
  /// to the instruction, which is the last, with the macros' arguments put in.
  std::vector<Region> Expansion;

  const std::string &instructionText() const {
    return (Expansion.empty() ? Code : Expansion.back()).LineText;
  }
};

/// Whose fault a finding is.
enum class FaultOrigin : uint8_t {
  Compiler,
  InlineAssembly,
  /// It is hand-written, or was wrong before any pass.
  Input,
  Unknown,
};

struct Blame {
  /// llc's name for it.
  std::string Pass;
  /// The fault was seen to be absent before that pass and present after it.
  bool Observed = false;
  /// The instructions around the fault on either side of the pass; empty if not observed.
  std::string Before, After;
  /// An llc command that shows it, one word an element.
  std::vector<std::string> Reproduce;
};

/// Replaces whole lines of the input. With no line to replace, it inserts before `Line`.
struct LineEdit {
  unsigned Line = 0, ReplacedLines = 0;
  /// Without line ends.
  std::vector<std::string> NewLines;
  /// The line that the one new line is moved from, which another edit removes. 0 if it is new.
  unsigned MovedFrom = 0;
};

struct Fix {
  std::string Description;
  /// Sorted, and empty if the cure cannot be written into this input.
  std::vector<LineEdit> Edits;
  /// `--fix` has verified it and written it.
  bool Applied = false;
  /// Why it cannot be applied, or why `--fix` or `--diff` left it out.
  std::string Refusal;
};

/// `Evidence`, with a text of its own.
struct Citation {
  Grade Strength = Grade::Documented;
  std::string Source;
};

struct LocatedFinding {
  std::string Rule;
  /// Its name under the rule; empty if it has none.
  std::string Kind;
  std::optional<Citation> Ground;
  Level Severity = Level::Error;
  std::string Message, Why;
  /// The symbol, not demangled.
  std::string Function;
  std::string Cpu;
  /// Which one, in a file that holds several.
  std::string CodeObject;
  /// In a file that the user has: the original source if known, else the input.
  Region Primary;
  /// In the input, even where `Primary` is not; for IR, the nearest line that is known.
  Region InInput;
  Step At;
  std::vector<Step> Notes, Path;
  FaultOrigin Origin = FaultOrigin::Unknown;
  /// Only where the origin is the compiler.
  std::optional<Blame> Guilty;
  std::optional<Fix> Cure;
  /// The opcodes involved, without lines, registers or encodings. Fingerprints are made of it.
  std::string Signature;
  /// Of the block or the function in IR, where `InInput` is a guess at one of their statements. A
  /// suppression comment may be on either line.
  unsigned BlockLine = 0;

  void clearCompiler(FaultOrigin Instead) {
    Origin = Instead;
    Guilty.reset();
  }
};

/// Starts advice at the end of a reason. Baselines know a reason by its words up to here.
inline constexpr const char *HintMark = "; hint: ";

struct Unchecked {
  std::string Reason;
  /// Empty for all functions, and for all rules.
  std::string Function, Rule;
  /// The function's chip, if that is known.
  std::string Cpu;
};

/// The functions whose snapshots were compared by running them.
struct Coverage {
  uint64_t Functions = 0;
  /// Their instructions, and how many of those some run reached.
  uint64_t Instructions = 0, Ran = 0;

  void operator+=(const Coverage &More) {
    Functions += More.Functions;
    Instructions += More.Instructions;
    Ran += More.Ran;
  }
};

struct Outcome {
  std::vector<LocatedFinding> Findings;
  std::vector<Unchecked> NotChecked;
  Coverage Compared;
  /// The functions that a rule which samples could not compare. They fail no gate.
  std::vector<Unchecked> NotCompared;
  /// It asks for its registers and its stack in a form that is not read. That fails no gate.
  bool HasUnreadSettings = false;
  /// Text that findings point into and that the user does not have: MIR, disassembly.
  std::map<std::string, std::string> Listings;
  /// As `Job::WantsListings`.
  bool WantsListings = true;
  uint64_t Functions = 0, Instructions = 0;
  /// Kernels whose descriptors a named compiler was not run again to print.
  uint64_t UnseenDescriptors = 0;
  /// The rules that applied to at least one function.
  std::set<std::string> RulesApplied;
  /// Of the functions that were checked.
  std::set<std::string> Cpus;
  /// It is a valid binary with no GPU code, or a source that is compiled for no GPU that was asked
  /// for. `NotChecked` says so too.
  bool IsOffTarget = false;

  /// Takes in the outcome of another part of the same input.
  void add(Outcome Part);
};

} // namespace amdgpulint
