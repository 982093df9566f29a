#include "checkers/analysis/scalar/ReturnAddressFlow.h"

#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Moves.h"

namespace amdgpulint {
namespace {

enum class Content : uint8_t { Low, High, Perhaps };

struct Holding {
  Home At;
  Content Has;
};

struct Flow {
  struct State {
    llvm::SmallVector<Holding, 4> Held;
    /// The stack cells that it has been stored to.
    llvm::SmallVector<Cell, 2> Slots;
    bool IsInMemory = false;
    std::optional<InstrId> Loss;

    std::optional<Content> at(Home H) const {
      for (const Holding &Each : Held)
        if (Each.At == H || Each.At == Home{H.Where})
          return Each.Has;
      return std::nullopt;
    }
    bool holds(Register R) const {
      auto Fits = [&](Cell C, Content Half) {
        std::optional<Content> Has = at({C});
        return Has == Half || Has == Content::Perhaps;
      };
      return Fits(R.First, Content::Low) && Fits(R.First + 1, Content::High);
    }
    bool isIn(const Operand &O) const {
      return llvm::any_of(Held, [&](const Holding &H) { return O.Reg.contains(H.At.Where); });
    }
  };

  const Function &F;

  State entry() const {
    Cell First = ReturnAddressAtEntry.First;
    return {{{{First}, Content::Low}, {{First + 1}, Content::High}}};
  }

  void step(State &Now, const Instruction &I) const {
    bool AccessesMemory = I.has(Trait::Load) || I.has(Trait::Store) || I.is(Unit::Pseudo);
    if (I.is(Unit::Meta) || !((Now.IsInMemory && AccessesMemory) || I.is(Role::Call) ||
                              llvm::any_of(I.Operands, [&](auto &O) { return Now.isIn(O); })))
      return;
    llvm::SmallVector<Move, 4> Moves = movesOf(F, I);
    llvm::SmallVector<Holding, 4> Gained = gains(Now, I, Moves);
    Now.IsInMemory |= (I.has(Trait::Store) || I.is(Role::Spill)) && readsIt(Now, I);
    llvm::erase_if(Now.Held, [&](const Holding &H) {
      bool Lost = destroys(I, Moves, H.At);
      if (Lost && H.Has != Content::Perhaps)
        Now.Loss = F.idOf(I);
      return Lost;
    });
    for (const Holding &H : Gained) {
      if (!Now.at(H.At))
        Now.Held.push_back(H);
      if (H.At.Where >= cell::Stack && !llvm::is_contained(Now.Slots, H.At.Where))
        Now.Slots.push_back(H.At.Where);
    }
  }

  bool join(State &Into, const State &From) const {
    bool Changed = From.IsInMemory && !std::exchange(Into.IsInMemory, true);
    llvm::SmallVector<Holding, 4> Common;
    for (auto [At, Has] : Into.Held) {
      std::optional<Content> Other = From.at(At);
      // A register that was reloaded may have it in the lanes where the other path has.
      if (!Other && At.Lane == Home::AllLanes)
        for (const Holding &H : From.Held)
          if (H.At.Where == At.Where && Has == Content::Perhaps)
            Common.push_back(H);
      if (Other && (Other == Has || Other == Content::Perhaps || Has == Content::Perhaps)) {
        Common.push_back({At, Has == Content::Perhaps ? *Other : Has});
        Changed |= Common.back().Has != Has;
        continue;
      }
      Changed = true;
      if (From.Loss)
        Into.Loss = From.Loss;
    }
    Into.Held = std::move(Common);
    return Changed;
  }

  static bool readsIt(const State &Now, const Instruction &I) {
    return llvm::any_of(I.reads(), [&](const Operand &O) { return Now.isIn(O); });
  }

  bool destroys(const Instruction &I, llvm::ArrayRef<Move> Moves, Home H) const {
    const Operand *Mask = I.is(Role::Call) ? I.find(Operand::Kind::CallMask) : nullptr;
    if (Mask && volatileBit(H.Where) & ~Mask->Value)
      return true;
    if (I.is(Role::WriteLane))
      return llvm::any_of(Moves, [&](const Move &M) { return M.To == H; });
    return overwrites(F, I, Moves, H.Where);
  }

  static llvm::SmallVector<Holding, 4> gains(const State &Now, const Instruction &I,
                                             llvm::ArrayRef<Move> Moves) {
    llvm::SmallVector<Holding, 4> Gained;
    for (const Move &M : Moves) {
      if (M.Is != Move::Kind::Copy)
        continue;
      if (M.From.Where >= cell::Stack && !llvm::is_contained(Now.Slots, M.From.Where)) {
        if (Now.IsInMemory)
          Gained.push_back({M.To, Content::Perhaps});
      } else if (std::optional<Content> Has = Now.at(M.From)) {
        if (Has != Content::Perhaps || M.To.Where < cell::Stack)
          Gained.push_back({M.To, *Has});
      } else if (M.From.Lane == Home::AllLanes) {
        for (const Holding &H : Now.Held)
          if (H.At.Where == M.From.Where)
            Gained.push_back({{M.To.Where, H.At.Lane}, H.Has});
      }
    }
    bool CrossesLanes = I.readsOneLane() || I.is(Role::WriteLane);
    if (Moves.empty() && (CrossesLanes ? readsIt(Now, I) : I.has(Trait::Load) && Now.IsInMemory))
      for (const Operand &O : I.results())
        for (Cell C : O.Reg.cells())
          Gained.push_back({{C}, Content::Perhaps});
    return Gained;
  }
};

bool isExit(const Function &F, const Instruction &I) {
  return I.is(Role::TailCall) ? !I.Op->matches("*_CHAIN*")
                              : F.isReturn(I) && !I.Op->matches("S_RFE_* S_ADD_PC_* *_EPILOG");
}

/// The register that it jumps through. A pseudo that returns leaves it unsaid.
Register targetOf(const Instruction &Exit) {
  llvm::ArrayRef<Operand> Sources = Exit.sources();
  bool IsSaid = !(Exit.is(Role::Return) && Exit.is(Unit::Pseudo)) && !Sources.empty() &&
                Sources.front().isRegister();
  return IsSaid ? Sources.front().Reg : ReturnAddressAtEntry;
}

/// Most functions never touch the register.
bool staysInPlace(const Function &F) {
  return llvm::none_of(F.Instructions, [&](const Instruction &I) {
    return (I.is(Role::Return) && targetOf(I) != ReturnAddressAtEntry) ||
           llvm::any_of(I.Operands,
                        [](auto &O) { return O.IsDef && O.Reg.overlaps(ReturnAddressAtEntry); });
  });
}

} // namespace

ReturnAddressFlow::ReturnAddressFlow(Context &Code) {
  const Function &F = Code.function();
  if (staysInPlace(F))
    return;
  Flow Problem{F};
  ForwardFlow Solution(F, Problem);
  for (const Block &B : F.Blocks) {
    if (!B.Successors.empty())
      continue;
    Solution.forEachIn(B.Id, [&](const Instruction &I, const Flow::State &Before) {
      if (!isExit(F, I))
        return;
      // In encoded code a return and a tail call are one instruction, and either reading will do.
      bool IsPlainJump = F.WrittenAs == Form::Encoded || I.is(Role::IndirectJump);
      Register Through = I.is(Role::TailCall) ? ReturnAddressAtEntry : targetOf(I);
      if (IsPlainJump ? !Before.holds(targetOf(I)) && !Before.holds(ReturnAddressAtEntry)
                      : !Before.holds(Through))
        BadExits.push_back({F.idOf(I), Through, Before.Loss});
    });
  }
}

} // namespace amdgpulint
