/// \file
/// Invariant: on every path, a function returns to the address that it found in `s[30:31]`, and a
/// tail call finds that address there again. The return is a plain jump: nothing checks its target.
#include "checkers/analysis/Calls.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace amdgpulint {
namespace {

constexpr Register AtEntry{abi::ReturnAddress, 2, Bank::Scalar};

bool isExit(const Function &F, const Instruction &I) {
  return I.is(Role::TailCall) ? !I.Op->matches("*_CHAIN*")
                              : F.isReturn(I) && !I.Op->matches("S_RFE_* S_ADD_PC_* *_EPILOG");
}

/// The register that it jumps through. A pseudo that returns does not name it.
Register targetOf(const Instruction &Exit) {
  llvm::ArrayRef<Operand> Sources = Exit.sources();
  bool IsNamed = !(Exit.is(Role::Return) && Exit.is(Unit::Pseudo)) && !Sources.empty() &&
                 Sources.front().isRegister();
  return IsNamed ? Sources.front().Reg : AtEntry;
}

/// Most functions never touch the register.
bool staysInPlace(const Function &F) {
  return llvm::none_of(F.Instructions, [&](const Instruction &I) {
    return (I.is(Role::Return) && targetOf(I) != AtEntry) ||
           llvm::any_of(I.writes(), [](auto &O) { return O.Reg.overlaps(AtEntry); });
  });
}

class Tracer {
public:
  explicit Tracer(Context &Ctx) : Ctx(Ctx), F(Ctx.function()), Values(Ctx.get<Origins>()) {}

  struct Verdict {
    /// What the register holds in its place on some path.
    std::optional<ValueOrigin> Wrong;
    /// On some path it comes from a place that the address may have gone to unseen.
    bool IsUntraced = false;
  };

  Verdict judge(const Instruction &Exit, Register Through) {
    Verdict Result;
    for (unsigned Half : {0, 1}) {
      Origins::Set Found = Values.before(Exit, {Through.First + Half});
      for (size_t Index = 0; Index < Found.size(); ++Index) {
        ValueOrigin From = Found[Index];
        if (From == ValueOrigin::in(AtEntry.First + Half))
          continue;
        // Old releases spill an SGPR to every lane of a VGPR, and read the first one back.
        if (From.isComputed() && F[From.By].is(Role::ReadFirstLane) &&
            !F[From.By].sources().empty()) {
          for (ValueOrigin Earlier : Values.before(F[From.By], {F[From.By].sources()[0].Reg.First}))
            if (!llvm::is_contained(Found, Earlier))
              Found.push_back(Earlier);
        } else if (mayBringItBack(From)) {
          Result.IsUntraced = true;
        } else if (!Result.Wrong) {
          Result.Wrong = From;
        }
      }
    }
    return Result;
  }

  /// The last instruction to destroy a copy of the address, on the way from \p Wrong to \p Exit.
  std::optional<InstrId> lossBefore(const Instruction &Exit, ValueOrigin Wrong) {
    auto Destroys = [&](const Instruction &I) {
      return llvm::any_of(copies().Homes,
                          [&](Home H) {
                            bool Changes = I.is(Role::Call) &&
                                           Ctx.get<Calls>().fateOf(I, H.Where) != Calls::Fate::Kept;
                            ValueOrigin Kept{ValueOrigin::Kind::Held, H},
                                Now = Kept.before(F, I, movesOf(Ctx, I));
                            return (Changes || Now != Kept) && holds(I, H) &&
                                   (Changes || !Now.isHeld() || !holds(I, Now.At));
                          })
                 ? Search::Found
                 : Search::Continue;
    };
    const Instruction &Last = Wrong.isComputed() ? F[Wrong.By] : Exit;
    if (Destroys(Last) == Search::Found)
      return F.idOf(Last);
    CodePath Path = shortestPathTo(F, F.idOf(Last), Destroys);
    return Path.empty() ? std::nullopt : std::optional(Path.front());
  }

private:
  struct Copies {
    std::set<Home> Homes = {{AtEntry.First}, {AtEntry.First + 1}};
    /// It is stored, or written to a lane, at a place that is not known.
    bool Escapes = false;
  };

  bool holds(const Instruction &I, Home H) {
    return llvm::any_of(Values.before(I, H), [](const ValueOrigin &From) {
      return From.isHeld() && AtEntry.contains(From.At.Where);
    });
  }

  const Copies &copies() {
    if (Known)
      return *Known;
    Copies &All = Known.emplace();
    for (BlockId B : F.Order)
      for (const Instruction &I : F.body(B)) {
        MoveList Moves = movesOf(Ctx, I);
        for (Home H : llvm::to_vector(All.Homes)) {
          for (const Move &M : Moves)
            if (M.Is == Move::Kind::Copy && (M.From == H || M.From == Home{H.Where}) && holds(I, H))
              All.Homes.insert(M.From == H ? M.To : Home{M.To.Where, H.Lane});
          All.Escapes |= Moves.empty() && (I.has(Trait::Store) || I.is(Role::WriteLane)) &&
                         operandReading(I, H.Where, F.Chip) && holds(I, H);
        }
      }
    return All;
  }

  /// Whether \p From is a load or a lane move whose place cannot be compared with a copy's.
  bool mayBringItBack(ValueOrigin From) {
    auto InAnyCopy = [&](auto Fits) {
      return copies().Escapes || llvm::any_of(copies().Homes, Fits);
    };
    if (From.isHeld())
      return From.At.Where >= cell::Stack && InAnyCopy([&](Home H) {
               return H.Where >= cell::Stack && !shareBase(H.Where, From.At.Where);
             });
    if (!From.isComputed())
      return false;
    const Instruction &I = F[From.By];
    if (I.is(Role::ReadLane) || I.is(Role::WriteLane))
      return InAnyCopy([&](Home H) { return I.reads(H.Where) && holds(I, H); });
    bool MayReadStack = I.is(Unit::Buffer) || I.is(Unit::Scratch) || I.is(Unit::Flat) ||
                        I.is(Role::Reload) || I.Op->Stem.contains("S_BUFFER_LOAD");
    return (I.has(Trait::Load) || I.is(Role::Reload)) &&
           InAnyCopy([&](Home H) { return MayReadStack && H.Where >= cell::Stack; });
  }

  Context &Ctx;
  const Function &F;
  Origins &Values;
  std::optional<Copies> Known;
};

bool buildsLongBranch(const Function &F, InstrId At) {
  const Block &Home = F.Blocks[F[At].Block];
  return F[Home.End - 1].is(Role::IndirectJump) && !Home.Successors.empty();
}

/// Encoded code does not show that a callee never returns: its call seems to fall through into the
/// code that other paths branch to. Old releases do not save the address for such a call.
bool mayEndInCall(const Function &F, InstrId At) {
  const Block &Home = F.Blocks[F[At].Block];
  return F.WrittenAs == Form::Encoded && F[Home.End - 1].is(Role::Call) &&
         llvm::all_of(Home.Successors,
                      [&](BlockId B) { return F.Blocks[B].Predecessors.size() > 1; });
}

void report(Context &Ctx, InstrId At, Register Through, ValueOrigin Wrong,
            std::optional<InstrId> Loss, Reporter &R) {
  const Function &F = Ctx.function();
  Finding &Found = R.report(At, "{0} no longer holds the return address", Through);
  Found.Label = F[At].is(Role::TailCall) ? "the callee returns to the wrong place"
                                         : "does not lead back to the caller";
  Found.Why = "a return jumps to whatever the register holds";
  Found.LikelyPass = Loss && buildsLongBranch(F, *Loss) ? "branch-relaxation" : "prologepilog";
  if (!Loss)
    return;
  Found.note(*Loss, "overwrites the return address");
  addWitness(Found, F, shortestPathBetween(F, *Loss, At), "the return address is overwritten",
             "and is needed here");
  if (mayEndInCall(F, *Loss)) {
    Found.Severity = Level::Warning;
    Found.Why = "could not prove that the call on this path ever returns";
  } else if (Wrong.isComputed() && F[Wrong.By].is(Role::Call) &&
             !F[Wrong.By].writes(Wrong.At.Where) &&
             Ctx.get<Calls>().fateOf(F[Wrong.By], Wrong.At.Where) == Calls::Fate::InDoubt) {
    Found.Severity = Level::Warning;
    Found.Why = "could not prove that the callee keeps the register that holds the copy";
  }
}

struct ReturnAddress final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  /// Until the frame is made, saving the register is a later pass's job. A real return instruction
  /// shows that the frame is made.
  bool appliesTo(const Function &F) const override {
    auto IsRealReturn = [&](const Instruction &I) { return I.is(Unit::Salu) && F.isReturn(I); };
    return F.WrittenAs != Form::Ir &&
           (F.Done.Frame ||
            (!F.VirtualRegisterCount && llvm::any_of(F.Instructions, IsRealReturn)));
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (F.CalledAs == Convention::Entry || F.CalledAs == Convention::Chain || staysInPlace(F))
      return;
    llvm::DenseSet<InstrId> Reported;
    Tracer Address(Now);
    for (const Instruction &I : F.Instructions) {
      if (!F.leaves(I) || !isExit(F, I) || !F.Blocks[I.Block].Successors.empty())
        continue;
      Register Through = I.is(Role::TailCall) ? AtEntry : targetOf(I);
      // Hand-written subroutines have conventions of their own.
      if (F.CalledAs == Convention::Unknown && Through != AtEntry)
        continue;
      Tracer::Verdict Found = Address.judge(I, Through);
      // In encoded code a return and a tail call are one instruction, and either reading will do.
      if (Found.Wrong && (F.WrittenAs == Form::Encoded || I.is(Role::IndirectJump)))
        if (Tracer::Verdict Other = Address.judge(I, Through == AtEntry ? targetOf(I) : AtEntry);
            !Other.Wrong)
          Found = Other;
      if (!Found.Wrong) {
        if (Found.IsUntraced)
          R.giveUp("the return address goes through a place that could not be followed");
        continue;
      }
      std::optional<InstrId> Loss = Address.lossBefore(I, *Found.Wrong);
      if (!Loss || Reported.insert(*Loss).second)
        report(Now, F.idOf(I), Through, *Found.Wrong, Loss, R);
    }
  }
};

RegisterChecker<ReturnAddress> Registration("return-address");

} // namespace
} // namespace amdgpulint
