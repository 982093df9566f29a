/// \file
/// The terms in which a hazard is written down: who does what to which register, and the cure.
#pragma once

#include "checkers/model/Evidence.h"
#include "checkers/model/hazard/Classes.h"

#include <array>

namespace amdgpulint::hazard {

/// The operands through which an instruction takes part in a hazard.
enum class Port : uint8_t {
  None, ///< It takes part whatever its operands are.
  Read,
  /// Also the EXEC that every vector instruction reads.
  ReadOrMask,
  Write,
  /// Leaves out a VCC or EXEC that the opcode implies.
  NamedWrite,
  ReadOrWrite,
  /// The one source that comes from other lanes.
  DppSource,
  LaneSelect,
  LaneMask,
  WideData,
  /// A and B of a matrix instruction, with any index or scale.
  Factor,
  /// C of a matrix instruction, or the sum of a dot product.
  Accumulator,
};

/// \p O must be an element of `I.Operands`.
bool passes(Port Via, const Instruction &I, const Operand &O, const Target &Chip);

/// No source says that a hazard reaches from one half of a VGPR to the other.
inline bool shareBits(Register A, Register B) {
  return A.overlaps(B) && (A.Part == B.Part || A.Part == Half::Both || B.Part == Half::Both);
}

inline constexpr Register Sgprs{cell::Sgpr, cell::Vcc};
inline constexpr Register Vcc{cell::Vcc, 2};
inline constexpr Register SgprsAndVcc{cell::Sgpr, cell::Ttmp};
inline constexpr Register M0{cell::M0, 1};
inline constexpr Register Exec{cell::Exec, 2};
inline constexpr Register Scalars{cell::Sgpr, cell::FlatScratch};
inline constexpr Register ZeroFlags{cell::VccZero, 2};
inline constexpr Register ScratchBase{cell::FlatScratchBase, 2};
/// All that there are before gfx1250.
inline constexpr Register Vgprs{cell::Vgpr, 256};
inline constexpr Register Vectors{cell::Vgpr, cell::PhysicalEnd - cell::Vgpr};

/// One instruction of a hazard.
struct Step {
  Classes AnyOf = 0;
  Port Via = Port::None;
  Classes NoneOf = 0;

  bool admits(Classes Is) const { return Is & AnyOf && !(Is & NoneOf); }
};

/// What a repair puts before the last instruction of a hazard.
enum class Cure : uint8_t {
  None,
  WaitStates,
  /// As many `v_nop` as VALUs are missing.
  Valus,
  /// `s_waitcnt_depctr`, for the counter that the hazard lists among what clears it.
  DependencyWait,
  StoreWait,
  ScalarMove,
  VectorMove,
  VectorNop,
  ExportPause,
  AluIdle,
  TensorWait,
  /// `s_mov_b64 vcc, vcc`, and the same after a wait for scalar loads.
  RewriteVcc,
  WaitAndRewriteVcc,
  /// This one has no repair.
  Prefetch,
};

inline constexpr llvm::StringRef WaitPass = "si-insert-waitcnts";
inline constexpr llvm::StringRef SgprWaitPass = "amdgpu-wait-sgpr-hazards";

/// What all kinds of hazard have.
struct Hazard {
  Families On;
  /// Users write it after the rule's name. Rows that differ only in chips and distances share one.
  llvm::StringRef Name;
  Evidence Ground;
  /// A sentence without its full stop; `{0}` is the register.
  llvm::StringRef Trigger;
  Cure CuredBy = Cure::WaitStates;
  Classes ClearedBy = 0;
  /// If set, it is not certain that the code meets the hazard, and this could not be proved.
  llvm::StringRef Doubt;
  /// llc's name for the pass that should have cured it.
  llvm::StringRef Pass = "post-RA-hazard-rec";

  bool existsOn(const Target &Chip) const {
    return On & Chip.Hazards && !(On & Wave64Only && Chip.isWave32());
  }
};

/// A producer and a consumer that have been found close together.
struct Encounter {
  const Function &F;
  llvm::ArrayRef<Profile> Profiles;
  /// From the producer to the consumer, both included.
  llvm::ArrayRef<InstrId> Path;
  /// The operands that overlap; null for `Port::None`.
  const Operand *Produced, *Consumed;
  unsigned Has;

  const Instruction &producer() const { return F[Path.front()]; }
  const Instruction &consumer() const { return F[Path.back()]; }
  bool sameOperation() const { return producer().Op->Stem == consumer().Op->Stem; }
  llvm::ArrayRef<InstrId> between() const { return Path.drop_front().drop_back(); }
  unsigned countBetween(Classes Any) const {
    return llvm::count_if(between(), [&](InstrId I) { return Profiles[I].Is & Any; });
  }
};

/// A distance, which may depend on how long the producer takes.
struct Distance {
  std::array<uint8_t, 7> BySpeed;

  constexpr Distance(uint8_t Any) : BySpeed{Any, Any, Any, Any, Any, Any, Any} {}
  /// For an MFMA of 2, 4, 8 and 16 passes.
  constexpr Distance(uint8_t P2, uint8_t P4, uint8_t P8, uint8_t P16) : BySpeed{P2, P4, P8, P16} {}
  /// For each `WmmaSpeed`.
  constexpr explicit Distance(std::array<uint8_t, 7> BySpeed) : BySpeed(BySpeed) {}
  unsigned after(const Profile &Producer) const { return BySpeed[Producer.Speed]; }
};

/// A hazard that passes with distance.
struct Window {
  Hazard About;
  Step Producer, Consumer;
  /// Where their operands must overlap, unless a port is `None`.
  Register File;
  Distance Needs;
  /// A further condition.
  bool (*Only)(const Encounter &) = nullptr;
  /// The distance is counted in instructions of these classes; if there is none, in wait states.
  Classes CountedIn = 0;
  /// Later ones of these with the producer's register at the same port take its place.
  Classes ReplacedBy = 0;
};

/// A hazard that stays until something clears it. Its steps all touch one register.
struct Latch {
  Hazard About;
  /// If there is one, only a register that it touched earlier can be armed.
  Step Primer;
  Step Arm, Trip;
  /// At most 256 cells.
  Register File;
  Classes UnprimedBy = 0;
  /// What one of these writes no longer holds the value that armed it.
  Classes RewrittenBy = 0;
  /// The primer affects both registers of an aligned pair.
  bool PrimesPairs = false;
};

llvm::ArrayRef<Window> waitStateWindows();
llvm::ArrayRef<Window> matrixWindows();
llvm::ArrayRef<Window> rdnaWindows();
llvm::ArrayRef<Window> gfx1250Windows();
llvm::ArrayRef<Latch> vcczLatches();
llvm::ArrayRef<Latch> rdnaLatches();
llvm::ArrayRef<Latch> gfx1250Latches();

inline auto allWindows() {
  return std::array{waitStateWindows(), matrixWindows(), rdnaWindows(), gfx1250Windows()};
}
inline auto allLatches() { return std::array{vcczLatches(), rdnaLatches(), gfx1250Latches()}; }

} // namespace amdgpulint::hazard
