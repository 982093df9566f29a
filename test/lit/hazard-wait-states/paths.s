; RUN: bash %S/Inputs/cures.sh %s %t.s gfx90a:xnack-

; LLVM visits each block once, and so can take the long side for the only one.
; CHECK: error[hazard-wait-states]: too few wait states (needs 5, has 2): a VALU writes s4, then a vector memory instruction reads it
; CHECK: v_readfirstlane_b32 s4, v0
; CHECK-NEXT: the hazard starts here
; CHECK: comes 3 wait states too early
; CHECK: the branch is taken
; CHECK: fix: insert `s_nop 2`
.type diamond,@function
diamond:
  v_readfirstlane_b32 s4, v0
  s_cbranch_scc1 .Lshort
  s_nop 7
  s_branch .Ljoin
.Lshort:
  s_mov_b32 s9, 0
.Ljoin:
  s_nop 2 ; cure
  buffer_load_dword v1, off, s[0:3], s4
  s_endpgm

; CHECK: error[hazard-wait-states]: too few wait states (needs 2, has 1): a VALU writes v0, then a DPP instruction reads it
.type back_edge,@function
back_edge:
  s_mov_b32 s9, 0
.Lloop:
  s_nop 0 ; cure
  v_mov_b32_dpp v1, v0 row_shr:1
  v_add_u32 v0, v0, v1
  s_cbranch_scc1 .Lloop
  s_endpgm

; The reads behind the first are cured with it, and are not reported.
; CHECK: error[hazard-wait-states]: too few wait states (needs 19, has 0): an MFMA writes a16, then it is read
; CHECK: fix: insert `s_nop 7`, `s_nop 7`, `s_nop 2`
.type follow_ons,@function
follow_ons:
  v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]
  v_mfma_f32_32x32x8f16 a[16:31], v[0:1], v[2:3], a[16:31]
  s_nop 15 ; cure
  s_nop 2 ; cure
  v_accvgpr_read_b32 v4, a16
  v_accvgpr_read_b32 v5, a17
  v_accvgpr_read_b32 v6, a0
  s_endpgm

; The second MFMA starts when the first has had its 16 passes, however short it is itself.
; CHECK: error[hazard-wait-states]: too few wait states (needs 19, has 16): an MFMA writes a0, then it is read
.type one_mfma_between,@function
one_mfma_between:
  v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]
  v_mfma_f32_4x4x4f16 a[16:19], v[0:1], v[2:3], a[16:19]
  s_nop 2 ; cure
  v_accvgpr_read_b32 v4, a0
  s_endpgm

; The s_nop runs while the second MFMA would wait anyway.
; CHECK: warning[hazard-wait-states]: too few wait states (needs 11, has 8): an MFMA writes a0, then it is read
; CHECK: could not prove that it issues while the matrix instruction before it runs
.type nop_in_the_stall,@function
nop_in_the_stall:
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]
  s_nop 3
  v_mfma_f32_16x16x16f16 a[4:7], v[0:1], v[2:3], a[4:7]
  s_nop 2 ; cure
  v_accvgpr_read_b32 v4, a0
  s_endpgm

; Silent: the third MFMA starts after 16 wait states, whether it is the reader or not.
.type two_mfmas_between,@function
two_mfmas_between:
  v_mfma_f32_16x16x16f16 v[8:11], v[0:1], v[2:3], 0
  v_mfma_f32_16x16x16f16 v[12:15], v[0:1], v[2:3], 0
  v_mfma_f32_16x16x16f16 v[16:19], v[8:9], v[2:3], 0
  v_mov_b32 v4, v8
  s_endpgm

; Only the low four bits of the count matter.
; CHECK: error[hazard-wait-states]: too few wait states (needs 19, has 3): an MFMA writes a0
; CHECK: counts for 3: the higher bits are ignored
.type wrapped_nop,@function
wrapped_nop:
  v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]
  s_nop 18
  s_nop 15 ; cure
  v_accvgpr_read_b32 v4, a0
  s_endpgm

; A SALU's write takes the place of the VALU's, word by word.
; CHECK: error[hazard-wait-states]: too few wait states (needs 5, has 1): a VALU writes s[4:5]
.type rewritten,@function
rewritten:
  v_cmp_eq_u32 s[4:5], v0, v1
  s_mov_b32 s4, 0
  s_mov_b32 s5, 0 ; cure
  global_load_dword v1, v0, s[4:5]
  s_endpgm

; CHECK: error[hazard-wait-states]: too few wait states (needs 4, has 2): a VALU writes vcc, then v_div_fmas reads it
; CHECK: fix: lengthen the s_nop to `s_nop 3`
.type short_nop,@function
short_nop:
  v_div_scale_f32 v0, vcc, v1, v2, v1
  s_nop 1
  s_nop 1 ; cure
  v_div_fmas_f32 v0, v0, v1, v2
  s_endpgm

; CHECK: warning[hazard-wait-states]: too few wait states (needs 2, has 1): a VALU writes v4, an f64 MFMA runs, then a memory instruction reads it
.type f64_between,@function
f64_between:
  v_mov_b32 v4, 0
  v_mfma_f64_4x4x4f64 a[0:1], v[0:1], v[2:3], a[0:1]
  s_nop 0 ; cure
  ds_write_b32 v4, v5
  s_endpgm

; Inline assembly is where LLVM lets this one through.
; CHECK: error[hazard-wait-states]: too few wait states (needs 7, has 0): an MFMA accumulates onto v4, then it is overwritten
.type sum_overwritten,@function
sum_overwritten:
  v_mfma_f32_16x16x16f16 v[0:3], v[20:21], v[22:23], v[4:7]
  s_nop 6 ; cure
  ;;#ASMSTART
  v_mov_b32 v4, 0
  ;;#ASMEND
  s_endpgm

; Silent: the second MFMA cannot start before the first has read its sum.
.type load_past_mfma,@function
load_past_mfma:
  v_mfma_f32_16x16x16f16 v[0:3], v[20:21], v[22:23], v[4:7]
  v_mfma_f32_16x16x16f16 v[8:11], v[20:21], v[22:23], v[8:11]
  ds_read_b32 v4, v24
  s_endpgm

; Silent: the callee runs between the two.
.type across_call,@function
across_call:
  v_readfirstlane_b32 s4, v0
  s_swappc_b64 s[30:31], s[16:17]
  buffer_load_dword v1, off, s[0:3], s4
  s_endpgm

; Silent: the load is next in the file, but on no path from the write.
.type not_on_a_path,@function
not_on_a_path:
  s_cbranch_scc1 .Lload
  v_readfirstlane_b32 s4, v0
  s_endpgm
.Lload:
  buffer_load_dword v1, off, s[0:3], s4
  s_endpgm

; Silent: a SALU's result is interlocked, and so is the value that v_writelane stores.
.type interlocked,@function
interlocked:
  s_mov_b32 s4, 0
  buffer_load_dword v1, off, s[0:3], s4
  v_readfirstlane_b32 s5, v0
  v_writelane_b32 v2, s5, 0
  s_endpgm
