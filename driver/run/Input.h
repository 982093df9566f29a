/// \file
/// The files of a run, and the checks made on each.
#pragma once

#include "driver/input/Source.h"
#include "driver/run/Shelf.h"
#include "driver/support/Job.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

struct KnownCauses;

struct Check {
  Job Task;
  /// The `RUN:` line that llc's arguments came from; 0 if none.
  unsigned RunLine = 0;
  /// That line's command, spelled one way. Baselines know the line by it.
  std::string Identity;
  Outcome Result;
  /// Where the result's findings and listings are instead, if it is not null.
  std::shared_ptr<Shelf> Store;
  Shelf::Slot Stored;

  /// Has the findings and the listings. It lasts until another check of the run is asked for its
  /// own.
  const Outcome &details() const { return Store ? Store->at(Stored) : Result; }
  /// \name An empty name stands for all rules, or for all functions.
  /// @{
  /// Whether it asks for all that `RULE` or `RULE/KIND` finds.
  bool looksFor(llvm::StringRef Name) const;
  /// Null unless something kept \p Rule from a verdict.
  const Unchecked *gapOver(llvm::StringRef Rule, llvm::StringRef FunctionName) const;
  bool judges(llvm::StringRef Name, llvm::StringRef FunctionName) const {
    return looksFor(Name) && !gapOver(Name.split('/').first, FunctionName);
  }
  /// @}
};

/// Something that is left out on purpose, which is no failure.
struct Omission {
  /// Of a `RUN:` line; 0 for the whole file.
  unsigned Line = 0;
  std::string Reason;
  /// As `Check::Identity`, if that is known.
  std::string Identity;
};

struct Input {
  /// As the user gave it, or below the directory that the user gave.
  std::string Path;
  bool FoundInDirectory = false;
  /// The contents, if the file must not be read again: it is a pipe, or is about to be edited.
  std::shared_ptr<const llvm::MemoryBuffer> HeldBytes;
  /// If it is a source file, each way in which it is compiled.
  std::vector<CompileCommand> Commands;
  /// Why no check can be made.
  std::string Problem;
  std::vector<Check> Checks;
  std::vector<Omission> Skipped;
  /// The levels that the project gives to each `RULE` or `RULE/KIND`.
  std::map<std::string, Level> Levels;
  /// Its text before the run, if that may hold suppression comments.
  std::optional<Source> Annotated;
  /// What its project file waives; it may be null.
  std::shared_ptr<const KnownCauses> Known;
  /// If it has `RUN:` lines for llc, `Checks` and `Skipped` hold them all.
  bool FollowsRunLines = false;

  llvm::Expected<Source> open() const;
  /// Whether the `RULE` or `RULE/KIND` reached a verdict on every function, in every check.
  bool whollyCheckedBy(llvm::StringRef Name) const;
};

/// Each file once, in the order of \p Paths, with a directory's files sorted in its place.
std::vector<Input> findInputs(llvm::ArrayRef<std::string> Paths);

} // namespace amdgpulint
