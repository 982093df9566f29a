; What a call keeps, and where a stack slot is.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select return-address %s | FileCheck %s --implicit-check-not=silent
; RUN: %findings --select return-address %t.o | FileCheck %s --implicit-check-not=silent

	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

.macro begin name
	.type \name,@function
\name:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
.endm
.macro end name
	s_setpc_b64 s[30:31]
	.size \name, .-\name
.endm
.macro save to
	v_writelane_b32 \to, s30, 0
	v_writelane_b32 \to, s31, 1
.endm
.macro restore from
	s_waitcnt vmcnt(0)
	v_readlane_b32 s30, \from, 0
	v_readlane_b32 s31, \from, 1
.endm
.macro call callee
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, \callee@rel32@lo+4
	s_addc_u32 s5, s5, \callee@rel32@hi+12
	s_swappc_b64 s[30:31], s[4:5]
.endm

begin leaf
	v_mov_b32 v1, 0
end leaf

; CHECK: behind_a_pointer: error: s[30:31] no longer holds the return address
begin behind_a_pointer
	save v48
	s_swappc_b64 s[30:31], s[6:7]
	restore v48
end behind_a_pointer

; CHECK: in_another_file: error:
begin in_another_file
	save v2
	call elsewhere
	restore v2
end in_another_file

; CHECK: written_by_callee: error:
begin written_by_callee
	save v1
	call leaf
	restore v1
end written_by_callee

; The callee is seen to leave v2 alone.
begin silent_kept
	save v2
	call leaf
	restore v2
end silent_kept

; The same, with the address as a shader makes it.
begin silent_absolute
	save v2
	s_mov_b32 s5, leaf@abs32@hi
	s_mov_b32 s4, leaf@abs32@lo
	s_swappc_b64 s[30:31], s[4:5]
	restore v2
end silent_absolute

; CHECK: written_further_down: error:
begin written_further_down
	save v1
	call silent_kept
	restore v1
end written_further_down

; One convention keeps s[8:9], and the other does not.
; CHECK: in_doubt: warning:
begin in_doubt
	s_mov_b64 s[8:9], s[30:31]
	s_swappc_b64 s[30:31], s[6:7]
	s_mov_b64 s[30:31], s[8:9]
end in_doubt

; CHECK: moved_stack: error:
begin moved_stack
	save v40
	buffer_store_dword v40, off, s[0:3], s32
	s_addk_i32 s32, 0x400
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword v40, off, s[0:3], s32
	s_addk_i32 s32, 0xfc00
	restore v40
end moved_stack

; CHECK: moved_flat_stack: error:
begin moved_flat_stack
	save v40
	scratch_store_dword off, v40, s32 offset:8
	s_add_i32 s32, s32, 16
	s_swappc_b64 s[30:31], s[6:7]
	scratch_load_dword v40, off, s32 offset:8
	restore v40
end moved_flat_stack

; Two spellings of one address.
begin silent_respelled
	save v40
	buffer_store_dword v40, off, s[0:3], s32 offset:20
	s_mov_b32 s33, s32
	s_addk_i32 s32, 0x800
	s_swappc_b64 s[30:31], s[6:7]
	s_sub_u32 s34, s32, 0x400
	buffer_load_dword v40, off, s[0:3], s34 offset:4
	s_mov_b32 s32, s33
	restore v40
end silent_respelled

; A realigned frame has a base of its own.
begin silent_realigned
	s_add_i32 s33, s32, 0x7c0
	s_and_b32 s33, s33, 0xfffff800
	save v40
	buffer_store_dword v40, off, s[0:3], s33 offset:4
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword v40, off, s[0:3], s33 offset:4
	restore v40
end silent_realigned

; CHECK: total: 7 found
