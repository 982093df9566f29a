#include "checkers/analysis/HelperLanes.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Moves.h"
#include "checkers/analysis/Witness.h"

namespace amdgpulint {
namespace {

using Lanes = HelperLanes::Lanes;
using enum HelperLanes::Lanes;

bool hasOnlyLive(Lanes L) { return L == Live || L == Launched || L == Outdated; }

Lanes intersect(Lanes A, Lanes B) {
  if (A == None || B == None)
    return None;
  if (hasOnlyLive(A) || hasOnlyLive(B))
    return A == Chosen || B == Chosen ? Unknown : Live;
  if (A == Unknown || B == Unknown)
    return Unknown;
  return A == WithHelpers || B == WithHelpers ? WithHelpers : A == B ? A : Arbitrary;
}

Lanes unite(Lanes A, Lanes B) {
  if (A == None || B == None)
    return A == None ? B : A;
  if (hasOnlyLive(A) && hasOnlyLive(B))
    return Live;
  if (A == Chosen || B == Chosen)
    return Chosen;
  if (A == WithHelpers || B == WithHelpers)
    return WithHelpers;
  return A == Unknown || B == Unknown ? Unknown : Arbitrary;
}

/// \p L with some lanes taken out.
Lanes narrow(Lanes L) { return intersect(L, Arbitrary); }

/// Each quad that has a lane of \p L.
Lanes widen(Lanes L) { return L == None || L == Chosen || L == Unknown ? L : WithHelpers; }

Lanes meet(Lanes A, Lanes B) {
  if (A == B || A == None || B == None)
    return A == None ? B : A;
  return hasOnlyLive(A) && hasOnlyLive(B) ? Live : Unknown;
}

Lanes combine(uint8_t Truth, Lanes A, Lanes B) {
  switch (Truth) {
  case truth::And:
    return intersect(A, B);
  case truth::AndNotA:
    return narrow(B);
  case truth::AndNotB:
    return narrow(A);
  case truth::Or:
    return unite(A, B);
  case truth::Xor:
    return A == Chosen || B == Chosen ? Arbitrary : unite(A, B);
  default:
    return A == Unknown || B == Unknown ? Unknown : Arbitrary;
  }
}

Lanes ofConstant(int64_t Value) {
  auto Bits = static_cast<uint64_t>(Value);
  return !Bits ? None : (Bits & 0x1111111111111111) * 15 == Bits ? Chosen : Arbitrary;
}

class Problem {
public:
  /// A place that is not in it holds `Arbitrary`.
  using State = std::map<Home, Lanes>;

  explicit Problem(Context &Ctx) : Ctx(Ctx), F(Ctx.function()) {}

  /// The caller of a function may be in any mode.
  State entry() const {
    return {{Home{cell::Exec}, F.CalledAs == Convention::Callable ? Unknown : Launched}};
  }

  static Lanes at(const State &S, Home Where) {
    auto Found = S.find(Where);
    return Found == S.end() ? Arbitrary : Found->second;
  }
  static Lanes of(const State &S, const Operand &O) {
    return O.isImmediate() ? ofConstant(O.Value) : O.IsUndef ? None : at(S, {O.Reg.First});
  }

  bool follow(State &S, BlockId From, BlockId To) const {
    if (F.Blocks[From].Successors.size() > 1 && successorIfExecEmpty(F, F.Blocks[From]) == To)
      S[{cell::Exec}] = None;
    return true;
  }

  bool join(State &Into, const State &From) const {
    State Met = Into;
    Met.insert(From.begin(), From.end());
    for (auto &[Where, Held] : Met)
      Held = meet(at(Into, Where), at(From, Where));
    return std::exchange(Into, Met) != Met;
  }

  void step(State &S, const Instruction &I) const {
    Writes Results;
    for (const Move &M : movesOf(Ctx, I))
      addMove(S, I, M, Results);
    if (Results.empty())
      addComputed(S, I, Results);
    // Where the source itself branches on the live mask, the helper lanes keep what it means them
    // to.
    if (I.Op->Truth == truth::And && !hasOnlyLive(at(S, {cell::Exec})) && !leavesWholeQuadMode(I))
      for (auto &[Where, Held] : Results)
        Held = Held == Live && (Where.Where == cell::Exec || I.is(Role::Bitwise)) ? Unknown : Held;
    if (Lanes Exec = at(S, {cell::Exec});
        I.is(Role::WholeQuad) && I.writes(cell::Exec) && (Exec == Chosen || Exec == Arbitrary))
      for (Lanes &Held : llvm::make_second_range(S))
        Held = Held == Launched ? Outdated : Held;
    if (!I.is(Role::WriteLane))
      for (const Operand &O : I.writes())
        for (Cell C : accessOf(I, O, F.Chip, Touch::Indirect).cells())
          S.erase(S.lower_bound({C, 0}), S.upper_bound({C}));
    for (auto [Where, Held] : Results)
      if (Held == Arbitrary)
        S.erase(Where);
      else
        S[Where] = Held;
  }

private:
  using Writes = llvm::SmallVector<std::pair<Home, Lanes>, 4>;

  /// Whether the intersection \p I is not that of a branch, whose lanes come back by a union.
  bool leavesWholeQuadMode(const Instruction &I) const {
    if (!I.is(Role::SaveExec) || I.results().empty())
      return I.writes(cell::Exec);
    Cell Saved = I.results().front().Reg.First;
    return !leadsTo(F, F.idOf(I), [&](const Instruction &Later) {
      if (Later.reads(Saved) && !Later.is(Unit::Meta))
        return Later.is(Role::Copy) && Later.writes(cell::Exec) ? Search::DeadEnd : Search::Found;
      return Later.writes(Saved) ? Search::DeadEnd : Search::Continue;
    });
  }

  static void addMove(const State &S, const Instruction &I, const Move &M, Writes &Into) {
    if (M.Is != Move::Kind::Copy) {
      const Operand *Whole = I.find(Operand::Kind::Immediate);
      if (M.To.Where < cell::Vgpr || Register{M.To.Where}.isVirtual())
        Into.emplace_back(M.To, Whole ? ofConstant(Whole->Value) : None);
      return;
    }
    // A mask that comes back from a place that we have lost sight of may be the live one.
    bool IsReloaded = M.From.Lane != Home::AllLanes || M.From.Where >= cell::Stack;
    Into.emplace_back(M.To, IsReloaded && M.To.Where < cell::Vgpr && !S.contains(M.From)
                                ? Unknown
                                : at(S, M.From));
    // A whole VGPR takes the masks in its lanes along.
    if (M.From.Lane == Home::AllLanes)
      for (auto [Where, Held] :
           llvm::make_range(S.lower_bound({M.From.Where, 0}), S.lower_bound(M.From)))
        Into.emplace_back(Home{M.To.Where, Where.Lane}, Held);
  }

  static void addComputed(const State &S, const Instruction &I, Writes &Into) {
    Lanes Exec = at(S, {cell::Exec});
    llvm::ArrayRef<Operand> Sources = I.sources();
    auto Source = [&](size_t Index) {
      return Index < Sources.size() ? of(S, Sources[Index]) : Unknown;
    };
    // What the destination takes, and what `exec` takes beside it.
    std::optional<Lanes> Result, NewExec;
    if (I.is(Role::SaveExec) || I.is(Role::WriteExec))
      NewExec = combine(I.Op->Truth, Source(0), Exec);
    else if (I.is(Role::EnterWholeQuad) || I.is(Role::EnterWholeWave))
      NewExec = I.is(Role::EnterWholeQuad) ? widen(Exec) : Chosen;
    if (I.is(Role::Bitwise))
      Result = combine(I.Op->Truth, Source(0), Sources.size() > 1 ? Source(1) : Arbitrary);
    else if (I.is(Role::SaveExec) || I.is(Role::EnterWholeQuad) || I.is(Role::EnterWholeWave))
      Result = Exec;
    else if (I.is(Role::WriteExec))
      Result = NewExec;
    else if (I.is(Role::WholeQuad))
      Result = widen(Source(0));
    else if (I.is(Role::LeaveWholeWave))
      Result = Source(0);
    else if (I.is(Role::Select) && Sources.size() == 2)
      Result = Source(0) == Chosen || Source(1) == Chosen ? Arbitrary : meet(Source(0), Source(1));
    else if (I.readsOneLane() || I.is(Role::Reload) || I.is(Role::KillLanes))
      Result = Unknown;
    for (const Operand &O : I.writes()) {
      bool IsMask = O.Reg.isScalar() && O.Reg.First != cell::Scc;
      if (O.IsImplicit && O.Reg.First == cell::Exec && NewExec)
        Into.emplace_back(Home{cell::Exec}, *NewExec);
      else if (IsMask && Result && !O.IsImplicit)
        Into.emplace_back(Home{O.Reg.First}, *Result);
      else if (IsMask && (I.is(Role::Compare) || I.is(Role::CompareExec)))
        Into.emplace_back(Home{O.Reg.First}, narrow(Exec));
      else if (O.Reg.First == cell::Exec && O.IsImplicit)
        Into.emplace_back(Home{cell::Exec}, Unknown);
    }
  }

  Context &Ctx;
  const Function &F;
};

} // namespace

HelperLanes::HelperLanes(Context &Ctx) : Exec(Ctx.function().Instructions.size(), Unknown) {
  const Function &F = Ctx.function();
  Problem Rules(Ctx);
  ForwardFlow(F, Rules).forEach([&](const Instruction &I, const Problem::State &S) {
    Exec[F.idOf(I)] = Problem::at(S, {cell::Exec});
    if (I.Op->Truth == truth::And && I.writes(cell::Exec))
      for (const Operand &O : I.sources())
        if (O.isRegister() && Problem::of(S, O) == Outdated)
          OutdatedUses.emplace_back(F.idOf(I), &O);
  });
}

} // namespace amdgpulint
