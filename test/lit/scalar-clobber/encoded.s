; RUN: %findings --select scalar-clobber %s | FileCheck %s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select scalar-clobber %t.o | FileCheck %s

	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

; CHECK: lost_compare: error: scc is overwritten between a comparison and its reader
	.type lost_compare,@function
lost_compare:
	s_cmp_eq_u32 s4, 3
	s_add_i32 s6, s6, 24
	s_cselect_b32 s5, 1, 9
	s_endpgm
	.size lost_compare, .-lost_compare

; CHECK: across_call: error: scc is read after a call that may change it
	.type across_call,@function
across_call:
	s_cmp_eq_u32 s4, 3
	s_swappc_b64 s[30:31], s[6:7]
	s_cbranch_scc1 .Lcalled
	s_nop 0
.Lcalled:
	s_endpgm
	.size across_call, .-across_call

; The target is added up between the comparison and its second reader.
; CHECK: long_branch: error: scc is read after an unrelated instruction wrote it
	.type long_branch,@function
long_branch:
	s_cmp_eq_u32 s4, 3
	s_cbranch_scc1 .Lfar
	s_getpc_b64 s[6:7]
.Lpc:
	s_add_u32 s6, s6, (.Lfar-.Lpc)&4294967295
	s_addc_u32 s7, s7, (.Lfar-.Lpc)>>32
	s_setpc_b64 s[6:7]
.Lfar:
	s_cselect_b32 s5, 1, 9
	s_endpgm
	.size long_branch, .-long_branch

; M0 is the address in LDS.
; CHECK: dma: error: m0 is read after a call that may change it
	.type dma,@function
dma:
	s_mov_b32 m0, s4
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword off, s[0:3], 0 lds
	s_endpgm
	.size dma, .-dma

; CHECK: unset: error: scc is read before anything has written it
	.type unset,@function
unset:
	s_cselect_b32 s5, 1, 9
	s_setpc_b64 s[30:31]
	.size unset, .-unset

; The compiler may have known the callee.
; CHECK: mask_across_call: warning: vcc is read after a call that may change it
	.type mask_across_call,@function
mask_across_call:
	v_cmp_eq_u32 vcc, 0, v0
	s_swappc_b64 s[30:31], s[6:7]
	v_cndmask_b32 v1, 0, v0, vcc
	s_endpgm
	.size mask_across_call, .-mask_across_call

; This is also how LLVM branches on an undefined condition.
; CHECK: bare_branch: warning: scc is read before anything has written it
	.type bare_branch,@function
bare_branch:
	s_cbranch_scc1 .Lbare
	s_nop 0
.Lbare:
	s_setpc_b64 s[30:31]
	.size bare_branch, .-bare_branch

; Silent: gfx9 shares this encoding with gfx8, and does not read M0.
	.type lds,@function
lds:
	s_swappc_b64 s[30:31], s[6:7]
	ds_write_b32 v0, v1
	s_endpgm
	.size lds, .-lds

; Silent: the comparison was read, and the mask is tested for its own sake.
	.type tested_result,@function
tested_result:
	s_cmp_eq_u32 s4, 3
	s_cselect_b64 s[0:1], -1, 0
	s_and_b64 s[0:1], s[0:1], exec
	s_cselect_b32 s5, 1, 9
	s_endpgm
	.size tested_result, .-tested_result

; Silent: saving a value that was never set does no harm.
	.type saves_m0,@function
saves_m0:
	s_mov_b32 s4, m0
	s_setpc_b64 s[30:31]
	.size saves_m0, .-saves_m0

; CHECK: total: 7 found
