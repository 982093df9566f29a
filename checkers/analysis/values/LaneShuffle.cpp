/// \file
/// Source: the table of `dpp_ctrl` values in AMD's ISA manuals.
#include "checkers/analysis/values/Lowering.h"

namespace amdgpulint::values {
namespace {

constexpr uint32_t NoLane = 64;

uint32_t sourceLane(uint32_t Lane, uint32_t Control, unsigned WaveSize) {
  uint32_t Row = Lane & ~15U, InRow = Lane & 15, Amount = Control & 15;
  if (Control < 0x100)
    return (Lane & ~3U) | (Control >> 2 * (Lane & 3) & 3);
  switch (Control & ~15U) {
  case 0x100:
    return InRow + Amount < 16 ? Lane + Amount : NoLane;
  case 0x110:
    return InRow >= Amount ? Lane - Amount : NoLane;
  case 0x120:
    return Row | ((InRow - Amount) & 15);
  case 0x150:
    return Row | Amount;
  case 0x160:
    return Lane ^ Amount;
  default:
    break;
  }
  switch (Control) {
  case 0x130:
    return Lane + 1;
  case 0x134:
    return (Lane + 1) % WaveSize;
  case 0x138:
    return Lane ? Lane - 1 : NoLane;
  case 0x13c:
    return (Lane - 1) % WaveSize;
  case 0x140:
    return Lane ^ 15;
  case 0x141:
    return Lane ^ 7;
  case 0x142:
    return Row ? Row - 1 : NoLane;
  case 0x143:
    return Lane >= 32 ? 31 : NoLane;
  default:
    return NoLane;
  }
}

} // namespace

LaneShuffle::LaneShuffle(Emitter &E, const Instruction &I, llvm::ArrayRef<Operand> &Sources)
    : E(E) {
  bool OfEight = I.Op->Name.contains("_dpp8");
  // An encoded form ends with a bit that fetches inactive lanes, which no pass sets.
  size_t Count = OfEight ? 2 : I.Op->Name.contains("_dpp_gfx1") ? 5 : 4;
  if (Sources.size() <= Count) {
    E.refuse(I);
    return;
  }
  llvm::ArrayRef<Operand> Fields = Sources.take_back(Count);
  Sources = Sources.drop_back(Count);
  Lanes From, Enabled;
  for (auto [Lane, Number] : llvm::enumerate(E.Shape.Numbers)) {
    From[Lane] = OfEight ? (Number & ~7U) | (Fields[0].Value >> 3 * (Number & 7) & 7)
                         : sourceLane(Number, Fields[0].Value, E.Shape.Size);
    Enabled[Lane] =
        OfEight || (Fields[1].Value >> Number / 16 & Fields[2].Value >> Number / 4 % 4 & 1);
  }
  SourceLanes = E.constant(From);
  IsWritten = E.constant(Enabled);
  if (!OfEight && !Fields[3].Value)
    IsWritten = E.emit(Micro::And, move(E.constant(1)), IsWritten);
}

Slot LaneShuffle::move(Slot Value) const {
  return E.emit(Action::Gather, {.A = Value, .B = SourceLanes});
}

Slot LaneShuffle::choose(Slot Result, Slot Old) const {
  return E.valueOf(IsWritten) == 1 ? Result : E.emit(Micro::Select, IsWritten, Result, Old);
}

} // namespace amdgpulint::values
