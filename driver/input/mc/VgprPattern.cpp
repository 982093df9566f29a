#include "driver/input/mc/VgprPattern.h"

#include "llvm/Support/Endian.h"

namespace amdgpulint {
namespace {

/// The eighth bit of a field stays in the pattern: in a 16-bit instruction it picks the half.
constexpr uint64_t NumberMask = 0x7f;
/// The pattern puts register N times this in field N, which is aligned for a tuple of any size.
constexpr unsigned MarkerStep = 8;

/// The lowest bit of each field that holds a VGPR. A source has a ninth bit that says so.
llvm::SmallVector<unsigned, 4> fieldsOf(uint64_t Bits, const Target &Chip) {
  llvm::SmallVector<unsigned, 4> Fields;
  auto AddIf = [&](bool IsVgpr, unsigned Position) {
    if (IsVgpr)
      Fields.push_back(Position);
  };
  uint32_t First = Bits;
  if (First >> 31 == 0) {
    bool IsVop1 = First >> 25 == 0x3f, IsVopc = First >> 25 == 0x3e;
    AddIf(First >> 8 & 1, 0);
    AddIf(!IsVop1, 9);
    AddIf(!IsVopc, 17);
  } else if (First >> 26 == (Chip.Major < 10 ? 0x34 : 0x35)) {
    bool IsComparison = (First >> 16 & 0x3ff) < 0x100;
    AddIf(!IsComparison, 0);
    for (unsigned Source : {32, 41, 50})
      AddIf(Bits >> (Source + 8) & 1, Source);
  }
  return Fields;
}

} // namespace

std::optional<VgprPattern> VgprPattern::of(llvm::ArrayRef<uint8_t> Bytes, const Target &Chip) {
  VgprPattern Pattern;
  Pattern.Size = std::min(Bytes.size(), Pattern.Bytes.size());
  std::copy_n(Bytes.begin(), Pattern.Size, Pattern.Bytes.begin());
  uint64_t Bits = llvm::support::endian::read64le(Pattern.Bytes.data());
  for (unsigned Position : fieldsOf(Bits, Chip)) {
    uint64_t Marker = MarkerStep * Pattern.Numbers.size();
    Pattern.Numbers.push_back(Bits >> Position & NumberMask);
    Bits = (Bits & ~(NumberMask << Position)) | Marker << Position;
  }
  if (Pattern.Numbers.empty())
    return std::nullopt;
  llvm::support::endian::write64le(Pattern.Bytes.data(), Bits);
  return Pattern;
}

bool VgprPattern::apply(Instruction &I, llvm::BumpPtrAllocator &Arena) const {
  // These have a VGPR in a word of their own.
  if (I.has(Trait::Dpp) || I.has(Trait::Sdwa) || I.has(Trait::Matrix))
    return false;
  llvm::MutableArrayRef<Operand> Operands = I.Operands.copy(Arena);
  unsigned Found = 0;
  for (Operand &O : Operands) {
    if (!O.Reg.isPerLane())
      continue;
    unsigned Marker = O.Reg.First & NumberMask, Field = Marker / MarkerStep;
    if (Marker % MarkerStep || Field >= Numbers.size())
      return false;
    O.Reg.First += Numbers[Field] - Marker;
    Found |= 1U << Field;
  }
  I.Operands = Operands;
  return Found + 1 == 1U << Numbers.size();
}

} // namespace amdgpulint
