/// \file
/// Source: LLVM's SIInstructions.td for the pseudos, and the passes that expand them.
#include "checkers/model/semantics/Behaviour.h"

#include "checkers/model/semantics/Arithmetic.h"
#include "checkers/model/semantics/Transfer.h"

namespace amdgpulint {
namespace {

using enum Behaviour;

/// The first row that matches decides.
constexpr std::pair<Behaviour, llvm::StringRef> Rows[] = {
    {Lifetime, "LIFETIME_*"},
    {Placeholder, "S_NOP"},
    {Nothing, "ADJCALLSTACK* ATOMIC_FENCE S_WAITCNT* S_WAIT_* S_DELAY_ALU S_CLAUSE S_INST_PREFETCH "
              "S_SETPRIO* S_SLEEP* S_CODE_END S_VERSION S_SET_VGPR_MSB S_ROUND_MODE "
              "*_PREFETCH_* S_DCACHE_* S_ICACHE_INV S_GL1_INV BUFFER_GL* BUFFER_INV* BUFFER_WB* "
              "GLOBAL_INV GLOBAL_WB* V_NOP DS_NOP V_PIPEFLUSH SI_MASK_BRANCH"},
    {Copy, "COPY WWM_COPY PRED_COPY WQM SOFT_WQM STRICT_WQM S_INVERSE_BALLOT_* ARITH_FENCE"},
    {WholeWaveResult, "WWM STRICT_WWM"},
    {SetInactive, "V_SET_INACTIVE_*"},
    {Sequence, "REG_SEQUENCE"},
    {InsertPart, "INSERT_SUBREG"},
    {SwapHalves, "V_SWAP_B16"},
    {Dual, "V_DUAL_*"},
    {PackedMove, "V_PK_MOV_B32"},
    {ConditionalMove, "S_CMOV_* S_CMOVK_I32"},
    {IndexedRead, "V_MOVRELS_B32 S_MOVRELS_B* V_INDIRECT_REG_READ_*"},
    {IndexedWrite, "V_MOVRELD_B32* S_MOVRELD_B* *_INDIRECT_REG_WRITE_*"},
    {SetIndex, "S_SET_GPR_IDX_ON"},
    {EndIndex, "S_SET_GPR_IDX_OFF"},
    {SetM0, "SI_INIT_M0"},
    {SymbolAddress, "SI_PC_ADD_REL_OFFSET*"},
    {ProgramCounter, "S_GETPC_B64"},
    {InitExec, "SI_INIT_EXEC*"},
    {WakeAllLanes, "SI_INIT_WHOLE_WAVE SI_WHOLE_WAVE_FUNC_SETUP"},
    {LiveMask, "SI_LIVE_MASK SI_PS_LIVE"},
    {EndIfNoLanes, "SI_EARLY_TERMINATE_SCC0"},
    {Trap, "S_TRAP ENDPGM_TRAP SIMULATED_TRAP"},
    {Barrier, "S_BARRIER S_BARRIER_SIGNAL* S_BARRIER_WAIT"},
    {SetMode, "S_SETREG_* S_DENORM_MODE"},
    {Export, "EXP EXP_*"},
    {Gather, "DS_BPERMUTE_*"},
    {OpaqueAcrossLanes, "V_PERMLANE* DS_PERMUTE_* DS_SWIZZLE_*"},
    {ImageRead, "IMAGE_LOAD* IMAGE_SAMPLE* IMAGE_GATHER* IMAGE_GET* IMAGE_MSAA_* IMAGE_BVH*"},
    {Effect, "S_SENDMSG* S_SETHALT S_TTRACEDATA* S_INCPERFLEVEL S_DECPERFLEVEL "
             "S_MEMTIME S_MEMREALTIME S_GET_* S_BARRIER_* S_WAKEUP* S_MONITOR_SLEEP DS_GWS_*"},
};

constexpr llvm::StringRef OpaqueRows =
    "S_GETREG_B32 V_CVT_* V_DOT* V_INTERP_* V_QSAD_* V_MQSAD_* V_PERM_PK* V_SAT_PK* V_ASHR_PK_* "
    "V_PK_* LDS_* DS_PARAM_LOAD DS_DIRECT_LOAD";

Behaviour describe(const Opcode &Op) {
  if (Op.Name.contains("_indirect"))
    return Op.Name.ends_with("_read") ? IndexedRead : IndexedWrite;
  for (const auto &[Means, Patterns] : Rows)
    if (Op.matches(Patterns))
      return Means;
  if (Arithmetic::of(Op))
    return Computes;
  if (Transfer::of(Op))
    return Transfers;
  if (Op.isGeneric() || Op.matches("SI_BLOCK_SPILL_* *_WholeWave *_DVGPR") ||
      (Op.is(Role::BranchOther) && Op.Stem != "SI_BR_UNDEF"))
    return Unknown;
  if (!Op.is(Role::Other))
    return ByRole;
  if (Op.is(Unit::InlineAsm))
    return Op.Stem == "INLINEASM" ? InlineAsm : Unknown;
  if (Op.is(Unit::Meta))
    return Nothing;
  if (Op.has(Trait::Matrix) || Op.matches(OpaqueRows))
    return Opaque;
  if (Op.has(Trait::Store) || Op.has(Trait::Atomic) || Op.has(Trait::LdsDma))
    return Op.matches("*_BLOCK*") ? Unknown : Effect;
  return Op.has(Trait::Load) && !Op.matches("*_BLOCK*") ? Opaque : Unknown;
}

} // namespace

Behaviour behaviourOf(const Opcode &Op) {
  static const OpcodeTable<Behaviour> Table(describe);
  return Table[Op];
}

} // namespace amdgpulint
