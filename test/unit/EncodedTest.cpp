#include "checkers/model/Access.h"
#include "driver/input/mc/CodeReader.h"
#include "driver/input/mc/Machine.h"
#include "driver/input/mc/Translator.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/Support/Regex.h"

#include <gmock/gmock.h>
#include <random>
#include <set>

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
      {"gfx1100", "v_add_f16 v1.h, v0.h, v4.l", "=v1.h v0.h v4.l +exec_lo"},
      {"gfx1200", "v_add_f16 v1, v0, v4", "=v1.l v0.l v4.l +exec_lo"},
      {"gfx1200", "v_fma_f16 v200, v0, v4, v5 op_sel:[1,0,0,1]", "=v200.h v0.h v4.l v5.l +exec_lo"},
      {"gfx900", "image_atomic_add v0, v1, s[0:7] dmask:1", "v0 v1 s[0:7] +exec"},
      {"gfx900", "image_atomic_add v0, v1, s[0:7] dmask:1 glc", "=v0 v0 v1 s[0:7] +exec"},
      {"gfx1100", "image_atomic_add v0, v1, s[0:7] dmask:1 dim:1D", "v0 v1 s[0:7] +exec_lo"},
      {"gfx1100", "image_atomic_add v0, v1, s[0:7] dmask:1 dim:1D glc",
       "=v0 v0 v1 s[0:7] +exec_lo"},
      {"gfx1200", "image_atomic_add_uint v0, v1, s[0:7] dmask:1 dim:1D", "v0 v1 s[0:7] +exec_lo"},
      {"gfx1200", "image_atomic_add_uint v0, v1, s[0:7] dmask:1 dim:1D th:TH_ATOMIC_RETURN",
       "=v0 v0 v1 s[0:7] +exec_lo"},
      // `image_sample` with no `dmask`.
      {"gfx1100", ".long 0xf06c0000, 0x08000001", "v1 s[0:7] s[8:11] +exec_lo"},
      {"gfx1200", ".long 0xe406c000, 0x04000000, 1", "v1 s[0:7] s[8:11] +exec_lo"},
      {"gfx1200", "image_sample v0, v1, s[0:7], s[8:11] dmask:8 dim:1D",
       "=v0 v1 s[0:7] s[8:11] +exec_lo"},
      // As AMD's assembler encodes them, with the unused fields clear.
      {"gfx1250", ".long 0xd0310000, 0, 0x7c7c2420", "s[32:35] s[36:43]"},
      {"gfx1250", ".long 0xcc350000, 0x00020501, 0xcc880000, 0x1a024110",
       "=v[0:15] v[16:31] v[32:39] v1 v2 +exec_lo"},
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
  for (StringRef Cpu : {"gfx803", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250"}) {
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

/// The true names that LLVM's printer gives the VGPRs of \p Text: `v2 /*v258*/`.
std::set<std::string> vgprsNamedIn(StringRef Text) {
  std::set<std::string> Names;
  llvm::Regex Vgpr("[ ,|(-]v([0-9]+|\\[[0-9:]+])(\\.[lh])?( /\\*v([^.*]+))?");
  for (llvm::SmallVector<StringRef> Parts; Vgpr.match(Text, &Parts);
       Text = Text.substr(Parts[0].end() - Text.begin()))
    Names.insert(("v" + Parts[Parts[4].empty() ? 1 : 4]).str());
  return Names;
}

TEST(VgprBanks, AgreeWithLlvmsPrinterOnRandomEncodings) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  Target Chip = Target::named("gfx1250");
  Machine Mc(Chip, "");
  std::unique_ptr<llvm::MCDisassembler> Llvm(
      Mc.Backend.createMCDisassembler(*Mc.Subtarget, Mc.Context));
  std::unique_ptr<llvm::MCInstrAnalysis> State(Mc.Backend.createMCInstrAnalysis(Mc.Opcodes.get()));
  std::unique_ptr<llvm::MCInstPrinter> Printer(
      Mc.Backend.createMCInstPrinter(Mc.Triple, 0, *Mc.Syntax, *Mc.Opcodes, *Mc.Registers));
  Printer->setMCInstrAnalysis(State.get());
  auto Print = [&](llvm::ArrayRef<uint8_t> Bytes) {
    llvm::MCInst Inst;
    uint64_t Size = 0;
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    if (Llvm->getInstruction(Inst, Size, Bytes, 0, llvm::nulls())) {
      Printer->printInst(&Inst, 0, "", *Mc.Subtarget, Out);
      State->updateState(Inst, 0);
    }
    return Text;
  };
  // The first byte of each format that has VGPRs.
  constexpr uint32_t Formats[] = {0x06, 0x2c, 0x46, 0x56, 0x58, 0x6c, 0x7c, 0x7e, 0xc4,
                                  0xc8, 0xc9, 0xca, 0xcc, 0xcf, 0xd4, 0xd5, 0xd6, 0xd7,
                                  0xd8, 0xd9, 0xda, 0xdb, 0xec, 0xed, 0xee};
  Decoder Ours(Chip);
  std::set<StringRef> Compared;
  for (unsigned Round = 0; Round < 30000; ++Round) {
    uint32_t Format = Formats[Round % std::size(Formats)];
    // `s_set_vgpr_msb` with a bank for each slot, then even registers and few modifiers.
    uint32_t Words[] = {0xbf8600e4, static_cast<uint32_t>(Format << 24 | (Random() & 0xffc33e)),
                        static_cast<uint32_t>(Random() & (Round % 3 ? 0x1cfa7d3e : 0x3e3e3e3e)),
                        static_cast<uint32_t>(Random() & 0x3e), 0};
    llvm::ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Words), sizeof Words);
    std::vector<Slot> Code = Ours.decode(Bytes, 0);
    if (Code[1].What->Goes != Flow::Next)
      continue;
    Print(Bytes);
    std::string Text = Print(Bytes.drop_front(4));
    if (Text.empty() || StringRef(Text).contains("nvalid"))
      continue;
    Function F{.Chip = Chip};
    F.openBlock();
    F.append(Code[0].model());
    F.append(Code[1].model());
    F.finish();
    ASSERT_FALSE(applyVgprBanks(F, {{}, Code[1].What->Banked}));
    std::set<std::string> Names;
    for (Operand O : F[1].Operands)
      if (O.Reg.Part = Half::Both; O.Reg.isPerLane())
        Names.insert(O.Reg.str());
    EXPECT_EQ(Names, vgprsNamedIn(Text)) << F[1].Op->Name.str() << Text;
    Compared.insert(F[1].Op->Stem);
  }
  EXPECT_GT(Compared.size(), 500U);
}

TEST(VgprBanks, FollowModeAcrossBlocks) {
  auto LastMove = [](StringRef Cpu, const std::string &Text) {
    Function F = only(Cpu, Text + "\nv_mov_b32 v1, v2\ns_endpgm");
    return registersOf(F.Instructions.end()[-2]);
  };
  EXPECT_EQ(LastMove("gfx1250", "s_set_vgpr_msb 0x81\ns_cbranch_scc0 on\ns_nop 0\non:"),
            "=v513 v258 +exec_lo");
  // The upper byte is only the previous setting.
  EXPECT_EQ(LastMove("gfx1250", "s_set_vgpr_msb 0x4100"), "=v1 v2 +exec_lo");
  const char *Rounding = "s_set_vgpr_msb 3\ns_setreg_imm32_b32 hwreg(1, 0, 2), 0x1001";
  EXPECT_EQ(LastMove("gfx1250", Rounding), "=v257 v2 +exec_lo");
  EXPECT_EQ(LastMove("gfx1251", Rounding), "=v1 v770 +exec_lo");
  EXPECT_EQ(LastMove("gfx1251", "s_setreg_imm32_b32 hwreg(1, 12, 4), 6"), "=v513 v258 +exec_lo");
  // The paths disagree only on a slot that the move does not use.
  EXPECT_EQ(LastMove("gfx1250", "s_cbranch_scc0 on\ns_set_vgpr_msb 4\non:"), "=v1 v2 +exec_lo");
  for (std::string Unclear :
       {"s_cbranch_scc0 on\ns_set_vgpr_msb 1\non:", "s_setreg_b32 hwreg(1), s0"})
    EXPECT_THAT(read("gfx1250", Unclear + "\nv_mov_b32 v1, v2\ns_endpgm").Refusals,
                ElementsAre(HasSubstr("whose bank cannot be told")));
}

TEST(ControlFlow, RefusesAFunctionOnceForAllItsBadWords) {
  EXPECT_THAT(read("gfx1250", R"(
f:    .long 0xffffffff
      s_cbranch_scc0 b
      s_branch c
b:    .long 0xffffffff
      s_nop 1
c:    .long 0xffffffff
      s_endpgm
g:    .long 0xffffffff
      s_endpgm)")
                  .Refusals,
              ElementsAre(HasSubstr("f: "), HasSubstr("g: ")));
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
