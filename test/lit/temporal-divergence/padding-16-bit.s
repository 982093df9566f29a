; RUN: %findings --select temporal-divergence --mcpu gfx1100 %s | FileCheck %s --implicit-check-not=silent

.macro stale_upper_half name
	.type \name,@function
\name:
	s_mov_b32 s6, 0
.Lloop\@:
	v_add_nc_u32 v9, 1, v9
	v_cmp_ge_u32_e64 s4, v9, v0
	s_or_b32 s6, s4, s6
	s_and_not1_b32 exec_lo, exec_lo, s6
	s_cbranch_execnz .Lloop\@
	s_or_b32 exec_lo, exec_lo, s6
	v_dual_mov_b32 v0, s4 :: v_dual_mov_b32 v11, v25
	v_mov_b16_e32 v8.h, v0.l
	v_mov_b32 v0, 0
.endm

; An argument may be a packed value with an undefined half.
stale_upper_half silent_argument
	s_swappc_b64 s[30:31], s[8:9]
	s_endpgm

; CHECK: stored: error: s4 is set in a loop
stale_upper_half stored
	global_store_b32 v[2:3], v8, off
	s_endpgm

; CHECK: total: 1 found
