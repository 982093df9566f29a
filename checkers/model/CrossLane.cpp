#include "checkers/model/CrossLane.h"

#include "checkers/model/Modifiers.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

using enum Dependence;

struct Row {
  /// Intrinsics without `llvm.amdgcn.`, and the stems of opcodes.
  StringRef Patterns;
  CrossLane Is;
};

constexpr CrossLane Dpp = {"DPP", OnMask};
constexpr StringRef RowPermute = "permlane16";

/// Source: the descriptions in LLVM's IntrinsicsAMDGPU.td. The first row that matches decides.
constexpr Row Rows[] = {
    {"readfirstlane* V_READFIRSTLANE_*", {"readfirstlane", OnMask, true, true}},
    {"readlane* V_READLANE_*", {"readlane", OnSources, true, true}},
    {"writelane* V_WRITELANE_*", {"writelane"}},
    {"ballot* icmp* fcmp*", {"ballot", OnMask, true}},
    {"inverse.ballot* S_INVERSE_BALLOT_*", {"inverse.ballot"}},
    {"wqm.vote", {"wqm.vote", OnMask}},
    {"mov.dpp* update.dpp*", Dpp},
    {"ds.swizzle* DS_SWIZZLE_*", {"ds_swizzle", OnMask}},
    {"ds.bpermute.fi* DS_BPERMUTE_FI_*", {"ds_bpermute", OnSources}},
    {"ds.bpermute wave.shuffle* DS_BPERMUTE_*", {"ds_bpermute", OnMask}},
    {"ds.permute DS_PERMUTE_*", {"ds_permute", OnMask}},
    {"permlane.idx.gen V_PERMLANE_IDX_GEN_*", {}},
    {"permlane64* V_PERMLANE64_*", {"permlane64", OnSources}},
    {"permlane16.swap permlane32.swap V_PERMLANE16_SWAP_* V_PERMLANE32_SWAP_*",
     {"permlane swap", OnMask}},
    {"permlane16* permlanex16* V_PERMLANE16_* V_PERMLANEX16_*", {RowPermute, OnMask}},
    {"permlane* V_PERMLANE*", {"permlane", OnMask}},
    {"set.inactive* V_SET_INACTIVE_*", {"set.inactive", OnMask}},
    {"wwm* strict.wwm* WWM STRICT_WWM", {"wwm"}},
    {"wqm.demote", {}},
    {"wqm* softwqm* strict.wqm* WQM SOFT_WQM STRICT_WQM", {"wqm"}},
    {"wave.reduce.add* wave.reduce.sub* wave.reduce.xor* wave.reduce.fadd* wave.reduce.fsub* "
     "WAVE_REDUCE_ADD_* WAVE_REDUCE_SUB_* WAVE_REDUCE_XOR_* WAVE_REDUCE_FADD_* WAVE_REDUCE_FSUB_*",
     {"wave.reduce", OnMask, true}},
    {"wave.reduce.* WAVE_REDUCE_*", {"wave.reduce", OnMask, true, true}},
    {"mfma.* smfmac.* V_MFMA_* V_SMFMAC_*", {"MFMA", OnFullWave}},
    {"wmma.* swmmac.* V_WMMA_* V_SWMMAC_*", {"WMMA", OnFullWave}},
    {"ds.read.tr* ds.load.tr* global.load.tr* DS_READ_B64_TR_* DS_READ_B96_TR_* DS_LOAD_TR* "
     "GLOBAL_LOAD_TR*",
     {"transposing load", OnFullWave}},
    {"cvt.scale.pk* V_CVT_SCALE_PK*", {"scaled conversion", OnMask}},
    {"cooperative.atomic.*", {"cooperative atomic", OnMask}},
    {"ds.append* ds.consume* DS_APPEND DS_CONSUME", {"ds_append", OnMask, true}},
    {"cluster.load.* CLUSTER_LOAD_*", {"cluster load", Suspected}},
    {"global.load.monitor.* flat.load.monitor.* *_LOAD_MONITOR_*", {"monitored load", Suspected}},
    // An explicit level of detail, or explicit gradients, take nothing from the rest of the quad.
    {"image.sample.l* image.sample.c.l* image.sample.d.* image.sample.c.d.* image.sample.cd.* "
     "image.sample.c.cd.* image.gather4.l* image.gather4.c.l* IMAGE_SAMPLE_L* IMAGE_SAMPLE_C_L* "
     "IMAGE_SAMPLE_D_* IMAGE_SAMPLE_C_D_* IMAGE_SAMPLE_CD_* IMAGE_SAMPLE_C_CD_* IMAGE_GATHER4_L* "
     "IMAGE_GATHER4_C_L*",
     {}},
    {"image.sample.* image.gather4.* image.getlod.* IMAGE_SAMPLE_* IMAGE_GATHER4_* IMAGE_GET_LOD*",
     {"implicit-LOD sample", OnSources}},
};

CrossLane describe(const Opcode &Op) {
  if (Op.has(Trait::Dpp))
    return Dpp;
  if (Op.is(Role::Compare))
    return {"ballot", OnMask};
  Opcode Bare = Op;
  if (Op.is(Unit::Ir) && !Bare.Stem.consume_front("llvm.amdgcn.")) {
    if (Op.Name == "call.crosslane")
      return {"call", OnMask};
    return Op.Name == "call.convergent" ? CrossLane{"call", Suspected} : CrossLane();
  }
  const Row *Found = llvm::find_if(Rows, [&](const Row &R) { return Bare.matches(R.Patterns); });
  return Found == std::end(Rows) ? CrossLane() : Found->Is;
}

/// The intrinsic's last operand but one; in MIR, `op_sel` among the first source's modifiers.
bool fetchesInactiveLanes(const Instruction &I) {
  llvm::ArrayRef<Operand> Sources = I.sources();
  if (Sources.size() < 2)
    return false;
  return I.is(Unit::Valu) ? Sources.front().Value & modifier::OpSel : Sources.end()[-2].Value;
}

StringRef symbolOf(const Function &F, const Instruction &I) {
  const Operand *Symbol = I.find(Operand::Kind::Symbol);
  return Symbol ? F.Symbols[Symbol->Value] : "";
}

} // namespace

CrossLane crossLaneOf(const Opcode &Op) {
  static const OpcodeTable<CrossLane> Table(describe);
  return Table[Op];
}

CrossLane crossLaneOf(const Function &F, const Instruction &I) {
  if (I.is(Unit::InlineAsm))
    return crossLaneOfAssembly(symbolOf(F, I));
  CrossLane Result = crossLaneOf(operationOf(F, I));
  if (Result.Family == RowPermute && fetchesInactiveLanes(I))
    Result.Depends = OnSources;
  return Result;
}

CrossLane crossLaneOfAssembly(StringRef Text) {
  auto Mentions = [&](std::initializer_list<StringRef> Words) {
    return llvm::any_of(Words, [&](StringRef Word) { return Text.contains_insensitive(Word); });
  };
  if (Mentions({"v_readfirstlane", "dpp", "quad_perm:", " row_", " wave_sh", " wave_ro",
                "v_permlane", "ds_swizzle", "permute_b32", ", exec"}))
    return {"inline assembly", OnMask};
  if (Mentions({"v_readlane", "v_mfma", "v_smfmac", "v_wmma", "v_swmmac"}))
    return {"inline assembly", OnSources};
  return {};
}

const Opcode &operationOf(const Function &F, const Instruction &I) {
  if (I.is(Unit::Pseudo) && I.Op->Name.starts_with("G_INTRINSIC"))
    return Opcode::ofIr(symbolOf(F, I));
  return *I.Op;
}

bool readsAsLaneMask(const Instruction &I, const Operand &Source) {
  if (I.Op->isStructuredControlFlow() || I.is(Role::SaveExec) || I.is(Role::KillLanes))
    return true;
  static const OpcodeTable<bool> EndsInMask([](const Opcode &Op) {
    return Op.matches("V_CNDMASK_* V_ADDC_* V_SUBB_* V_SUBBREV_* V_SET_INACTIVE_*");
  });
  if (!EndsInMask[*I.Op])
    return I.is(Role::Copy) && (I.writes(cell::Vcc) || I.writes(cell::Exec));
  auto Sources = llvm::reverse(I.sources());
  auto Last = llvm::find_if(Sources, std::mem_fn(&Operand::isRegister));
  return Last != Sources.end() && &*Last == &Source;
}

} // namespace amdgpulint
