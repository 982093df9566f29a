; A stale register may stand for the undefined part of a packed value.
; RUN: %findings --select temporal-divergence --mcpu gfx900 %s | FileCheck %s --implicit-check-not=silent

.macro after_loop name
	.type \name,@function
\name:
	s_mov_b64 s[6:7], 0
.Lloop\@:
	v_add_u32 v9, 1, v9
	v_cmp_ge_u32_e64 s[4:5], v9, v0
	s_or_b64 s[6:7], s[4:5], s[6:7]
	s_andn2_b64 exec, exec, s[6:7]
	s_cbranch_execnz .Lloop\@
	s_or_b64 exec, exec, s[6:7]
.endm

after_loop silent_low_half_stored
	v_alignbit_b32 v0, s4, v1, 16
	global_store_short v[2:3], v0, off
	s_setpc_b64 s[30:31]

; CHECK: all_stored: error: s[4:5] is set in a loop
after_loop all_stored
	v_alignbit_b32 v0, s4, v1, 16
	global_store_dword v[2:3], v0, off
	s_endpgm

; CHECK: high_half_stored: error:
after_loop high_half_stored
	v_alignbit_b32 v0, s4, v1, 16
	global_store_short_d16_hi v[2:3], v0, off
	s_endpgm

after_loop silent_permuted
	v_mov_b32 v4, s4
	s_mov_b32 s8, 0x5040100
	v_perm_b32 v0, v4, v1, s8
	v_pk_add_u16 v0, v0, v5
	v_and_b32 v0, 0xffff, v0
	global_store_dword v[2:3], v0, off
	s_endpgm

; CHECK: halves_swapped: error:
after_loop halves_swapped
	v_lshl_or_b32 v0, s4, 16, v1
	v_pk_add_u16 v0, v0, v5 op_sel:[1,0]
	global_store_short v[2:3], v0, off
	s_endpgm

; CHECK: through_a_spill: error:
after_loop through_a_spill
	v_writelane_b32 v8, s4, 3
	s_mov_b32 s4, 0
	v_readlane_b32 s9, v8, 3
	v_add_u32 v0, s9, v1
	global_store_dword v[2:3], v0, off
	s_endpgm

; CHECK: total: 4 found
