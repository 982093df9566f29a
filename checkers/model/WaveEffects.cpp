/// \file
/// Sources: `hasUnwantedEffectsWhenEXECEmpty` in LLVM's SIInstrInfo.cpp, less what is only
/// wasteful or unknown there, and the encodings in SIDefines.h.
#include "checkers/model/WaveEffects.h"

#include "llvm/Support/MathExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr std::pair<StringRef, StringRef> Effects[] = {
    {"S_SETHALT", "halts the wave"},
    {"S_SETKILL", "kills the wave"},
    {"S_TRAP", "traps"},
    {"S_SENDMSG S_SENDMSGHALT", "sends its message"},
    {"S_STORE_* S_BUFFER_STORE_* S_SCRATCH_STORE_* S_ATOMIC_* S_BUFFER_ATOMIC_*", "writes memory"},
    {"S_DCACHE_DISCARD*", "discards cached data"},
    {"S_BARRIER S_BARRIER_SIGNAL* S_BARRIER_WAIT S_BARRIER_LEAVE* S_BARRIER_JOIN* S_BARRIER_INIT*",
     "takes part in the barrier"},
    {"S_WAKEUP_BARRIER*", "wakes the waves at the barrier"},
    {"TENSOR_*", "moves its tensor"},
    {"DS_GWS_* DS_ORDERED_COUNT", "synchronises with other waves"},
    {"EXP_DONE EXP_ROW_DONE", "ends the wave's exports"},
};

enum class ModeOperands : uint8_t { None, ValueAndField, Rounding, Denormals };

struct Facts {
  StringRef Effect;
  bool SendsMessage = false;
  ModeOperands Mode = ModeOperands::None;
};

Facts describe(const Opcode &Op) {
  Facts Known{.SendsMessage = Op.matches("S_SENDMSG")};
  for (const auto &[Patterns, Effect] : Effects)
    if (Op.matches(Patterns))
      Known.Effect = Effect;
  Known.Mode = Op.matches("S_SETREG_*")      ? ModeOperands::ValueAndField
               : Op.matches("S_ROUND_MODE")  ? ModeOperands::Rounding
               : Op.matches("S_DENORM_MODE") ? ModeOperands::Denormals
                                             : ModeOperands::None;
  return Known;
}

const OpcodeTable<Facts> Table(describe);

HardwareWrite writeOf(const Operand &Value, unsigned Offset, unsigned Size) {
  HardwareWrite Write{llvm::maskTrailingOnes<uint32_t>(Size) << Offset};
  if (Value.isImmediate())
    Write.Value = static_cast<uint32_t>(Value.Value) << Offset & Write.Bits;
  return Write;
}

} // namespace

StringRef effectWithoutLanes(const Instruction &I, const Target &Chip) {
  StringRef Effect = Table[*I.Op].Effect;
  return Effect.empty() || releasesVgprs(I, Chip) ? "" : Effect;
}

bool releasesVgprs(const Instruction &I, const Target &Chip) {
  constexpr int64_t Deallocate = 3;
  if (!Chip.has(feature::VgprDealloc) || !I.is(Unit::Salu) || !Table[*I.Op].SendsMessage)
    return false;
  const Operand *Message = I.find(Operand::Kind::Immediate);
  return Message && Message->Value == Deallocate;
}

unsigned hardwareRegisterOf(const Instruction &I) {
  return I.sources().empty() ? 0 : I.sources().back().Value & 63;
}

std::optional<HardwareWrite> hardwareWriteOf(const Instruction &I, unsigned Number) {
  if (!I.is(Unit::Salu) || Table[*I.Op].Mode != ModeOperands::ValueAndField ||
      hardwareRegisterOf(I) != Number)
    return std::nullopt;
  int64_t Field = I.sources().back().Value;
  return writeOf(I.sources().front(), Field >> 6 & 31, (Field >> 11 & 31) + 1);
}

std::optional<ModeWrite> modeWriteOf(const Instruction &I) {
  ModeOperands Kind = Table[*I.Op].Mode;
  if (Kind == ModeOperands::None || I.sources().empty())
    return std::nullopt;
  std::optional<HardwareWrite> Write =
      Kind == ModeOperands::ValueAndField
          ? hardwareWriteOf(I, hwreg::Mode)
          : writeOf(I.sources().front(), Kind == ModeOperands::Denormals ? 4 : 0, 4);
  if (!Write || !static_cast<uint8_t>(Write->Bits))
    return std::nullopt;
  return ModeWrite{static_cast<uint8_t>(Write->Bits), Write->Value};
}

} // namespace amdgpulint
