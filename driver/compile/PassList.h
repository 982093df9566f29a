/// \file
/// The passes of one compile, in order, and where the stop points lie among them.
#pragma once

#include "checkers/core/Checker.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// A point in a compile: the number of passes that have run. 0 is the input.
using Position = unsigned;

class PassList {
public:
  /// \p StartsAsMir tells the form of the input. \p IsWhole holds if it runs from IR to the end.
  PassList(bool StartsAsMir, bool IsWhole);

  /// Whether that pass only looks at the code, and so has no place in the list.
  static bool isBystander(llvm::StringRef Name);
  void append(llvm::StringRef Name, bool MakesMir);

  Position end() const { return Names.size(); }
  llvm::ArrayRef<std::string> names() const { return Names; }
  bool isWhole() const { return IsWhole; }
  bool isMir(Position At) const { return FirstMir && At >= *FirstMir; }

  /// The pass that ends at \p At, which is not 0.
  const std::string &passBefore(Position At) const { return Names[At - 1]; }
  /// The same as `-stop-after` takes it, with its instance if it is not the first: `greedy,2`.
  std::string instanceBefore(Position At, unsigned SkippedInstances = 0) const;
  /// The last position up to \p Limit at which a pass of that name has just run.
  std::optional<Position> lastAfter(llvm::StringRef Name, Position Limit) const;

  /// Nothing if none of the passes that mark that stage is in the list.
  std::optional<Position> positionOf(Stage S) const;
  /// The first machine code that is known to be whole: the input if it is MIR, and otherwise what
  /// selection leaves. A log has to say, since it may start anywhere.
  std::optional<Position> firstSelected() const;
  void setFirstSelected(std::optional<Position> At) { SelectedInLog.emplace(At); }
  Progress progressAt(Position At) const;
  /// The late passes that come before the start of a compile which runs to the end.
  Progress skipped() const;
  /// Whether code at \p At depends on what later passes find out about the functions that it calls.
  bool dependsOnFinishedCallees(Position At) const;
  /// The compile fails before its end, so no callee is ever finished.
  void markAsFailing() { Fails = true; }

private:
  std::vector<std::string> Names;
  std::optional<Position> FirstMir;
  std::optional<std::optional<Position>> SelectedInLog;
  bool IsWhole, Fails = false;
};

} // namespace amdgpulint
