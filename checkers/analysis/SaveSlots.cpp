#include "checkers/analysis/SaveSlots.h"

#include "checkers/analysis/StackAccess.h"
#include "checkers/analysis/Witness.h"

namespace amdgpulint {
namespace {

struct Stored {
  InstrId At;
  StackAccess Where;
  Cell Saved = 0;
};

class Slots {
public:
  Slots(Context &Ctx, const CellSet &Kept) : Ctx(Ctx), F(Ctx.function()) {
    for (BlockId B : F.Order)
      for (const Instruction &I : F.body(B))
        if (I.is(Role::Call))
          Calls.push_back(&I);
        else if (I.has(Trait::Store))
          sort(I, Kept);
  }

  std::optional<SlotOverlap> overlapWithPart(const Stored &Save) const {
    for (const Stored &Part : Parts)
      if (Part.Where.overlaps(Save.Where) && isLiveAt(Save, Part.At))
        return SlotOverlap{Save.At, Save.Saved, "other data", Part.At};
    return std::nullopt;
  }

  /// A callee's frame starts at the stack pointer, and grows upward.
  std::optional<SlotOverlap> overlapWithCallee(const Stored &Save) const {
    int64_t Scale = F[Save.At].is(Unit::Buffer) ? F.Chip.WaveSize : 1;
    for (const Instruction *Call : Calls) {
      Origins::Set Top = Ctx.get<AddressOrigins>().before(*Call, {abi::StackPointer});
      if (Top.size() == 1 && Top[0].isHeld() && Top[0].At.Where == abi::StackPointer &&
          isFromEntry(Save) && Save.Where.Offset + Save.Where.Size > Top[0].Offset / Scale &&
          isLiveAt(Save, F.idOf(*Call)))
        return SlotOverlap{Save.At, Save.Saved, "the frame of a callee", F.idOf(*Call)};
    }
    return std::nullopt;
  }

  std::optional<SlotOverlap> overlapWithCaller(const Stored &Save) const {
    if (isFromEntry(Save) && Save.Where.Offset < 0)
      return SlotOverlap{Save.At, Save.Saved, "the frame of the caller"};
    return std::nullopt;
  }

  /// The slot is an object itself, so it takes two.
  std::optional<SlotOverlap> overlapWithObject(const Stored &Save) const {
    auto Covers = [&](const FrameObject &Object) {
      return !Object.IsInLanes && Object.Size && Object.Offset < Save.Where.Offset + 4 &&
             Save.Where.Offset - Object.Offset < static_cast<int64_t>(Object.Size);
    };
    if (!isFromEntry(Save) || llvm::count_if(F.Frame, Covers) < 2)
      return std::nullopt;
    // Release 12 leaves a word that it did not need at the place of another.
    auto IsLarger = [&](const FrameObject &Object) { return Covers(Object) && Object.Size > 4; };
    auto StoresThere = [&](const Instruction &I) {
      std::optional<StackAccess> Where =
          I.has(Trait::Store) && F.idOf(I) != Save.At ? stackAccessOf(Ctx, I) : std::nullopt;
      return Where && Where->overlaps(Save.Where);
    };
    if (llvm::any_of(F.Frame, IsLarger) || llvm::any_of(F.Instructions, StoresThere))
      return SlotOverlap{Save.At, Save.Saved, "another object on the stack"};
    return std::nullopt;
  }

  std::vector<Stored> Saves;

private:
  void sort(const Instruction &Store, const CellSet &Kept) {
    Cell Data = Store.Operands.empty() ? 0 : Store.Operands.front().Reg.First;
    bool IsPart = dataHalfOf(*Store.Op) != Half::Both;
    std::optional<StackAccess> Where = IsPart || (Data < cell::PhysicalEnd && Kept[Data])
                                           ? stackAccessOf(Ctx, Store)
                                           : std::nullopt;
    if (Where && IsPart)
      Parts.push_back({F.idOf(Store), *Where});
    else if (Where &&
             Ctx.get<Origins>().before(Store, {Data}) == Origins::Set{ValueOrigin::in(Data)})
      Saves.push_back({F.idOf(Store), *Where, Data});
  }

  static bool isFromEntry(const Stored &Save) {
    return Save.Where.Base == Origins::Set{ValueOrigin::in(abi::StackPointer)};
  }

  /// Whether \p At lies on a way from the save to a load of its slot.
  bool isLiveAt(const Stored &Save, InstrId At) const {
    return !shortestPathBetween(F, Save.At, At).empty() &&
           leadsTo(F, At, [&](const Instruction &I) {
             std::optional<StackAccess> Read = stackAccessOf(Ctx, I);
             return !Read || !Read->overlaps(Save.Where) || F.idOf(I) == At ? Search::Continue
                    : I.has(Trait::Load)                                    ? Search::Found
                                                                            : Search::DeadEnd;
           });
  }

  Context &Ctx;
  const Function &F;
  std::vector<Stored> Parts;
  std::vector<const Instruction *> Calls;
};

} // namespace

llvm::SmallVector<SlotOverlap> findSlotOverlaps(Context &Ctx, const CellSet &Kept) {
  llvm::SmallVector<SlotOverlap> Found;
  if ((Kept >> cell::Vgpr).none())
    return Found;
  Slots All(Ctx, Kept);
  for (auto Test : {&Slots::overlapWithPart, &Slots::overlapWithCallee, &Slots::overlapWithCaller,
                    &Slots::overlapWithObject})
    for (const Stored &Save : All.Saves)
      if (std::optional<SlotOverlap> Overlap = (All.*Test)(Save)) {
        Found.push_back(*Overlap);
        break;
      }
  return Found;
}

} // namespace amdgpulint
