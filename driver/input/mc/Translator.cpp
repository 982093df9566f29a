#include "driver/input/mc/Translator.h"

#include "driver/input/mc/Machine.h"

#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/Endian.h"

namespace amdgpulint {
namespace {

Operand implicitly(Operand O) {
  O.IsImplicit = true;
  return O;
}

/// LLVM lists the whole of `vcc` and `exec`, whatever part of them the instruction touches.
unsigned maskCells(const Opcode &Op, const Target &Chip) {
  if (Op.is(Role::SaveExec) || Op.is(Role::WriteExec))
    return Op.Stem.ends_with("_B32") ? 1 : 2;
  return Chip.isWave32() ? 1 : 2;
}

/// With every row and bank enabled, `bound_ctrl` leaves no active lane unwritten.
bool dppWritesAllLanes(uint32_t DppWord) { return DppWord >> 24 == 0xff && DppWord >> 19 & 1; }

/// `dst_unused:UNUSED_PRESERVE` with a `dst_sel` short of the whole dword.
bool sdwaKeepsRest(uint32_t SdwaWord) {
  return (SdwaWord >> 11 & 3) == 2 && (SdwaWord >> 8 & 7) != 6;
}

/// An atomic returns a value only with the bit called `glc`, `sc0` or `TH_ATOMIC_RETURN`. From
/// gfx10 on, a sample that asks for no component and no status returns nothing either.
bool imageReturns(const Opcode &Op, llvm::ArrayRef<uint8_t> Bytes, const Target &Chip) {
  uint64_t Bits = llvm::support::endian::read64le(Bytes.data());
  if (Op.has(Trait::Atomic))
    return Bits >> (Chip.Major >= 12 ? 52 : Chip.Major == 11 ? 14 : 13) & 1;
  // `dmask`, `tfe` and `lwe`.
  uint64_t Results = Chip.Major >= 12   ? 0x100'03c00008
                     : Chip.Major == 11 ? 0x600000'00000f00
                                        : 0x30f00;
  return Chip.Major < 10 || !Op.Stem.starts_with("IMAGE_SAMPLE") || Bits & Results;
}

} // namespace

Register Translator::registerOf(unsigned LlvmRegister) {
  auto [Known, IsNew] = Registers.try_emplace(LlvmRegister);
  if (IsNew && LlvmRegister)
    Known->second = Register::named(Mc.Registers->getName(LlvmRegister));
  return Known->second;
}

const Translator::Shape &Translator::shapeOf(unsigned LlvmOpcode) {
  Shape &S = Shapes[LlvmOpcode];
  if (S.Op)
    return S;
  const llvm::MCInstrDesc &Desc = Mc.Opcodes->get(LlvmOpcode);
  const Opcode &Op = Opcode::named(Mc.Opcodes->getName(LlvmOpcode));
  S.Op = &Op;
  if (Op.Stem.contains("64"))
    S.ImmediateBits = 64;
  else if (Op.Stem.ends_with("K_I32") ||
           (Op.Stem.starts_with("S_CMPK_") && Op.Stem.ends_with("_I32")))
    S.ImmediateBits = 16;
  S.HasDppOld = Op.has(Trait::Dpp) && Desc.getOperandConstraint(1, llvm::MCOI::TIED_TO) == 0;

  auto Add = [&](Operand O) {
    if (O.Reg.First == cell::Vcc || O.Reg.First == cell::Exec)
      O.Reg.Count = maskCells(Op, Chip);
    S.Implicit.push_back(implicitly(O));
  };
  for (llvm::MCPhysReg R : Desc.implicit_defs())
    Add(Operand::def(registerOf(R)));
  for (llvm::MCPhysReg R : Desc.implicit_uses())
    Add(Operand::use(registerOf(R)));
  // With its `gds` bit set it reads `m0`, which not every opcode lists. `accessOf` decides.
  if (Op.is(Unit::Lds) && !Instruction{.Operands = S.Implicit}.reads(cell::M0))
    Add(Operand::use(Register::physical(cell::M0)));
  return S;
}

Operand Translator::operandOf(const llvm::MCOperand &From, const Shape &Of) {
  if (From.isReg())
    return Operand::use(registerOf(From.getReg().id()));
  int64_t Value = 0;
  if (From.isImm())
    Value = From.getImm();
  else if (!From.isExpr() || !From.getExpr()->evaluateAsAbsolute(Value))
    return {};
  return Operand::of(Operand::Kind::Immediate, llvm::SignExtend64(Value, Of.ImmediateBits));
}

void Translator::applyEncodingBits(const Shape &Of, llvm::ArrayRef<uint8_t> Bytes) {
  uint32_t LastWord = llvm::support::endian::read32le(Bytes.end() - 4);
  const Opcode &Op = *Of.Op;
  if (Of.HasDppOld)
    Operands[1].IsUndef = Op.Name.contains("_dpp8") || dppWritesAllLanes(LastWord);
  bool KeepsDestination = (Op.has(Trait::Sdwa) && Operands[0].IsDef &&
                           Operands[0].Reg.isPerLane() && sdwaKeepsRest(LastWord)) ||
                          (Op.is(Role::Select) && Op.Stem.starts_with("S_CMOV"));
  // LLVM decodes a destination either way.
  if (Op.is(Unit::Image) && Operands[0].IsDef && !imageReturns(Op, Bytes, Chip))
    Operands.erase(Operands.begin());
  if (KeepsDestination)
    Operands.push_back(implicitly(Operand::use(Operands[0].Reg)));
}

Instruction Translator::translate(const llvm::MCInst &Inst, llvm::ArrayRef<uint8_t> Bytes) {
  const Shape &Of = shapeOf(Inst.getOpcode());
  const llvm::MCInstrDesc &Desc = Mc.Opcodes->get(Inst.getOpcode());
  Operands.clear();
  for (const llvm::MCOperand &From : Inst) {
    // LLVM decodes the accumulator of a dual instruction's second half without its lowest bit.
    int Tied = Of.Op->has(Trait::Dual)
                   ? Desc.getOperandConstraint(Operands.size(), llvm::MCOI::TIED_TO)
                   : -1;
    Operands.push_back(operandOf(Tied < 0 ? From : Inst.getOperand(Tied), Of));
    Operands.back().IsDef = Operands.size() <= Desc.getNumDefs();
  }
  // From gfx90a on, LLVM decodes the kept half of a 16-bit load from LDS twice.
  if (Of.Op->is(Unit::Lds) && Operands.size() > Desc.getNumOperands())
    Operands.resize(Desc.getNumOperands());
  llvm::append_range(Operands, Of.Implicit);
  applyEncodingBits(Of, Bytes);
  return {.Op = Of.Op, .Operands = Operands};
}

} // namespace amdgpulint
