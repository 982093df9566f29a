/// \file
/// Finds the hazards that stay until something clears them, by forward dataflow, one row at a time.
///
/// Lattice: two sets of registers, the primed and the armed. Meet: union. Transfer, in this order:
/// a tripping instruction disarms what it touches, so that one fault is reported once; a cure
/// empties a set; a rewrite disarms what it writes; a primer adds what it touches to the primed; an
/// arming instruction adds what it touches, if primed, to the armed. A step without a port touches
/// every register.
///
/// Nothing is primed at the entry, and a call disarms: what other functions do is not assumed.
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/hazard/Hazards.h"

#include <bitset>

namespace amdgpulint::hazard {
namespace {

/// Numbered from the start of the row's register file.
using FileCells = std::bitset<256>;

/// Limits only the path that is shown, so that many findings do not take quadratic time.
constexpr unsigned WitnessLimit = 200;

class LatchFlow {
public:
  struct State {
    FileCells Primed, Armed;
  };

  LatchFlow(const ProfiledCode &Code, const Latch &Row)
      : F(Code.F), Profiles(Code.Profiles), Row(Row) {}

  State entry() const { return {Row.Primer.AnyOf ? FileCells() : ~FileCells(), {}}; }

  bool join(State &Into, const State &From) const {
    State Old = Into;
    Into = {Old.Primed | From.Primed, Old.Armed | From.Armed};
    return Into.Primed != Old.Primed || Into.Armed != Old.Armed;
  }

  void step(State &S, const Instruction &I) const {
    Classes Is = classesOf(I);
    if (disarms(Is))
      S.Armed.reset();
    else if (Row.Trip.admits(Is) && S.Armed.any())
      S.Armed &= ~touched(Row.Trip, I);
    if (Is & Row.RewrittenBy && S.Armed.any())
      S.Armed &= ~touched({Row.RewrittenBy, Port::Write}, I);
    if (Is & Row.UnprimedBy)
      S.Primed.reset();
    if (Row.Primer.admits(Is))
      S.Primed |= touched(Row.Primer, I, Row.PrimesPairs);
    if (Row.Arm.admits(Is))
      S.Armed |= S.Primed & touched(Row.Arm, I);
  }

  void report(BlockId B, State S, std::vector<Breach> &Found) const {
    for (const Instruction &I : F.body(B)) {
      if (Row.Trip.admits(classesOf(I)) && S.Armed.any())
        if (FileCells Hit = S.Armed & touched(Row.Trip, I); Hit.any()) {
          Found.push_back(explain(F.idOf(I), Hit));
          // The cure that goes here ends the hazard for all registers.
          S.Armed.reset();
        }
      step(S, I);
    }
  }

private:
  Classes classesOf(const Instruction &I) const { return Profiles[F.idOf(I)].Is; }
  bool disarms(Classes Is) const { return Is & (Row.About.ClearedBy | Opaque); }

  void add(FileCells &Cells, const Step &As, const Instruction &I, const Operand &O,
           bool Pairs) const {
    if (!O.Reg.overlaps(Row.File) || !passes(As.Via, I, O, F.Chip))
      return;
    for (Cell C : accessOf(I, O, F.Chip).cells())
      if (Row.File.contains(C))
        Cells[C - Row.File.First] = Cells[(C - Row.File.First) ^ Pairs] = true;
  }

  FileCells touched(const Step &As, const Instruction &I, bool Pairs = false) const {
    FileCells Cells;
    if (As.Via == Port::None)
      return ~Cells;
    for (const Operand &O : I.Operands)
      add(Cells, As, I, O, Pairs);
    return Cells;
  }

  const Operand *operandIn(const FileCells &Wanted, const Step &As, const Instruction &I) const {
    for (const Operand &O : I.Operands) {
      FileCells Cells;
      add(Cells, As, I, O, false);
      if ((Cells & Wanted).any())
        return &O;
    }
    return nullptr;
  }

  /// From the nearest instruction before \p Last that takes that step on one of \p Cells.
  CodePath pathFrom(const Step &As, const FileCells &Cells, Classes Barriers, InstrId Last) const {
    unsigned Visited = 0;
    bool Pairs = &As == &Row.Primer && Row.PrimesPairs;
    return shortestPathTo(F, Last, [&](const Instruction &I) {
      Classes Is = classesOf(I);
      if (As.admits(Is) && (touched(As, I, Pairs) & Cells).any())
        return Search::Found;
      return Is & Barriers || ++Visited > WitnessLimit ? Search::DeadEnd : Search::Continue;
    });
  }

  Breach explain(InstrId Trip, FileCells Hit) const {
    Breach Result{&Row.About, pathFrom(Row.Arm, Hit, Row.About.ClearedBy | Opaque, Trip)};
    if (Result.Path.empty()) {
      Result.Path = {Trip};
    } else {
      InstrId Arm = Result.Path.front();
      Hit &= touched(Row.Arm, F[Arm]);
      Result.Produced = operandIn(Hit, Row.Arm, F[Arm]);
      if (CodePath Earlier = pathFrom(Row.Primer, Hit, Row.UnprimedBy, Arm); !Earlier.empty())
        Result.Primer = Earlier.front();
    }
    Result.Consumed = operandIn(Hit, Row.Trip, F[Trip]);
    return Result;
  }

  const Function &F;
  llvm::ArrayRef<Profile> Profiles;
  const Latch &Row;
};

} // namespace

void findTrippedLatches(const ProfiledCode &Code, std::vector<Breach> &Found) {
  for (llvm::ArrayRef<Latch> Table : allLatches())
    for (const Latch &Row : Table) {
      bool MayBePrimed = !Row.Primer.AnyOf || Code.has(Row.Primer);
      if (!MayBePrimed || !Code.has(Row.Arm) || !Code.has(Row.Trip) || !Code.asksFor(Row.About))
        continue;
      LatchFlow Rules(Code, Row);
      ForwardFlow<LatchFlow> Solution(Code.F, Rules);
      for (BlockId B : Code.F.Order)
        Rules.report(B, *Solution.atStartOf(B), Found);
    }
}

} // namespace amdgpulint::hazard
