/// \file
/// Sources: LLVM's AMDGPUHWEvents.cpp and SIMemoryLegalizer.cpp, and Gfx1250HazardPass.cpp and
/// InsertWaitAluPass.cpp of AMD's StinkyTofu assembler.
#include "checkers/model/Interlocks.h"

#include "checkers/model/WaveEffects.h"
#include "checkers/model/hazard/Classes.h"

namespace amdgpulint {
namespace {

constexpr uint32_t Expert = 2;

bool mayEnableRunningAhead(const Instruction &I) {
  constexpr uint32_t MultiGroupReplay = 1 << 25;
  std::optional<HardwareWrite> Write = hardwareWriteOf(I, hwreg::Mode);
  return Write && Write->Value.value_or(Write->Bits) & MultiGroupReplay;
}

RunsAhead runsAheadIn(const Function &F) {
  if (!F.Chip.has(feature::ReplayCounter) || F.Chip.Xnack == Target::Replay::Off)
    return RunsAhead::Never;
  if (F.WrittenAs != Form::Encoded || F.CalledAs == Convention::Callable ||
      llvm::any_of(F.Instructions, mayEnableRunningAhead))
    return RunsAhead::Yes;
  return F.Descriptor ? RunsAhead::NotInItsMode : RunsAhead::Perhaps;
}

/// Cache controls have no address, and a tensor operation has its own unit.
bool goesThroughTextureUnit(const Instruction &I) {
  return I.Op->isVmem() && !(I.has(Trait::Async) && I.is(Unit::Image)) &&
         !MemoryTraits::of(*I.Op).IsInvalidate &&
         MemoryTraits::of(*I.Op).Raises != Event::WriteBack;
}

} // namespace

Interlocks::Interlocks(const Function &F) {
  if (!F.Done.Waits)
    return;
  OfReplay = runsAheadIn(F);
  UsesExpertMode = usesExpertMode(F);
}

std::optional<bool> expertModeSetBy(const Instruction &I) {
  std::optional<HardwareWrite> Write = hardwareWriteOf(I, hwreg::SchedulingMode);
  if (!Write || !Write->Value || !(Write->Bits & Expert))
    return std::nullopt;
  return (*Write->Value & Expert) != 0;
}

bool setsUnknownSchedulingMode(const Instruction &I) {
  std::optional<HardwareWrite> Write = hardwareWriteOf(I, hwreg::SchedulingMode);
  return Write && Write->Bits & Expert && !Write->Value;
}

bool usesExpertMode(const Function &F) {
  return F.Chip.has(feature::ExpertScheduling) &&
         llvm::any_of(F.Instructions, [](auto &I) { return expertModeSetBy(I).value_or(false); });
}

std::optional<Event> replayEventOf(const Instruction &I) {
  if (I.is(Unit::Smem))
    return Event::ScalarReplay;
  return goesThroughTextureUnit(I) ? std::optional(Event::VectorReplay) : std::nullopt;
}

std::optional<Event> schedulingEventOf(const Instruction &I, const Function &F) {
  if (I.is(Unit::Lds))
    return Event::LdsSources;
  if (!I.is(Unit::Valu))
    return goesThroughTextureUnit(I) ? std::optional(Event::VectorSources) : std::nullopt;
  if (hazard::Profile::of(I, F).Is & hazard::Trans)
    return Event::ValuTranscendental;
  static const OpcodeTable<Event> Pipes([](const Opcode &Op) {
    if (Op.has(Trait::Matrix))
      return Op.matches("*_16X16X4_F32") ? Event::ValuPlain : Event::ValuMatrix;
    if (Op.matches("V_DOT*"))
      return Event::ValuMatrix;
    if (!Op.matches("*_F64*"))
      return Event::ValuPlain;
    return Op.matches("V_ADD_* V_MUL_* V_FMAC_* V_FMAAK_* V_FMAMK_* V_CMP* V_CVT_F64_* V_DUAL_*")
               ? Event::ValuPlainOrDouble
               : Event::ValuDouble;
  });
  return Pipes[*I.Op];
}

bool readsSourcesSlowly(const Instruction &I, const Target &Chip) {
  return I.has(Trait::Matrix) && Chip.Hazards & Gfx120x;
}

bool isUnrepeatable(const Instruction &I) {
  if (!I.is(Unit::Global) && !I.is(Unit::Flat))
    return false;
  // Without a memory operand, an atomic store and a volatile access look like any other.
  return I.has(Trait::Atomic) || I.Access.IsVolatile || (I.has(Trait::Store) && I.Sync.isAtomic());
}

} // namespace amdgpulint
