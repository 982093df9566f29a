#include "checkers/analysis/values/Decisions.h"

#include "checkers/analysis/values/StackLayout.h"
#include "checkers/model/semantics/Arithmetic.h"

namespace amdgpulint::values {
namespace {

using namespace relation;

/// Never 0, nor one of the two that a `DenseMap` keeps for itself.
uint32_t keyOf(uint64_t A, uint64_t B, uint64_t Kind) {
  uint64_t Mixed = (A + Kind) * 0x9e3779b97f4a7c15;
  Mixed = ((Mixed ^ Mixed >> 29) + B) * 0xbf58476d1ce4e5b9;
  return ((Mixed ^ Mixed >> 32) * 0x94d049bb133111eb >> 33) | 1;
}

uint64_t allOnes(bool IsWide) { return IsWide ? ~uint64_t{0} : ~0U; }

/// For two numbers in an order. A test of one bit is always true to life.
uint32_t keyOfGap(uint64_t Gap, uint64_t Sign, bool IsWide) {
  return !(Gap & (Gap - 1)) || !((Gap - 1) & (Gap - 2)) ? 0 : keyOf(Gap, Sign, 2 + IsWide);
}

uint8_t mirrored(uint8_t Relations) {
  return (Relations & ~(Less | Greater)) | (Relations & Less ? Greater : 0) |
         (Relations & Greater ? Less : 0);
}

std::pair<uint64_t, uint64_t> operandsOf(const Decisions::Operands &In, unsigned Lane) {
  return {uint64_t{In.HighA[Lane]} << 32 | In.A[Lane], uint64_t{In.HighB[Lane]} << 32 | In.B[Lane]};
}

/// A lane that does not count gets no. One with its neighbour's operands gets the same answer.
template <typename Answerer>
void answerEachLane(const Decisions::Operands &In, LaneSet Counted, Lanes &Out, Answerer Answer) {
  for (unsigned Lane : llvm::seq(LaneCount)) {
    auto [A, B] = operandsOf(In, Lane);
    if (!(Counted >> Lane & 1))
      Out[Lane] = 0;
    else if (Lane && Counted >> (Lane - 1) & 1 && operandsOf(In, Lane - 1) == std::pair(A, B))
      Out[Lane] = Out[Lane - 1];
    else
      Out[Lane] = Answer(Lane, A, B);
  }
}

} // namespace

void Decisions::reset(const Scenario &Given) {
  Run = &Given;
  Answers.clear();
  Histories.assign(Given.Answers.size(), {});
  Order.clear();
  HasLied = false;
}

Decisions::Question Decisions::askOfFloats(const Site &At, uint64_t A, uint64_t B) const {
  uint8_t Relations = At.HoldsFor;
  bool IsNegated = Relations & Unordered;
  if (Relations != InClass) {
    Relations = (A > B ? mirrored(Relations) : Relations) ^ (IsNegated ? 15 : 0);
    if (A >= B)
      std::swap(A, B);
    if (A == B)
      Relations &= Equal;
  }
  if (!Relations)
    return {.Truth = IsNegated};
  uint32_t Key = keyOf(A, B, uint64_t{At.Seed} << 8 | Relations);
  return {Key, IsNegated, static_cast<bool>(scramble(Key + Run->Seed) & 1) != IsNegated};
}

/// Passes trade some of these for tests of bits and masks.
uint32_t Decisions::keyOfEquality(uint64_t A, uint64_t B, bool IsWide) const {
  auto IsSimple = [&](uint64_t X) { return !(X & (X - 1)) || X == allOnes(IsWide); };
  bool TestsMask = (!A || !B) && IsWide == (Shape.Size == 64) && Shape.isEven(A | B);
  if (A == B || TestsMask || (IsSimple(A) && IsSimple(B)))
    return 0;
  // Without signs, x < 1 and 0 < x are tests for 0.
  return A && B ? keyOf(std::min(A, B), std::max(A, B), IsWide) : keyOfGap(A | B, 0, IsWide);
}

Decisions::Question Decisions::ask(const Site &At, uint64_t A, uint64_t B) const {
  if (At.IsFloat)
    return askOfFloats(At, A, B);
  uint64_t All = allOnes(At.IsWide), Sign = At.Seed ? All / 2 + 1 : 0;
  uint8_t Relations = At.HoldsFor;
  bool Truth = Relations & (A == B ? Equal : (A ^ Sign) < (B ^ Sign) ? Less : Greater);
  if (Relations == 0 || Relations == (Less | Equal | Greater))
    return {.Truth = Truth};
  if (Relations == Equal || Relations == (Less | Greater))
    return {keyOfEquality(A, B, At.IsWide), !Truth, Truth};
  // From here on it is whether A is below B, or the opposite.
  bool IsNegated = Relations & Equal;
  if (IsNegated ? Relations & Less : Relations & Greater)
    std::swap(A, B);
  // x < 10 is the opposite of 9 < x, and the gap from the lesser to the greater is the same in
  // both.
  bool IsBelow = Truth != IsNegated;
  return {keyOfGap((IsBelow ? B - A : A - B + 1) & All, Sign, At.IsWide), !Truth, Truth};
}

void Decisions::choose(const Site &At, uint32_t Number, const Operands &In, LaneSet Counted,
                       Lanes &Out) {
  History &Past = Histories[Number];
  uint32_t Luck = hashOf(Number, Past.Visits, 0, Run->Seed);
  constexpr uint32_t HonestRounds = 4;
  bool IsFree = !At.IsConstant && (!Run->IsHonest || Past.Visits >= HonestRounds);
  // Later rounds of a loop go either way, so that it ends soon.
  LaneSet Wanted = !Past.Visits ? Run->Answers[Number]
                   : Luck & 1   ? Luck >> 8
                   : Luck & 2   ? AllLanes
                                : 0;
  LaneSet Said = Wanted & ~Counted;
  answerEachLane(In, Counted, Out, [&](unsigned Lane, uint64_t A, uint64_t B) {
    Question Q = ask(At, A, B);
    bool Answer = Q.Truth;
    if (Q.Key && !(HasUnplaced && (StackLayout::isUnplaced(A) || StackLayout::isUnplaced(B)))) {
      if (IsFree)
        Answer = Wanted >> Lane & 1;
      Answer = Answers.try_emplace(Q.Key, Answer != Q.IsNegated).first->second != Q.IsNegated;
      HasLied |= Answer != Q.Truth && !At.IsFloat;
    }
    return Answer;
  });
  if (!Counted || Past.Visits++)
    return;
  for (unsigned Lane : llvm::seq(LaneCount))
    Said |= Out[Lane] << Lane;
  Past.AtFirst = At.IsScalar ? -Out[0] : Said;
  Order.push_back(Number);
}

void Decisions::follow(const Site &At, const Operands &In, LaneSet Counted, Lanes &Out) const {
  answerEachLane(In, Counted, Out, [&](unsigned /*Lane*/, uint64_t A, uint64_t B) {
    Question Q = ask(At, A, B);
    auto Found = Q.Key ? Answers.find(Q.Key) : Answers.end();
    return Found == Answers.end() ? Q.Truth : Found->second != Q.IsNegated;
  });
}

} // namespace amdgpulint::values
