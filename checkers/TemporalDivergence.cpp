/// \file
/// Invariant: a scalar value from a loop that lanes leave at different times is not read per lane
/// after the loop, unless it is the same in every trip or keeps the bits of the lanes that left. A
/// scalar register holds one value, that of the last trip, and each lane needs that of its own.
#include "checkers/Checker.h"
#include "checkers/analysis/LoopScalars.h"
#include "checkers/model/CrossLane.h"

#include <map>

namespace amdgpulint {
namespace {

bool hasLoopOnLanes(const Function &F) {
  return llvm::any_of(F.Instructions, [](const Instruction &I) {
    return I.is(Role::Loop) || I.is(Role::BranchExecNonZero) || I.is(Role::BranchExecZero);
  });
}

/// These take masks that only say which lanes to wake or to park.
bool isBookkeeping(const Instruction &User, const Operand &Source) {
  return User.is(Role::EndIf) || User.is(Role::Loop) || User.is(Role::Else) ||
         User.is(Unit::Meta) || (User.is(Role::IfBreak) && &Source != User.sources().begin()) ||
         (!User.Op->isStructuredControlFlow() && !User.is(Role::SaveExec) && !User.Op->isVector() &&
          !User.is(Role::KillLanes) && User.writes(cell::Exec));
}

bool readsPerLane(const Instruction &User, const Operand &Source) {
  return User.Op->isVector() || readsAsLaneMask(User, Source) ||
         llvm::any_of(User.results(), [](const Operand &O) { return O.Reg.isPerLane(); });
}

class EscapeFinder {
public:
  EscapeFinder(Context &Now, Reporter &R)
      : Now(Now), R(R), F(Now.function()), Uses(Now.get<Values>()), Nest(Now.get<Loops>()),
        Followed(F.Instructions.size()) {}

  void checkUses(const Instruction &Definition, Register Value) {
    llvm::SmallVector<BlockId, 4> Around = Nest.around(Definition.Block);
    for (InstrId User : Uses.usersOf(Value))
      for (BlockId Header : Around) {
        if (Nest.contains(Header, F[User].Block))
          break;
        if (!readsOutside(F[User], Value, Header) || !isLost(Definition, Value, Header))
          continue;
        if (std::optional<Place> Read = firstReadPerLane(User, Value, Header))
          return report(Definition, Value, Header, *Read);
      }
  }

private:
  /// A phi of vector registers takes its copy at the end of the block that the value comes from.
  bool isReadOutside(const Instruction &User, const Operand &Source, BlockId Header) const {
    const Operand *From = &Source + 1;
    bool CopiesEarly = User.is(Role::Phi) && resultOf(User).isPerLane() &&
                       From != User.Operands.end() && From->Is == Operand::Kind::Block;
    return !isBookkeeping(User, Source) &&
           !Nest.contains(Header, CopiesEarly ? From->Value : User.Block);
  }

  auto readsOf(const Instruction &User, Register Value, BlockId Header) const {
    return llvm::make_filter_range(User.Operands, [=, this, &User](const Operand &O) {
      return O.isRead() && O.Reg.overlaps(Value) && isReadOutside(User, O, Header);
    });
  }

  bool readsOutside(const Instruction &User, Register Value, BlockId Header) const {
    return !readsOf(User, Value, Header).empty();
  }

  bool isLost(const Instruction &Definition, Register Value, BlockId Header) {
    return Uses.definitionOf(Value) && Now.get<Divergence>().exitOf(Header) &&
           Scalars.try_emplace(Header, Now, Header).first->second.fateOf(Definition).isLost();
  }

  /// Follows the value through the scalar instructions after the loop.
  std::optional<Place> firstReadPerLane(InstrId First, Register Value, BlockId Header) {
    llvm::SmallVector<std::pair<InstrId, Register>> Pending = {{First, Value}};
    while (!Pending.empty()) {
      auto [Id, Read] = Pending.pop_back_val();
      for (const Operand &Source : readsOf(F[Id], Read, Header)) {
        if (readsPerLane(F[Id], Source))
          return Place(Id, &Source - F[Id].Operands.begin());
        if (Followed[Id])
          continue;
        Followed[Id] = true;
        for (const Operand &Result : virtualWrites(F[Id]))
          for (InstrId User : Uses.usersOf(Result.Reg))
            Pending.emplace_back(User, Result.Reg);
      }
    }
    return std::nullopt;
  }

  void report(const Instruction &Definition, Register Value, BlockId Header, Place Read) {
    bool IsCleared = Scalars.at(Header).fateOf(Definition).OfLaneThatLeft == LoopScalars::Bit::Zero;
    InstrId Exit = *Now.get<Divergence>().exitOf(Header);
    Finding &Found = R.report(
        Read,
        "{0} is set in a loop that lanes leave at different times, and read per lane after it",
        Value);
    Found.Label = "sees only the last trip";
    Found.Why = IsCleared
                    ? "each trip writes 0 to the bits of the lanes that have left, so only the "
                      "lanes of the last trip keep their result"
                    : "a scalar register holds one value for the wave, so a lane that left "
                      "early gets the value of the last trip, and not that of its own";
    Found.note(F.idOf(Definition), "written again in every trip")
        .note(Exit, "lanes leave here")
        .step(F.idOf(Definition), "a lane's last trip sets the value")
        .step(Exit, "that lane leaves, and others go round again")
        .step(F.idOf(Definition), "a later trip overwrites the value")
        .step(Read, "the lane that left reads it");
    Found.LikelyPass = IsCleared ? "machine-cse" : "machine-sink";
  }

  Context &Now;
  Reporter &R;
  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  std::map<BlockId, LoopScalars> Scalars;
  std::vector<bool> Followed;
};

struct TemporalDivergence final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Optimized}}; }

  bool appliesTo(const Function &F) const override {
    return F.WrittenAs == Form::Mir && F.VirtualRegisterCount;
  }

  bool mayFind(Look /*Wanted*/, Stage KnownStage, Context &Known) const override {
    return KnownStage != Stage::Selected || hasLoopOnLanes(Known.function());
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (!hasLoopOnLanes(F))
      return;
    EscapeFinder Finder(Now, R);
    for (BlockId B : F.Order)
      if (!Now.get<Loops>().around(B).empty())
        for (const Instruction &I : F.body(B))
          for (const Operand &Result : virtualWrites(I))
            if (Result.Reg.isScalar())
              Finder.checkUses(I, Result.Reg);
  }
};

RegisterChecker<TemporalDivergence> Registration("temporal-divergence");

} // namespace
} // namespace amdgpulint
