#include "checkers/analysis/lanes/LaneState.h"

#include "checkers/model/CrossLane.h"

namespace amdgpulint {
namespace {

uint64_t entryFor(Home At) { return uint64_t{At.Where} << 9 | At.Lane << 1; }
Home homeOf(uint64_t Entry) {
  return {static_cast<Cell>(Entry >> 9), static_cast<uint8_t>(Entry >> 1)};
}

} // namespace

LaneState::LaneState(bool Active) { set(ExecHome, Active); }

bool LaneState::isActive() const { return *get(ExecHome); }

void LaneState::keepOnly(llvm::ArrayRef<Home> Live) {
  llvm::erase_if(Bits, [&](uint64_t Entry) {
    return homeOf(Entry) != ExecHome && !llvm::binary_search(Live, homeOf(Entry));
  });
}

std::optional<bool> LaneState::get(Home At) const {
  const uint64_t *Entry = llvm::lower_bound(Bits, entryFor(At));
  if (Entry == Bits.end() || homeOf(*Entry) != At)
    return std::nullopt;
  return *Entry & 1;
}

std::optional<bool> LaneState::get(const MaskInput &In) const {
  if (In.Is == MaskInput::Kind::Unknown)
    return std::nullopt;
  return In.Is == MaskInput::Kind::Stored ? get(In.At) : In.Is == MaskInput::Kind::One;
}

void LaneState::set(Home At, std::optional<bool> Bit) {
  uint64_t *Entry = llvm::lower_bound(Bits, entryFor(At));
  if (Entry != Bits.end() && homeOf(*Entry) == At)
    Entry = Bits.erase(Entry);
  if (Bit)
    Bits.insert(Entry, entryFor(At) | *Bit);
}

void LaneState::apply(const MaskOp &Op, llvm::SmallVectorImpl<LaneState> &Into) const {
  std::optional<bool> Result = evaluate(Op.Truth, get(Op.A), get(Op.B));
  for (const MaskInput &In : {Op.A, Op.B}) {
    bool IsReadAgain = In.LivesOn || Op.A.At == Op.B.At;
    if (Result || In.Is != MaskInput::Kind::Stored || !IsReadAgain || get(In))
      continue;
    for (bool Bit : {false, true}) {
      LaneState Split = *this;
      Split.set(In.At, Bit);
      Split.apply(Op, Into);
    }
    return;
  }
  LaneState &Next = Into.emplace_back(*this);
  for (const MaskInput &In : {Op.A, Op.B})
    if (In.Is == MaskInput::Kind::Stored && !In.LivesOn)
      Next.set(In.At, std::nullopt);
  if (Result || Op.To != ExecHome)
    return Next.set(Op.To, Result);
  Next.set(ExecHome, true);
  LaneState Parked = Next;
  Parked.set(ExecHome, false);
  Into.push_back(std::move(Parked));
}

llvm::SmallVector<LaneState, 2> LaneState::after(llvm::ArrayRef<MaskOp> Ops) const {
  llvm::SmallVector<LaneState, 2> Now{*this}, Next;
  for (const MaskOp &Op : Ops) {
    for (const LaneState &State : Now)
      State.apply(Op, Next);
    llvm::sort(Next);
    Next.erase(llvm::unique(Next), Next.end());
    Now = std::exchange(Next, {});
    if (Now.size() > MostStates)
      break;
  }
  return Now;
}

} // namespace amdgpulint
