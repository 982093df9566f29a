/// \file
/// Sources: the addressing of LDS in AMD's ISA manuals, and for the operands LLVM's
/// DSInstructions.td, BUFInstructions.td and FLATInstructions.td.
#include "checkers/analysis/lds/LdsBytes.h"

#include "checkers/model/CacheModel.h"
#include "checkers/model/semantics/Transfer.h"

namespace amdgpulint::lds {
namespace {

struct Addressing {
  /// It has no address for each lane: they follow one another from M0 on.
  bool CountsLanes;
  /// Its operands are a descriptor, which has the address in its second dword.
  bool IsTensor;
  /// It counts in LDS, or keeps a barrier or a stack there, and holds no data.
  bool IsSpecial;
  /// For each lane, if the name of a load into LDS tells.
  unsigned Bytes;

  static const Addressing &of(const Opcode &Op) {
    static const OpcodeTable<Addressing> Table([](const Opcode &Op) {
      return Addressing{
          (Op.has(Trait::LdsDma) && !Op.has(Trait::Async)) || Op.matches("*_ADDTID_*"),
          Op.matches("TENSOR_*"),
          Op.matches("DS_APPEND DS_CONSUME DS_ORDERED_* *_BARRIER_* *_BVH_* *_GS_REG_*"),
          Op.matches("*_DWORDX4* *_B128*")  ? 16U
          : Op.matches("*_DWORDX3* *_B96*") ? 12U
          : Op.matches("*_B64*")            ? 8U
          : Op.matches("*BYTE* *_B8*")      ? 1U
          : Op.matches("*SHORT*")           ? 2U
                                            : 4U};
    });
    return Table[Op];
  }
};

bool isPlainLds(const Instruction &I, const Target &Chip) {
  return I.is(Unit::Lds) && !usesGds(I, Chip) && !Addressing::of(*I.Op).IsSpecial;
}

} // namespace

bool writesLds(const Instruction &I, const Target &Chip) {
  return I.has(Trait::LdsDma) ||
         ((I.has(Trait::Store) || I.has(Trait::Atomic)) && isPlainLds(I, Chip));
}

bool readsLds(const Instruction &I, const Target &Chip) {
  return (I.has(Trait::Load) || (I.has(Trait::Atomic) && !I.results().empty())) &&
         isPlainLds(I, Chip);
}

Cell addressCellOf(const Instruction &I) {
  const Addressing &How = Addressing::of(*I.Op);
  if (How.CountsLanes)
    return cell::M0;
  bool HasAddress = !I.sources().empty() && I.sources().front().Reg.Count > How.IsTensor;
  return HasAddress ? I.sources().front().Reg.First + How.IsTensor : cell::Other;
}

LdsBytes::LdsBytes(const Instruction &I, const WaveRegisters &Wave) {
  const Addressing &How = Addressing::of(*I.Op);
  const Quantity &Address = Wave[addressCellOf(I)];
  Base = Address.Base;
  IsOpaque = Address.IsOpaque;

  const Transfer *Moves = I.is(Unit::Lds) ? Transfer::of(*I.Op) : nullptr;
  unsigned Bytes = Moves && Moves->Bytes ? Moves->Bytes : How.Bytes;
  llvm::ArrayRef<Operand> Fields =
      How.IsTensor ? llvm::ArrayRef<Operand>() : offsetAndModifiersOf(I);
  llvm::SmallVector<uint32_t, 2> Offsets;
  if (Moves && Moves->PairStride)
    for (const Operand &O : Fields.take_front(2))
      Offsets.push_back(static_cast<uint8_t>(O.Value) * Moves->PairStride);
  else if (!Fields.empty())
    Offsets.push_back(I.is(Unit::Lds) ? static_cast<uint16_t>(Fields[0].Value) : Fields[0].Value);
  else
    Offsets.push_back(0);

  // Each lane of a load into LDS has a dword, or four.
  unsigned Stride = !How.CountsLanes ? 0 : Bytes > 4 ? 16 : 4;
  uint64_t Active = How.IsTensor ? 1 : Wave.activeLanes();
  // Of an address that cannot be compared, it only matters whether any lane has one.
  if (IsOpaque)
    Active &= -Active;
  llvm::SmallVector<uint32_t, 128> Starts;
  for (uint32_t Offset : Offsets)
    for (uint64_t Left = Active; Left; Left &= Left - 1) {
      unsigned Lane = std::countr_zero(Left);
      Starts.push_back(Address.in(Lane) + Lane * Stride + Offset);
    }
  if (!llvm::is_sorted(Starts))
    std::ranges::sort(Starts);
  for (uint32_t Start : Starts) {
    // Kernels switch a lane off by giving it an address that is out of range.
    constexpr uint32_t LargestLds = 1 << 19;
    if (Address.isKnown() && Start >= LargestLds)
      break;
    if (!Ranges.empty() && Start <= Ranges.back().second)
      Ranges.back().second = Start + Bytes;
    else
      Ranges.emplace_back(Start, Start + Bytes);
  }
}

std::optional<uint32_t> LdsBytes::firstSharedWith(const LdsBytes &Other) const {
  if (empty() || Other.empty() || Ranges.back().second <= Other.Ranges.front().first ||
      Other.Ranges.back().second <= Ranges.front().first)
    return std::nullopt;
  const auto *Mine = Ranges.begin(), *Theirs = Other.Ranges.begin();
  while (Mine != Ranges.end() && Theirs != Other.Ranges.end()) {
    if (Mine->second <= Theirs->first)
      ++Mine;
    else if (Theirs->second <= Mine->first)
      ++Theirs;
    else
      return std::max(Mine->first, Theirs->first);
  }
  return std::nullopt;
}

} // namespace amdgpulint::lds
