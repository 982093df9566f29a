; RUN: %findings --select exec-zero-side-effect %s | FileCheck %s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select exec-zero-side-effect %t.o | FileCheck %s

	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

; CHECK: message: error: s_sendmsg is not skipped when no lane is active
	.type message,@function
message:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_sendmsg sendmsg(MSG_INTERRUPT)
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size message, .-message

; CHECK: trap: error: s_trap is not skipped when no lane is active
	.type trap,@function
trap:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_trap 2
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size trap, .-trap

; CHECK: store: error: s_store_dword is not skipped when no lane is active
	.type store,@function
store:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_store_dword s2, s[4:5], 0
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size store, .-store

; CHECK: barrier: error: s_barrier is not skipped when no lane is active
	.type barrier,@function
barrier:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_barrier
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size barrier, .-barrier

; CHECK: mode: error: s_setreg_imm32_b32 is not skipped when no lane is active
	.type mode,@function
mode:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 5
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size mode, .-mode

; CHECK: export: error: exp is not skipped when no lane is active
	.type export,@function
export:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	exp mrt0 v0, v0, v0, v0 done vm
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size export, .-export

; CHECK: compare_into_exec: error: s_sethalt is not skipped when no lane is active
	.type compare_into_exec,@function
compare_into_exec:
	s_mov_b64 s[0:1], exec
	v_cmpx_eq_u32 vcc, 13, v0
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size compare_into_exec, .-compare_into_exec

; CHECK: unfused: error: s_sethalt is not skipped when no lane is active
	.type unfused,@function
unfused:
	v_cmp_eq_u32 vcc, 13, v0
	s_mov_b64 s[0:1], exec
	s_and_b64 s[2:3], s[0:1], vcc
	s_mov_b64 exec, s[2:3]
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size unfused, .-unfused

; The first arm has its skip; the second has none.
; CHECK: second_arm: error: s_sethalt is not skipped when no lane is active
	.type second_arm,@function
second_arm:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_xor_b64 s[0:1], exec, s[0:1]
	s_cbranch_execz .Lelse
	s_sethalt 1
.Lelse:
	s_or_saveexec_b64 s[0:1], s[0:1]
	s_xor_b64 exec, exec, s[0:1]
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size second_arm, .-second_arm

; The inner restore brings back the outer mask, which may be empty.
; CHECK: after_inner: error: s_sethalt is not skipped when no lane is active
	.type after_inner,@function
after_inner:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	v_cmp_eq_u32 vcc, 1, v1
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .Linner
	v_mov_b32 v2, 0
.Linner:
	s_or_b64 exec, exec, s[2:3]
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size after_inner, .-after_inner

; A branch on a scalar says nothing about the lanes.
; CHECK: uniform_test: error: s_sethalt is not skipped when no lane is active
	.type uniform_test,@function
uniform_test:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cmp_eq_u32 s4, 0
	s_cbranch_scc1 .Luniform
	s_sethalt 1
.Luniform:
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size uniform_test, .-uniform_test

; A whole-wave window ends with the mask that it began with.
; CHECK: after_window: error: s_sethalt is not skipped when no lane is active
	.type after_window,@function
after_window:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_or_saveexec_b64 s[2:3], -1
	v_mov_b32 v2, 0
	s_mov_b64 exec, s[2:3]
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size after_window, .-after_window

; Silent: the skip is there.
	.type skipped,@function
skipped:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .Lskipped
	s_sethalt 1
.Lskipped:
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size skipped, .-skipped

; Silent: so it is here, the other way round.
	.type inverted,@function
inverted:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execnz .Lcold
.Lback:
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
.Lcold:
	s_trap 2
	s_branch .Lback
	.size inverted, .-inverted

; Silent: SCC tells whether a lane is left.
	.type skipped_on_scc,@function
skipped_on_scc:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_scc0 .Lnone
	s_sethalt 1
.Lnone:
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size skipped_on_scc, .-skipped_on_scc

; Silent: the mask is known to have a lane.
	.type tested_first,@function
tested_first:
	v_cmp_eq_u32 vcc, 13, v0
	s_cbranch_vccz .Lfirst
	s_and_saveexec_b64 s[0:1], vcc
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
.Lfirst:
	s_endpgm
	.size tested_first, .-tested_first

; Silent: so it is here, by the SCC of the operation that made it.
	.type tested_on_scc,@function
tested_on_scc:
	v_cmp_eq_u32 vcc, 13, v0
	s_mov_b64 s[0:1], exec
	s_and_b64 s[2:3], vcc, exec
	s_cbranch_scc0 .Lempty
	s_mov_b64 exec, s[2:3]
	s_sethalt 1
	s_mov_b64 exec, s[0:1]
.Lempty:
	s_endpgm
	.size tested_on_scc, .-tested_on_scc

; Silent: all lanes are back.
	.type restored,@function
restored:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	v_mov_b32 v2, 0
	s_or_b64 exec, exec, s[0:1]
	s_sethalt 1
	s_endpgm
	.size restored, .-restored

; Silent: the lane that the value came from is always active.
	.type waterfall,@function
waterfall:
	s_mov_b64 s[2:3], exec
.Lfall:
	v_readfirstlane_b32 s4, v0
	v_cmp_eq_u32 vcc, s4, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_mov_b32 m0, s4
	s_sendmsg sendmsg(MSG_INTERRUPT)
	s_xor_b64 exec, exec, s[0:1]
	s_cbranch_execnz .Lfall
	s_mov_b64 exec, s[2:3]
	s_sethalt 1
	s_endpgm
	.size waterfall, .-waterfall

; Silent: a shader must end its exports even when every lane is killed.
	.type null_export,@function
null_export:
	v_cmpx_lt_f32 vcc, 0, v0
	exp null off, off, off, off done vm
	s_endpgm
	.size null_export, .-null_export

; Silent: the mode is put back before the arm ends.
	.type toggle,@function
toggle:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
	v_fma_f32 v1, v1, v1, v1
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size toggle, .-toggle

; Silent: these cost time and nothing else.
	.type harmless,@function
harmless:
	v_cmp_eq_u32 vcc, 13, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_load_dword s2, s[4:5], 0
	s_sleep 1
	s_setprio 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
	.size harmless, .-harmless

; CHECK: total: 12 found
