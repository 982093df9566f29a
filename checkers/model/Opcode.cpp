#include "checkers/model/Opcode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// \p Patterns is a list of words; a `*` at either end of one stands for any text.
bool matches(StringRef Stem, StringRef Patterns) {
  for (std::string_view Name = Stem, Rest = Patterns; !Rest.empty();) {
    std::string_view Word = Rest.substr(0, Rest.find(' '));
    Rest.remove_prefix(std::min(Word.size() + 1, Rest.size()));
    bool AnyStart = Word.starts_with('*');
    Word.remove_prefix(AnyStart);
    bool AnyEnd = Word.ends_with('*');
    Word.remove_suffix(AnyEnd);
    // Most words are ruled out by their first letter.
    if (!AnyStart && !Word.empty() && !Name.starts_with(Word.front()))
      continue;
    if (AnyStart ? (AnyEnd ? Name.find(Word) != std::string_view::npos : Name.ends_with(Word))
                 : (AnyEnd ? Name.starts_with(Word) : Name == Word))
      return true;
  }
  return false;
}

template <typename Meaning> struct Row {
  Meaning Means;
  StringRef Patterns;
};

/// The first row that matches decides.
template <typename Meaning, size_t N>
Meaning lookUp(const Row<Meaning> (&Rows)[N], StringRef Stem) {
  for (const Row<Meaning> &R : Rows)
    if (matches(Stem, R.Patterns))
      return R.Means;
  return Meaning();
}

constexpr Row<Unit> Units[] = {
    {Unit::Valu, "V_* SI_SPILL_S32_TO_VGPR SI_RESTORE_S32_FROM_VGPR"},
    {Unit::Smem, "S_LOAD_* S_STORE_* S_BUFFER_* S_SCRATCH_* S_ATOMIC_* S_DCACHE_* S_ATC_PROBE* "
                 "S_PREFETCH_* S_MEMTIME S_MEMREALTIME S_GL1_INV S_GET_WAVEID_IN_WORKGROUP"},
    {Unit::Salu, "S_*"},
    {Unit::Buffer, "BUFFER_* TBUFFER_*"},
    {Unit::Image, "IMAGE_* TENSOR_*"},
    {Unit::Flat, "FLAT_*"},
    {Unit::Global, "GLOBAL_* CLUSTER_*"},
    {Unit::Scratch, "SCRATCH_*"},
    {Unit::LdsParam, "LDS_* DS_PARAM_LOAD DS_DIRECT_LOAD"},
    {Unit::Lds, "DS_*"},
    {Unit::Export, "EXP EXP_*"},
    {Unit::InlineAsm, "INLINEASM*"},
    {Unit::Meta, "DBG_* CFI_INSTRUCTION *_LABEL KILL IMPLICIT_DEF LIFETIME_* PSEUDO_PROBE "
                 "ARITH_FENCE FAKE_USE MEMBARRIER JUMP_TABLE_DEBUG_INFO RELOC_NONE "
                 "CONVERGENCECTRL_* IGLP_OPT SCHED_* WAVE_BARRIER SI_MASKED_UNREACHABLE "
                 "SI_MASK_BRANCH ASYNCMARK WAIT_ASYNCMARK"},
    {Unit::Pseudo, "COPY* *_COPY PHI REG_SEQUENCE *_SUBREG SUBREG_TO_REG INIT_UNDEF G_* SI_* "
                   "ADJCALLSTACK* ATOMIC_FENCE AV_MOV_* ENTER_* EXIT_* *WQM *WWM FPTRUNC_* GET_* "
                   "WAVE_REDUCE_* ENDPGM_TRAP SIMULATED_TRAP PATCHABLE_* FENTRY_CALL"},
};

constexpr Row<Role> Roles[] = {
    {Role::Copy, "COPY WWM_COPY PRED_COPY S_MOV_B* S_MOVK_I32 V_MOV_B32 V_MOV_B64* AV_MOV_* "
                 "V_ACCVGPR_* V_DUAL_MOV_B32_X_MOV_B32"},
    {Role::Swap, "V_SWAP_B32"},
    {Role::Phi, "PHI G_PHI"},
    {Role::Undef, "IMPLICIT_DEF G_IMPLICIT_DEF INIT_UNDEF"},
    {Role::ReadLane, "V_READLANE_B32 SI_RESTORE_S32_FROM_VGPR"},
    {Role::WriteLane, "V_WRITELANE_B32 SI_SPILL_S32_TO_VGPR"},
    {Role::ReadFirstLane, "V_READFIRSTLANE_B32"},
    {Role::Compare, "V_CMP_* V_CMPS_*"},
    {Role::CompareExec, "V_CMPX_* V_CMPSX_*"},
    {Role::SaveExec, "*_SAVEEXEC_*"},
    {Role::WriteExec, "*_WREXEC_*"},
    {Role::Bitwise, "S_AND_* S_OR_* S_XOR_* S_ANDN2_* S_ORN2_* S_NAND_* S_NOR_* S_XNOR_* S_NOT_*"},
    {Role::Select, "S_CSELECT_* S_CMOV_* S_CMOVK_*"},
    {Role::WholeQuad, "S_WQM_*"},
    {Role::EnterWholeWave, "ENTER_WWM ENTER_STRICT_WWM"},
    {Role::EnterWholeQuad, "ENTER_STRICT_WQM"},
    {Role::LeaveWholeWave, "EXIT_WWM EXIT_STRICT_*"},
    {Role::If, "SI_IF G_SI_IF"},
    {Role::Else, "SI_ELSE G_SI_ELSE"},
    {Role::Loop, "SI_LOOP G_SI_LOOP"},
    {Role::IfBreak, "SI_IF_BREAK"},
    {Role::EndIf, "SI_END_CF"},
    {Role::KillLanes, "SI_KILL_I1* SI_KILL_F32* SI_DEMOTE_*"},
    {Role::Branch, "S_BRANCH G_BR"},
    {Role::BranchExecZero, "S_CBRANCH_EXECZ SI_MASK_BRANCH"},
    {Role::BranchExecNonZero, "S_CBRANCH_EXECNZ SI_WATERFALL_LOOP"},
    {Role::BranchVccZero, "S_CBRANCH_VCCZ"},
    {Role::BranchVccNonZero, "S_CBRANCH_VCCNZ"},
    {Role::BranchScc, "S_CBRANCH_SCC*"},
    {Role::BranchOther, "S_CBRANCH_* S_SUBVECTOR_LOOP_* SI_BR_UNDEF G_BRCOND "
                        "SI_NON_UNIFORM_BRCOND_PSEUDO"},
    {Role::IndirectJump, "S_SETPC_B64 S_ADD_PC_I64"},
    {Role::Call, "SI_CALL* G_SI_CALL S_SWAPPC_B64 S_CALL_B64"},
    {Role::TailCall, "SI_TCRETURN* SI_CS_CHAIN_TC*"},
    {Role::Return, "SI_RETURN* SI_WHOLE_WAVE_FUNC_RETURN S_RFE_*"},
    {Role::EndProgram, "S_ENDPGM* ENDPGM_TRAP"},
    {Role::Other, "S_WAITCNT_DEPCTR S_WAIT_EVENT S_WAIT_ALU"},
    {Role::Wait, "S_WAITCNT* S_WAIT_*"},
    {Role::Nop, "S_NOP"},
    {Role::Fence, "ATOMIC_FENCE G_FENCE"},
};

constexpr Row<Role> IrRoles[] = {
    {Role::Phi, "phi"},
    {Role::Copy, "bitcast freeze"},
    {Role::Select, "select"},
    {Role::Return, "ret"},
    {Role::Call, "call invoke"},
    {Role::TailCall, "llvm.amdgcn.cs.chain*"},
    {Role::EndProgram, "llvm.amdgcn.endpgm"},
};

constexpr Row<uint8_t> TruthTables[] = {
    {truth::And, "S_AND_*"},
    {truth::Or, "S_OR_*"},
    {truth::Xor, "S_XOR_*"},
    {truth::AndNotA, "S_ANDN1_*"},
    {truth::AndNotB, "S_ANDN2_*"},
    {truth::NotA | truth::B, "S_ORN1_*"},
    {truth::A | truth::NotB, "S_ORN2_*"},
    {truth::NotA | truth::NotB, "S_NAND_*"},
    {truth::NotA & truth::NotB, "S_NOR_*"},
    {truth::NotA ^ truth::B, "S_XNOR_*"},
    {truth::NotA, "S_NOT_*"},
};

std::string stemOf(StringRef Name) {
  llvm::SmallVector<StringRef> Parts(llvm::split(Name, '_'));
  llvm::erase_if(Parts, [](StringRef Part) { return !Part.empty() && llvm::isLower(Part[0]); });
  return llvm::join(Parts, "_");
}

void set(Opcode &Op, Trait T, bool Holds) { Op.Traits |= Holds ? static_cast<uint16_t>(T) : 0; }

void classifyMemory(Opcode &Op) {
  StringRef Stem = Op.Stem;
  bool Load = matches(Stem, "*_LOAD* DS_READ* IMAGE_SAMPLE* IMAGE_GATHER* IMAGE_GET* IMAGE_BVH*");
  bool Store = matches(Stem, "*_STORE* DS_WRITE*");
  bool Atomic =
      Stem.contains("_ATOMIC_") || (Op.is(Unit::Lds) && !Load && !Store &&
                                    !matches(Stem, "DS_NOP DS_GWS_* DS_SWIZZLE_* *PERMUTE_*"));
  set(Op, Trait::Load, Load);
  set(Op, Trait::Store, Store);
  set(Op, Trait::Atomic, Atomic);
  set(Op, Trait::LdsDma, Op.isVmem() && Load && Stem.contains("_LDS"));
  set(Op, Trait::Async, matches(Stem, "*_ASYNC_* TENSOR_*"));
}

void classify(Opcode &Op) {
  StringRef Name = Op.Name, Stem = Op.Stem;
  Op.RunsOn = lookUp(Units, Stem);
  Op.Does = lookUp(Roles, Stem);
  Op.Truth = lookUp(TruthTables, Stem);
  set(Op, Trait::Dpp, Name.contains_insensitive("_dpp"));
  set(Op, Trait::Sdwa, Name.contains("_sdwa"));
  set(Op, Trait::Soft, Name.ends_with("_soft") || Name.ends_with("_lds_direct"));
  set(Op, Trait::WholeWave, matches(Stem, "WWM_COPY SI_SPILL_WWM_* V_SET_INACTIVE_*"));
  set(Op, Trait::Dual, Stem.starts_with("V_DUAL_"));
  set(Op, Trait::Matrix,
      matches(Stem, "V_MFMA_* V_SMFMAC_* V_WMMA_* V_SWMMAC_*") && !Stem.contains("_LD_SCALE"));
  if (Op.isVmem() || Op.is(Unit::Smem) || Op.is(Unit::Lds) || Op.is(Unit::LdsParam))
    classifyMemory(Op);

  if (Op.is(Role::Copy) &&
      (Op.has(Trait::Dpp) || Op.has(Trait::Sdwa) || Name.contains("_indirect")))
    Op.Does = Role::Other;
  else if (Op.is(Role::IndirectJump) && Name.ends_with("_return"))
    Op.Does = Role::Return;
  else if (Op.is(Unit::Pseudo) && Stem.starts_with("SI_SPILL_"))
    Op.Does = Stem.contains("_RESTORE") ? Role::Reload : Role::Spill;
}

struct Interned {
  llvm::BumpPtrAllocator Arena;
  llvm::StringMap<Opcode> ByName;
};

const Opcode &intern(StringRef Name, void (*Classify)(Opcode &)) {
  static Interned All;
  auto [Entry, IsNew] = All.ByName.try_emplace(Name);
  Opcode &Op = Entry->second;
  if (IsNew) {
    Op.Name = Entry->first();
    Op.Stem = llvm::StringSaver(All.Arena).save(stemOf(Name));
    Op.Id = All.ByName.size() - 1;
    Classify(Op);
  }
  return Op;
}

} // namespace

const Opcode &Opcode::named(StringRef Name) { return intern(Name, classify); }

bool Opcode::matches(StringRef Patterns) const { return amdgpulint::matches(Stem, Patterns); }

const Opcode &Opcode::ofIr(StringRef Name) {
  return intern(Name, [](Opcode &Op) {
    Op.Stem = Op.Name;
    Op.RunsOn = Op.Name == "asm" ? Unit::InlineAsm : Op.Name == "argument" ? Unit::Meta : Unit::Ir;
    Op.Does = lookUp(IrRoles, Op.Name);
    set(Op, Trait::Atomic, Op.matches("atomicrmw cmpxchg *.atomic.*"));
  });
}

} // namespace amdgpulint
