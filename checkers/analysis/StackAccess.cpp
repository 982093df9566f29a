#include "checkers/analysis/StackAccess.h"

namespace amdgpulint {
namespace {

/// The bytes that it moves for each register of its data; 0 if it is no such access.
const OpcodeTable<unsigned> Widths([](const Opcode &Op) {
  bool IsUniform = (Op.matches("BUFFER_LOAD_* BUFFER_STORE_*") && Op.matches("*_OFFSET")) ||
                   (Op.matches("SCRATCH_LOAD_* SCRATCH_STORE_*") && Op.matches("*_SADDR *_ST"));
  return !IsUniform || Op.matches("*_LDS* *_TFE*") ? 0U
         : Op.matches("*_DWORD*")                  ? 4
         : Op.matches("*SHORT*")                   ? 2
                                                   : Op.matches("*BYTE*");
});

} // namespace

std::optional<StackAccess> stackAccessOf(Context &Ctx, const Instruction &I) {
  // The data is followed by `resource, soffset, offset` for a buffer, or `[saddr,] offset`.
  bool IsBuffer = I.is(Unit::Buffer);
  if (!Widths[*I.Op] || (I.AddressSpaces && !I.accesses(AddressSpace::Private)) ||
      I.Operands.size() < (IsBuffer ? 4 : 3) || I.find(Operand::Kind::StackSlot))
    return std::nullopt;
  llvm::ArrayRef<Operand> Address = I.Operands.drop_front();
  StackAccess Found{.Buffer = IsBuffer ? Address.consume_front().Reg.First : 0,
                    .Base = {{ValueOrigin::Kind::Constant}},
                    .Size = Widths[*I.Op] * I.Operands.front().Reg.Count};
  Origins::Set &Base = Found.Base;
  if (IsBuffer || Address.front().isRegister()) {
    if (const Operand &O = Address.consume_front(); O.Reg.Count)
      Base = Ctx.get<AddressOrigins>().before(I, {O.Reg.First});
    else
      Base.front().Offset = O.Value;
  }
  if (Base.empty() || Origins::isPartial(Base))
    return std::nullopt;
  for (ValueOrigin &Each : Base)
    Each.By = Each.isComputed() ? Each.By : 0;
  llvm::sort(Base);
  Base.erase(llvm::unique(Base), Base.end());
  int32_t Moved = Base.front().Offset;
  for (ValueOrigin &Each : Base)
    Each.add(-int64_t{Moved});
  // A buffer's soffset counts the bytes of the whole wave.
  int Scale = IsBuffer ? Ctx.function().Chip.WaveSize : 1;
  Found.Offset = int64_t{Moved} / Scale + static_cast<int32_t>(Address.front().Value);
  return Found;
}

} // namespace amdgpulint
