#include "checkers/model/Access.h"
#include "driver/input/mc/CodeReader.h"
#include "driver/input/mc/Machine.h"
#include "driver/input/mc/Translator.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"

#include <gmock/gmock.h>
#include <random>

using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace amdgpulint {
namespace {

struct Reading {
  std::vector<Function> Functions;
  std::vector<std::string> Refusals;
};

Reading read(StringRef Cpu, const std::string &Text) {
  Reading Result;
  CodeSink Sink{
      [](StringRef) { return true; },
      [&](const Snapshot &Code) { Result.Functions.push_back(Code.function()); },
      [&](const Unchecked &U) { Result.Refusals.push_back(U.Function + ": " + U.Reason); }};
  Source Input = llvm::cantFail(Source::fromText("test.s", Text));
  if (llvm::Error E = readAssembly(Input, Target::named(Cpu), Sink))
    Result.Refusals.push_back(llvm::toString(std::move(E)));
  return Result;
}

Function only(StringRef Cpu, const std::string &Text) {
  Reading Result = read(Cpu, Text);
  EXPECT_THAT(Result.Refusals, IsEmpty());
  EXPECT_EQ(Result.Functions.size(), 1U);
  return Result.Functions.at(0);
}

/// The registers: `=` marks a result, `+` an implicit one, and `?` one whose value does not matter.
std::string registersOf(const Instruction &I, const Target &Chip = {}) {
  std::vector<std::string> Words;
  for (const Operand &O : I.Operands)
    if (O.Reg.Count && O.Reg.First != cell::Mode &&
        (O.Reg.First != cell::M0 || accessOf(I, O, Chip).Count))
      Words.push_back(std::string(O.IsImplicit ? "+" : "") + (O.IsDef ? "=" : "") +
                      (O.IsUndef ? "?" : "") + O.Reg.str());
  return llvm::join(Words, " ");
}

std::string edgesOf(const Function &F) {
  std::vector<std::string> Edges;
  for (const Block &B : F.Blocks)
    for (BlockId To : B.Successors)
      Edges.push_back(std::to_string(B.Id) + ">" + std::to_string(To));
  return llvm::join(Edges, " ");
}

TEST(EncodedOperands, AreWhatTheHardwareTouches) {
  const char *Cases[][3] = {
      {"gfx803", "v_add_u32 v0, vcc, v1, v2", "=v0 v1 v2 +=vcc +exec"},
      {"gfx900", "v_add_u32 v0, v1, v2", "=v0 v1 v2 +exec"},
      {"gfx803", "ds_read_b32 v0, v1", "=v0 v1 +m0 +exec"},
      {"gfx900", "ds_read_b32 v0, v1", "=v0 v1 +exec"},
      {"gfx900", "ds_read_b32 v0, v1 gds", "=v0 v1 +m0 +exec"},
      {"gfx1030", "ds_read_b32 v0, v1 gds", "=v0 v1 +exec_lo +m0"},
      {"gfx1100", "ds_store_b32 v0, v1 gds", "v0 v1 +exec_lo +m0"},
      {"gfx1200", "ds_load_2addr_b32 v[0:1], v2 offset0:1 offset1:2", "=v[0:1] v2 +exec_lo"},
      {"gfx900", "ds_append v0", "=v0 +m0 +exec"},
      {"gfx900", "ds_read_u16_d16 v0, v1", "=v0 v1 v0 +exec"},
      {"gfx900", "v_writelane_b32 v0, s1, 2", "=v0 s1 v0"},
      {"gfx900", "s_cmov_b64 exec, s[0:1]", "=exec s[0:1] +scc +exec"},
      {"gfx1030", "v_cmp_eq_u32 vcc_lo, v0, v1", "v0 v1 +=vcc_lo +exec_lo"},
      {"gfx1030", "v_cmp_eq_u32 vcc, v0, v1", "v0 v1 +=vcc +exec"},
      {"gfx1030", "v_cmp_eq_u32 s[4:5], v0, v1", "=s[4:5] v0 v1 +exec"},
      {"gfx1030", "s_and_saveexec_b32 s0, s1", "=s0 s1 +=exec_lo +=scc +exec_lo"},
      {"gfx900", "v_mov_b32 v0, v1 row_shl:1", "=v0 v0 v1 +exec"},
      {"gfx900", "v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0", "=v0 ?v0 v1 +exec"},
      {"gfx900", "v_mov_b32 v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", "=v0 v1 +exec +v0"},
      {"gfx900", "v_mov_b32 v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD", "=v0 v1 +exec"},
      {"gfx90a", "global_load_dwordx2 a[2:3], v[4:5], off", "=a[2:3] v[4:5] +exec"},
      {"gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_fmac_f32 v3, v4, v5",
       "=v0 =v3 v1 v4 v5 v3 +exec_lo"},
  };
  for (auto [Cpu, Text, Expected] : Cases)
    EXPECT_EQ(registersOf(only(Cpu, Text + std::string("\ns_endpgm"))[0], Target::named(Cpu)),
              Expected)
        << Cpu << ": " << Text;
}

TEST(EncodedOperands, HaveSignedImmediates) {
  Function F = only("gfx900", "s_movk_i32 s0, 0xfffe\ns_mov_b32 s0, 0xffff0000\ns_endpgm");
  EXPECT_EQ(F[0].Operands[1].Value, -2);
  EXPECT_EQ(F[1].Operands[1].Value, -65536);
}

/// The decoder's caches and short cuts must not show.
TEST(Decoder, AgreesWithLlvmOnRandomEncodings) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (StringRef Cpu : {"gfx803", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1200"}) {
    Target Chip = Target::named(Cpu);
    Machine Mc(Chip, "");
    Translator Plain(Mc, Chip);
    std::unique_ptr<llvm::MCDisassembler> Llvm(
        Mc.Backend.createMCDisassembler(*Mc.Subtarget, Mc.Context));
    Decoder Cached(Chip);
    unsigned Compared = 0;
    for (unsigned Round = 0; Round < 20000; ++Round) {
      // VOP1, VOP2 and VOPC, or VOP3 without modifiers.
      uint32_t Words[3] = {static_cast<uint32_t>(Random() >> 1), 0, 0};
      if (Round % 2) {
        Words[0] = (Chip.Major < 10 ? 0xd0000000 : 0xd4000000) | (Words[0] & 0x03ff00ff);
        Words[1] = Random() & (Round % 4 == 1 ? 0x7ffffff : 0x3ffff);
      }
      llvm::ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Words), sizeof Words);
      llvm::MCInst Inst;
      uint64_t Size = 0;
      bool IsValid = false;
      crashIn([&] { IsValid = Llvm->getInstruction(Inst, Size, Bytes, 0, llvm::nulls()); });
      if (!IsValid || !llvm::all_of(Inst, std::mem_fn(&llvm::MCOperand::isValid)))
        continue;
      Instruction Expected = Plain.translate(Inst, Bytes.take_front(Size));
      const Decoded &Got = *Cached.decode(Bytes.take_front(Size), 0).front().What;
      ASSERT_EQ(Got.Model.Op, Expected.Op) << Cpu.str() << std::hex << ' ' << Words[0];
      ASSERT_EQ(Got.Size, Size);
      ASSERT_EQ(registersOf(Got.Model), registersOf(Expected)) << Expected.Op->Name.str();
      ASSERT_TRUE(llvm::equal(Got.Model.Operands, Expected.Operands,
                              [](auto &A, auto &B) { return A.Value == B.Value; }));
      ++Compared;
    }
    EXPECT_GT(Compared, 5000U) << Cpu.str();
  }
}

TEST(ControlFlow, FollowsBranchesAndLeavesOutDeadCode) {
  Function F = only("gfx900", R"(
top:  s_cbranch_scc0 done
      s_branch top
      v_mov_b32 v0, 0
done: s_endpgm
      s_nop 0)");
  EXPECT_EQ(edgesOf(F), "0>1 1>2 1>3 2>1");
  EXPECT_EQ(F.Instructions.size(), 3U);
  EXPECT_EQ(F[0].find(Operand::Kind::Block)->Value, 3);
  EXPECT_EQ(F.CalledAs, Convention::Entry);
}

TEST(ControlFlow, TellsALongBranchFromAReturn) {
  Function F = only("gfx900", R"(
      s_getpc_b64 s[30:31]
post: s_add_u32 s30, s30, (far - post) & 0xffffffff
      s_addc_u32 s31, s31, (far - post) >> 32
      s_setpc_b64 s[30:31]
far:  s_setpc_b64 s[30:31])");
  EXPECT_EQ(edgesOf(F), "0>1");
  EXPECT_FALSE(F.isReturn(F[3]));
  EXPECT_TRUE(F.isReturn(F[4]));
  EXPECT_EQ(F.CalledAs, Convention::Callable);
}

TEST(ControlFlow, FollowsALongBranchOfEitherSign) {
  Function F = only("gfx900", R"(
      s_getpc_b64 s[0:1]
      s_add_i32 s2, far, 4
      s_cmp_ge_i32 s2, 0
      s_cbranch_scc1 forward
      s_abs_i32 s2, s2
      s_sub_u32 s0, s0, s2
      s_subb_u32 s1, s1, 0
      s_setpc_b64 s[0:1]
forward:
      s_add_u32 s0, s0, s2
      s_addc_u32 s1, s1, 0
      s_setpc_b64 s[0:1]
far:  s_endpgm)");
  EXPECT_EQ(edgesOf(F), "0>1 0>2 1>3 2>3");
}

TEST(ControlFlow, FindsTailCalls) {
  for (std::string Address : {"s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@rel32@lo+4",
                              "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@gotpcrel32@lo+4\n"
                              "s_load_dwordx2 s[4:5], s[4:5], 0",
                              "s_load_dwordx2 s[4:5], s[6:7], 0"}) {
    Function F = only("gfx900", "s_waitcnt 0\n" + Address + "\ns_setpc_b64 s[4:5]");
    EXPECT_TRUE(F.Instructions.back().is(Role::TailCall)) << Address;
    EXPECT_EQ(F.CalledAs, Convention::Callable);
  }
}

TEST(ControlFlow, KnowsAChainCallByItsMask) {
  std::string Call = "s_mov_b32 exec_lo, s2\ns_setpc_b64 s[0:1]";
  EXPECT_EQ(only("gfx1100", "s_waitcnt 0\n" + Call).CalledAs, Convention::Chain);
  EXPECT_EQ(only("gfx1100", Call).CalledAs, Convention::Entry);
}

TEST(ControlFlow, TakesAJumpThroughACopyForAReturn) {
  Function F = only("gfx900", "s_waitcnt 0\ns_mov_b64 s[4:5], s[30:31]\ns_setpc_b64 s[4:5]");
  EXPECT_TRUE(F.isReturn(F[2]));
}

TEST(ControlFlow, RefusesJumpsThatItCannotResolve) {
  for (const char *Text :
       {"s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, s2\ns_setpc_b64 s[0:1]\ns_endpgm",
        "s_load_dwordx2 s[0:1], s[2:3], 0\ns_waitcnt 0\ns_setpc_b64 s[0:1]",
        "k: s_nop 0\ns_nop 0\ns_setpc_b64 s[30:31]\n.amdhsa_kernel k\n.end_amdhsa_kernel",
        "s_mov_b32 s0, 0\ns_mov_b32 s0, 0\ns_branch 1\ns_mov_b32 s0, 0x12345\ns_endpgm"}) {
    Reading Result = read("gfx900", Text);
    EXPECT_THAT(Result.Refusals, ElementsAre(HasSubstr("line 3 jumps to an address that cannot")))
        << Text;
  }
}

TEST(ControlFlow, ChecksASubroutineOnItsOwn) {
  Reading Result = read("gfx900", R"(
.type k,@function
k:    s_branch main
sub:  v_mov_b32 v0, 0
      s_setpc_b64 s[10:11]
main: s_call_b64 s[10:11], sub
      s_endpgm)");
  ASSERT_EQ(Result.Functions.size(), 2U);
  EXPECT_EQ(Result.Functions[0].Instructions.size(), 3U);
  EXPECT_EQ(Result.Functions[1].Name, "sub");
  EXPECT_EQ(Result.Functions[1].CalledAs, Convention::Unknown);
}

TEST(ControlFlow, PartsNamelessFunctionsAfterACallThatNeverReturns) {
  Reading Result = read("gfx900", "s_waitcnt 0\ns_swappc_b64 s[30:31], s[4:5]\n"
                                  "s_waitcnt 0\ns_setpc_b64 s[30:31]");
  ASSERT_EQ(Result.Functions.size(), 2U);
  EXPECT_EQ(Result.Functions[1].Name, ".text+0x8");
}

TEST(ControlFlow, EntersBehindAPreloadHeader) {
  Function F = only("gfx942", ".type k,@function\nk: s_endpgm\n.fill 63, 4, 0xbf800000\n"
                              "v_mov_b32 v0, 0\ns_endpgm\n.size k, .-k");
  EXPECT_EQ(F[0].Op->Stem, "V_MOV_B32");
}

TEST(Assembly, KeepsMetaInstructionsOnTheirPath) {
  Function F = only("gfx900", R"(
      .cfi_startproc
      s_waitcnt 0
      ;DEBUG_VALUE: f:x <- $vgpr0
      .cfi_undefined 1
      s_cbranch_scc0 join
      ; implicit-def: $vgpr1
join: ; implicit-def: $vgpr2_vgpr3
      s_setpc_b64 s[30:31]
      .cfi_endproc)");
  auto Stems = llvm::map_to_vector(F.Instructions, [](auto &I) { return I.Op->Stem.str(); });
  ASSERT_THAT(Stems, ElementsAre("S_WAITCNT", "DBG_VALUE", "CFI_INSTRUCTION", "S_CBRANCH_SCC0",
                                 "IMPLICIT_DEF", "S_SETPC_B64"));
  EXPECT_EQ(registersOf(F[4]), "=v[2:3]");
}

TEST(Assembly, TakesItsTargetFromTheText) {
  auto ChipOf = [](const std::string &Text) { return only("", Text + "\nk: s_endpgm").Chip; };
  std::string Head = ".amdgcn_target \"amdgcn-amd-amdhsa--";
  EXPECT_EQ(ChipOf(Head + "gfx90a:sramecc+:xnack-\"").Xnack, Target::Replay::Off);
  EXPECT_EQ(ChipOf(Head + "gfx906+xnack+sram-ecc\"").Xnack, Target::Replay::On);
  EXPECT_EQ(ChipOf(Head + "gfx906\"").Xnack, Target::Replay::Any);
  EXPECT_EQ(
      ChipOf(Head + "gfx906\"\n.amdgpu_metadata\namdhsa.version:\n.end_amdgpu_metadata").Xnack,
      Target::Replay::Off);
  EXPECT_EQ(ChipOf(Head + "gfx11-generic\"").Major, 11U);
  EXPECT_EQ(ChipOf(Head + "gfx940\"").Cpu, "gfx940");
  EXPECT_EQ(ChipOf(".hsa_code_object_isa 9,0,12,\"AMD\",\"AMDGPU\"").Cpu, "gfx90c");
  Target Described = ChipOf(Head + "gfx1030\"\n.amdhsa_kernel k\n.amdhsa_wavefront_size32 0\n"
                                   ".amdhsa_workgroup_processor_mode 0\n.amdhsa_of_the_future 1\n"
                                   ".end_amdhsa_kernel");
  EXPECT_EQ(Described.WaveSize, 64U);
  EXPECT_TRUE(Described.CuMode);
}

TEST(Assembly, TellsTheWaveSizeFromWritesToExec) {
  EXPECT_EQ(only("gfx1100", "s_or_saveexec_b64 s[0:1], -1\ns_endpgm").Chip.WaveSize, 64U);
  EXPECT_EQ(only("gfx1100", "s_mov_b32 exec_lo, 1\ns_mov_b32 exec_hi, 0\ns_endpgm").Chip.WaveSize,
            64U);
  // A 64-bit ballot reads both halves in wave32 too.
  EXPECT_EQ(only("gfx1100", "s_mov_b64 s[0:1], exec\ns_endpgm").Chip.WaveSize, 32U);
}

/// Bits of `TSFlags` in LLVM 22's SIDefines.h, which is not installed.
enum TsFlag : uint64_t {
  Salu = 1ULL << 0,
  Valu = 1ULL << 1,
  Sdwa = 1ULL << 14,
  Dpp = 1ULL << 15,
  AnyBuffer = 3ULL << 17,
  Smrd = 1ULL << 19,
  AnyImage = 7ULL << 20,
  Exp = 1ULL << 23,
  Flat = 1ULL << 24,
  Ds = 1ULL << 25,
  LdsDir = 1ULL << 28,
  Global = 1ULL << 51,
  Scratch = 1ULL << 56,
  AnyAtomic = 3ULL << 57,
  AnyMatrix = 1ULL << 54 | 1ULL << 59 | 1ULL << 63,
};

/// The stems of the encoded opcodes that \p Agrees is false for, but for \p Exceptions.
std::string
disagreeing(StringRef Exceptions,
            llvm::function_ref<bool(const Opcode &, const llvm::MCInstrDesc &)> Agrees) {
  Machine Mc(Target::named("gfx900"), "");
  std::set<StringRef> Stems;
  for (unsigned Number = 0; Number < Mc.Opcodes->getNumOpcodes(); ++Number)
    if (const llvm::MCInstrDesc &Desc = Mc.Opcodes->get(Number); !Desc.isPseudo())
      if (const Opcode &Op = Opcode::named(Mc.Opcodes->getName(Number));
          !Agrees(Op, Desc) && !Op.matches(Exceptions))
        Stems.insert(Op.Stem);
  return llvm::join(Stems, " ");
}

std::string disagreeingOn(Trait T, TsFlag Flag, StringRef Exceptions = "") {
  return disagreeing(Exceptions, [&](auto &Op, auto &Desc) {
    return Op.has(T) == static_cast<bool>(Desc.TSFlags & Flag);
  });
}

Unit unitOf(const llvm::MCInstrDesc &Desc) {
  constexpr std::pair<Unit, TsFlag> Rows[] = {
      {Unit::Smem, Smrd},     {Unit::Buffer, AnyBuffer}, {Unit::Image, AnyImage},
      {Unit::Global, Global}, {Unit::Scratch, Scratch},  {Unit::Flat, Flat},
      {Unit::Lds, Ds},        {Unit::LdsParam, LdsDir},  {Unit::Export, Exp},
      {Unit::Valu, Valu},     {Unit::Salu, Salu}};
  for (auto [Which, Flag] : Rows)
    if (Desc.TSFlags & Flag)
      return Which;
  return Unit::Unknown;
}

TEST(EveryOpcode, RunsOnTheUnitThatLlvmSays) {
  // LLVM gives these no unit of their own.
  EXPECT_EQ(disagreeing("TENSOR_* V_ILLEGAL",
                        [](auto &Op, auto &Desc) { return Op.RunsOn == unitOf(Desc); }),
            "");
}

TEST(EveryOpcode, HasTheTraitsThatLlvmSays) {
  EXPECT_EQ(disagreeingOn(Trait::Dpp, Dpp), "");
  EXPECT_EQ(disagreeingOn(Trait::Sdwa, Sdwa), "");
  // LLVM flags moves of accumulators as matrix instructions, and is not consistent about scalar
  // and LDS atomics, which the next test covers.
  EXPECT_EQ(disagreeingOn(Trait::Matrix, AnyMatrix, "V_ACCVGPR_*"), "");
  EXPECT_EQ(disagreeingOn(Trait::Atomic, AnyAtomic, "DS_* S_*"), "");
  // Its mark for a transfer to or from LDS is the VALU flag.
  EXPECT_EQ(disagreeing("*_STORE_*",
                        [](auto &Op, auto &Desc) {
                          return Op.has(Trait::LdsDma) == (Op.isVmem() && Desc.TSFlags & Valu);
                        }),
            "");
}

TEST(EveryOpcode, TouchesMemoryAsLlvmSays) {
  // LLVM also uses these two flags to keep an instruction in its place.
  std::string InOrder = "DS_GWS_* *PREFETCH* TENSOR_* ";
  auto IsMemory = [](const Opcode &Op) {
    return !Op.is(Unit::Salu) && !Op.is(Unit::Valu) && !Op.is(Unit::Export);
  };
  // Image queries return on the counter of loads, and some stores take their data from LDS.
  EXPECT_EQ(disagreeing(InOrder + "IMAGE_GET_* *_STORE_LDS_* *_FROM_LDS_* DS_WRITE_SRC2_*",
                        [&](auto &Op, auto &Desc) {
                          return !IsMemory(Op) ||
                                 Desc.mayLoad() == (Op.has(Trait::Load) || Op.has(Trait::Atomic));
                        }),
            "");
  EXPECT_EQ(disagreeing(InOrder,
                        [&](auto &Op, auto &Desc) {
                          return !IsMemory(Op) || Op.Name.contains("_nortn") ||
                                 Desc.mayStore() ==
                                     (Op.has(Trait::Store) || Op.has(Trait::Atomic) ||
                                      Op.has(Trait::LdsDma));
                        }),
            "");
}

TEST(EveryOpcode, TransfersControlAsLlvmSays) {
  EXPECT_EQ(
      disagreeing("", [](auto &Op, auto &Desc) { return Op.is(Role::Call) == Desc.isCall(); }), "");
  // The compiler emits none of these as code.
  EXPECT_EQ(disagreeing("*_FORK S_CBRANCH_JOIN S_RFE_* S_CODE_END",
                        [](auto &Op, auto &Desc) {
                          return Desc.isTerminator() ==
                                 (Op.isBranch() || Op.is(Role::IndirectJump) ||
                                  Op.is(Role::Return) || Op.is(Role::EndProgram));
                        }),
            "");
}

TEST(EveryOpcode, IsOfAKnownFamilyEvenIfPseudo) {
  Machine Mc(Target::named("gfx900"), "");
  std::vector<StringRef> Unknown;
  for (unsigned Number = 0; Number < Mc.Opcodes->getNumOpcodes(); ++Number)
    // Readers drop bundle headers, and the back end cannot lower the rest.
    if (const Opcode &Op = Opcode::named(Mc.Opcodes->getName(Number));
        Op.is(Unit::Unknown) &&
        !Op.matches("BUNDLE FAULTING_OP ICALL_BRANCH_FUNNEL LOAD_STACK_GUARD LOCAL_ESCAPE "
                    "PATCHPOINT PREALLOCATED_* STACKMAP STATEPOINT"))
      Unknown.push_back(Op.Name);
  EXPECT_EQ(llvm::join(Unknown, " "), "");
}

} // namespace
} // namespace amdgpulint
