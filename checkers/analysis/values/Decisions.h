/// \file
/// The outcomes of comparisons. Random numbers are never equal and loops over them never end, so
/// the earlier code chooses each outcome, and notes it by the values that were compared. The later
/// code looks it up. A comparison that a pass could work out for itself is always true to life.
#pragma once

#include "checkers/analysis/values/Program.h"
#include "checkers/analysis/values/Scenario.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::values {

class Decisions {
public:
  struct Operands {
    const Lanes &A, &B, &HighA, &HighB;
  };
  /// What a site has done in this run.
  struct History {
    uint32_t Visits = 0;
    /// The lanes in which it said yes the first time, or would have.
    LaneSet AtFirst = 0;
  };

  Decisions(const Wave &Shape, bool HasUnplaced) : Shape(Shape), HasUnplaced(HasUnplaced) {}

  void reset(const Scenario &Given);

  /// For the earlier code. Lanes outside \p Counted get no choice.
  void choose(const Site &At, uint32_t Number, const Operands &In, LaneSet Counted, Lanes &Out);
  void follow(const Site &At, const Operands &In, LaneSet Counted, Lanes &Out) const;

  /// Whether any comparison of integers got an answer that is not true.
  bool hasLied() const { return HasLied; }
  llvm::ArrayRef<History> histories() const { return Histories; }
  /// The sites, in the order of their first visits.
  llvm::ArrayRef<uint32_t> order() const { return Order; }

private:
  /// A comparison in the form that all its spellings share.
  struct Question {
    /// 0 if it has only one answer.
    uint32_t Key = 0;
    bool IsNegated = false;
    /// Of the comparison itself.
    bool Truth = false;
  };

  Question ask(const Site &At, uint64_t A, uint64_t B) const;
  Question askOfFloats(const Site &At, uint64_t A, uint64_t B) const;
  uint32_t keyOfEquality(uint64_t A, uint64_t B, bool IsWide) const;

  const Wave &Shape;
  /// Some addresses are not the same in the later code, which could not look them up.
  bool HasUnplaced;
  const Scenario *Run = nullptr;
  llvm::DenseMap<uint32_t, bool> Answers;
  std::vector<History> Histories;
  std::vector<uint32_t> Order;
  bool HasLied = false;
};

} // namespace amdgpulint::values
