/// \file
/// What a checker reports, in terms of the model. The driver turns places into lines.
#pragma once

#include "checkers/model/Evidence.h"
#include "checkers/model/Function.h"
#include "checkers/model/Spelling.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// An error is wrong code. A warning is a suspicion that could not be proved, and fails no gate.
enum class Level : uint8_t { Error, Warning };

struct Place {
  InstrId Instr = 0;
  /// An index into the instruction's operands, to underline just that one.
  std::optional<unsigned> OperandIndex;
  /// In the earlier of two snapshots that were compared.
  bool InEarlier = false;

  Place(InstrId Instr, std::optional<unsigned> OperandIndex = std::nullopt)
      : Instr(Instr), OperandIndex(OperandIndex) {}
  static Place earlier(InstrId Instr) {
    Place P(Instr);
    P.InEarlier = true;
    return P;
  }
};

struct Note {
  Place At;
  std::string Text;
};

struct CodeEdit {
  enum class Kind : uint8_t { InsertBefore, InsertAfter, Replace, Remove, MoveAfter };
  Kind Does;
  InstrId At;
  /// For an insertion or a replacement.
  Spelling New;
  /// For `MoveAfter`. Edits that land in one place keep their order.
  InstrId Destination = 0;
};

/// A change to the IR source that steers the compiler around its bug.
struct SourceEdit {
  enum class Kind : uint8_t { BarrierOnOperand, BarrierOnResult, SplitBeforeBranch };
  Kind Does;
  /// The operation, or any instruction of the block. The driver finds its line in the source.
  Place At;
};

/// A proposed fix. The driver verifies it before it applies it.
struct Repair {
  /// An imperative phrase: "move the reload past the restore".
  std::string Description;
  std::vector<CodeEdit> Code;
  std::optional<SourceEdit> Source;
};

/// One sort of a rule's findings, which users name as `RULE/NAME`. Its texts are never freed.
struct FindingKind {
  /// Lower case with dashes. Users write it into their files, so it must not change.
  llvm::StringRef Name;
  /// A phrase for `explain`.
  llvm::StringRef Summary;
  /// For a fault that rests on a fact about the hardware.
  std::optional<Evidence> Ground;

  bool isCautious() const { return Ground && Ground->Strength == Grade::Cautious; }
};

struct Finding {
  Place At;
  /// One line on what is wrong.
  std::string Message;
  Level Severity = Level::Error;
  /// Printed under `At`.
  std::string Label;
  /// What the hardware then does; for a warning, what could not be proved.
  std::string Why;
  std::vector<Note> Notes;
  /// The witness: how control gets to the fault, in the order that it runs.
  std::vector<Note> Path;
  /// llc's name for the pass whose job this is, for when the faulty pass cannot be observed.
  std::string LikelyPass;
  std::optional<Repair> Fix;
  /// A compile reports it only if its last snapshot has it. Earlier ones still serve for blame.
  bool OnlyAtEnd = false;
  /// Its name is empty, or one that `Checker::kinds` lists.
  FindingKind Kind;

  /// Only what is documented stays an error.
  Finding &ofKind(const FindingKind &Which) {
    Kind = Which;
    if (Kind.Ground && Kind.Ground->Strength != Grade::Documented)
      Severity = Level::Warning;
    return *this;
  }
  Finding &note(Place Where, std::string Text) {
    Notes.push_back({Where, std::move(Text)});
    return *this;
  }
  /// For a fault that `LikelyPass` would cure, in code that may not have been through it.
  void doubtStage() {
    Severity = Level::Warning;
    Why += "; but the file does not show whether " + LikelyPass +
           " has run: `--finished` says that it has";
  }
  Finding &step(Place Where, std::string Text) {
    Path.push_back({Where, std::move(Text)});
    return *this;
  }
};

} // namespace amdgpulint
