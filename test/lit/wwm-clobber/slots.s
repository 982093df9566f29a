; RUN: %findings --select wwm-clobber --mcpu gfx1200 %s | FileCheck %s --implicit-check-not=silent

.macro spill_in_arm name, slot, before=, after=
	.type \name,@function
\name:
	scratch_store_b32 off, v1, s32 offset:16
	v_cmp_lt_u32_e32 vcc_lo, 7, v0
	s_and_saveexec_b32 s4, vcc_lo
	s_cbranch_execz .Ljoin\@
	\before
	s_or_saveexec_b32 s5, -1
	scratch_store_b32 off, v9, s32 offset:\slot
	s_mov_b32 exec_lo, s5
	\after
.Ljoin\@:
	s_or_b32 exec_lo, exec_lo, s4
.endm
.macro use_slot
	scratch_load_b32 v1, off, s32 offset:16
	s_wait_loadcnt 0x0
	global_store_b32 v[2:3], v1, off
	s_endpgm
.endm

; CHECK: shared: error: a whole-wave write destroys the value that a parked lane keeps in a stack slot [None]
spill_in_arm shared, 16
	use_slot

; CHECK: respelled: error:
spill_in_arm respelled, 0, "s_add_co_i32 s32, s32, 16", "s_add_co_i32 s32, s32, -16"
	use_slot

spill_in_arm silent_own_slot, 20
	use_slot

spill_in_arm silent_moved_stack, 16, "s_add_co_i32 s32, s32, 16", "s_add_co_i32 s32, s32, -16"
	use_slot

spill_in_arm silent_stored_again, 16
	scratch_store_b32 off, v0, s32 offset:16
	use_slot

; CHECK: total: 2 found
