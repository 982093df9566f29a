/// \file
/// What one instruction does to one lane's bit of a mask.
#include "checkers/analysis/lanes/MaskSlice.h"

namespace amdgpulint {
namespace {

/// Homes that no register has, for the steps inside one instruction.
constexpr Home Choice{cell::Other, 0}, Chosen{cell::Other, 1}, OldSource{cell::Other, 2};

constexpr MaskInput Unknown;
MaskInput stored(Home At) { return {MaskInput::Kind::Stored, At}; }

MaskInput constant(int32_t Bits) {
  return Bits == 0    ? MaskInput{MaskInput::Kind::Zero}
         : Bits == -1 ? MaskInput{MaskInput::Kind::One}
                      : Unknown;
}

MaskInput source(const Instruction &I, unsigned Index) {
  if (Index >= I.sources().size())
    return Unknown;
  const Operand &O = I.sources()[Index];
  if (O.isImmediate())
    return constant(static_cast<int32_t>(O.Value));
  return O.isRead() && O.Reg.holdsValue() ? stored({O.Reg.First}) : Unknown;
}

MaskInput source(const Move &M) {
  return M.Is == Move::Kind::Copy       ? stored(M.From)
         : M.Is == Move::Kind::Constant ? constant(M.Constant)
                                        : Unknown;
}

/// What last wrote \p In, if that is close by. Missing it costs time, and hides no fault.
const Instruction *nearbyWriter(const Function &F, const Instruction &User, MaskInput In) {
  constexpr size_t Reach = 32;
  for (const Instruction &I : llvm::reverse(F.before(User).take_back(Reach)))
    if (I.writes(In.At.Where))
      return &I;
  return nullptr;
}

/// Marks \p Condition if it can only take lanes away from \p Mask, and that is `exec` or a copy.
void markNarrowing(const Function &F, const Instruction &I, MaskInput Mask, MaskInput &Condition) {
  if (Mask.Is != MaskInput::Kind::Stored || Condition.Is != MaskInput::Kind::Stored)
    return;
  const Instruction *Copy = Mask.At == ExecHome ? nullptr : nearbyWriter(F, I, Mask);
  if (Mask.At != ExecHome && !(Copy && Copy->is(Role::Copy) && source(*Copy, 0).At == ExecHome))
    return;
  // An else narrows by the mask that it has just saved. That mask must always be followed.
  const Instruction *Writer = nearbyWriter(F, I, Condition);
  Condition.Narrows = !Writer || !Writer->is(Role::SaveExec);
}

MaskOp logic(const Function &F, const Instruction &I, Home To, MaskInput A, MaskInput B) {
  uint8_t Truth = I.Op->Truth;
  if (Truth == truth::And || Truth == truth::AndNotB)
    markNarrowing(F, I, A, B);
  if (!B.Narrows && (Truth == truth::And || Truth == truth::AndNotA))
    markNarrowing(F, I, B, A);
  return {F.idOf(I), To, Truth, A, B};
}

} // namespace

void addMaskOps(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves, Home Written,
                llvm::SmallVectorImpl<MaskOp> &Ops) {
  auto Add = [&](Home To, uint8_t Truth, MaskInput A, MaskInput B = Unknown) {
    Ops.push_back({F.idOf(I), To, Truth, A, B});
  };
  MaskInput Exec = stored(ExecHome);
  bool IsExec = Written == ExecHome;
  if (std::optional<Move> M = moveInto(Written, Moves))
    return Add(Written, truth::A, source(*M));
  if (!IsExec && (I.results().empty() || I.results().front().Reg.First != Written.Where) &&
      !I.is(Unit::Valu))
    return Add(Written, truth::A, Unknown);

  switch (I.Op->Does) {
  case Role::SaveExec:
    if (IsExec) {
      // The destination is often the source too, and is written first.
      MaskOp Op = logic(F, I, Written, source(I, 0), Exec);
      Ops.insert(Ops.begin(), {F.idOf(I), OldSource, truth::A, Op.A, Unknown});
      return Add(Written, Op.Truth, stored(OldSource), Exec);
    }
    return Add(Written, truth::A, Exec);
  case Role::WriteExec:
    if (IsExec && !Ops.empty())
      return Add(Written, truth::A, stored(Ops.back().To));
    return Ops.push_back(logic(F, I, Written, source(I, 0), Exec));
  case Role::Bitwise:
    return Ops.push_back(logic(F, I, Written, source(I, 0), source(I, 1)));
  case Role::Select:
    Add(Choice, truth::A, Unknown);
    Add(Chosen, truth::And, source(I, 0), stored(Choice));
    Add(Choice, truth::AndNotB, I.sources().size() > 1 ? source(I, 1) : stored(Written),
        stored(Choice));
    return Add(Written, truth::Or, stored(Chosen), stored(Choice));
  case Role::WholeQuad:
    return Add(Written, truth::Or, source(I, 0));
  case Role::EnterWholeWave:
    return Add(Written, truth::A, IsExec ? constant(-1) : Exec);
  case Role::EnterWholeQuad:
    return Add(Written, IsExec ? truth::Or : truth::A, Exec);
  case Role::LeaveWholeWave:
  case Role::ReadFirstLane:
    return Add(Written, truth::A, source(I, 0));
  default:
    // A compare or a carry gives 0 for an inactive lane, and a kill wakes none.
    bool OnlyActive = I.is(Role::KillLanes) ||
                      (I.is(Unit::Valu) && !I.is(Role::ReadLane) && Written.Where < cell::Vgpr);
    return Add(Written, OnlyActive ? truth::And : truth::A, OnlyActive ? Exec : Unknown);
  }
}

} // namespace amdgpulint
