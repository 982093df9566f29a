/// \file
/// Source: LLVM's AMDGPULowerVGPREncoding.cpp.
#include "checkers/analysis/BankSetting.h"

#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

/// MODE has the banks in bits 19:12, with the destination first.
uint8_t fromMode(uint32_t Mode) { return llvm::rotr<uint8_t>(Mode >> 12, 2); }

/// Whether its first two sources are those of the first two slots, with no modifiers between.
bool listsSourcesBare(const Instruction &I) {
  static const OpcodeTable<bool> Table([](const Opcode &Op) {
    return Op.Name.ends_with("_e32") && !Op.matches("V_DUAL_* *16* V_FMAMK_* *REL*");
  });
  return Table[*I.Op];
}

} // namespace

bool BankSetting::isSwitch(const Instruction &I) {
  static const OpcodeTable<bool> Table(
      [](const Opcode &Op) { return Op.matches("S_SET_VGPR_MSB"); });
  return Table[*I.Op] && !I.Operands.empty();
}

void BankSetting::step(State &Now, const Instruction &I) const {
  if (isSwitch(I)) {
    Now = {static_cast<uint8_t>(I.Operands.front().Value)};
  } else if (std::optional<HardwareWrite> Write = hardwareWriteOf(I, hwreg::Mode)) {
    if (Write->Value && Chip.has(feature::SetregSetsBanks))
      Write = {~0U, static_cast<uint32_t>(I.sources().front().Value)};
    uint8_t Written = fromMode(Write->Bits);
    Now.Bits = (Now.Bits & ~Written) | (fromMode(Write->Value.value_or(0)) & Written);
    Now.Known = Write->Value ? Now.Known | Written : Now.Known & ~Written;
  }
}

bool BankSetting::join(State &Into, const State &From) const {
  uint8_t Agreed = Into.Known & From.Known & ~(Into.Bits ^ From.Bits);
  return std::exchange(Into.Known, Agreed) != Agreed;
}

const Operand *operandInWrongBank(const Instruction &I, BankSetting::State Banks) {
  using enum BankSlot;
  if (!I.Op->isVector())
    return nullptr;
  const Operand *Found = llvm::find_if(I.Operands, [&](const Operand &O) {
    if (O.IsImplicit || O.IsUndef || O.Reg.File != Bank::Vector)
      return false;
    unsigned Needed = (O.Reg.First - cell::Vgpr) / VgprsPerBank;
    auto Serves = [&](BankSlot Slot) { return Banks.bankOf(Slot).value_or(Needed) == Needed; };
    if (&O == I.Operands.begin() && O.IsDef)
      return !Serves(Destination);
    if (size_t Index = &O - I.sources().data(); Index < 2 && listsSourcesBare(I))
      return !Serves(static_cast<BankSlot>(Index));
    // A store's data, and a source that is tied to the result, go by the destination.
    bool MayBeDestination = !I.is(Unit::Valu) || I.results().empty() || I.writes(O.Reg.First);
    // The scales of a WMMA are always in the first bank.
    return !Serves(Source0) && !Serves(Source1) && !Serves(Source2) &&
           !(MayBeDestination && Serves(Destination)) &&
           !(Needed == 0 && I.Op->Stem.contains("_SCALE") && I.Op->Stem.starts_with("V_WMMA_"));
  });
  return Found == I.Operands.end() ? nullptr : Found;
}

} // namespace amdgpulint
