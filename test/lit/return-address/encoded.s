; RUN: %findings --select return-address %s | FileCheck %s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select return-address %t.o | FileCheck %s

	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

; A call leaves its own return address there.
; CHECK: unsaved: error: s[30:31] no longer holds the return address
	.type unsaved,@function
unsaved:
	s_swappc_b64 s[30:31], s[6:7]
	s_setpc_b64 s[30:31]
	.size unsaved, .-unsaved

; CHECK: one_path: error: s[30:31] no longer holds the return address
	.type one_path,@function
one_path:
	s_cbranch_execz .Lpath
	s_mov_b32 s31, 0
.Lpath:
	s_setpc_b64 s[30:31]
	.size one_path, .-one_path

; CHECK: halves_swapped: error: s[30:31] no longer holds the return address
	.type halves_swapped,@function
halves_swapped:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	s_swappc_b64 s[30:31], s[6:7]
	v_readlane_b32 s30, v40, 1
	v_readlane_b32 s31, v40, 0
	s_setpc_b64 s[30:31]
	.size halves_swapped, .-halves_swapped

; CHECK: lane_reused: error: s[30:31] no longer holds the return address
	.type lane_reused,@function
lane_reused:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	v_writelane_b32 v40, s4, 1
	s_swappc_b64 s[30:31], s[6:7]
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size lane_reused, .-lane_reused

; CHECK: register_reused: error: s[30:31] no longer holds the return address
	.type register_reused,@function
register_reused:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	s_swappc_b64 s[30:31], s[6:7]
	v_mov_b32 v40, 0
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size register_reused, .-register_reused

; The caller's v40 comes back before the lanes are read.
; CHECK: restored_too_soon: error: s[30:31] no longer holds the return address
	.type restored_too_soon,@function
restored_too_soon:
	buffer_store_dword v40, off, s[0:3], s33 offset:4
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword v40, off, s[0:3], s33 offset:4
	s_waitcnt vmcnt(0)
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size restored_too_soon, .-restored_too_soon

; CHECK: slot_reused: error: s[30:31] no longer holds the return address
	.type slot_reused,@function
slot_reused:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	buffer_store_dword v40, off, s[0:3], s33 offset:4
	s_swappc_b64 s[30:31], s[6:7]
	buffer_store_dword v0, off, s[0:3], s33 offset:4
	buffer_load_dword v40, off, s[0:3], s33 offset:4
	s_waitcnt vmcnt(0)
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size slot_reused, .-slot_reused

; The next function would return into this one.
; CHECK: tail_call: error: s[30:31] no longer holds the return address
	.type tail_call,@function
tail_call:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_swappc_b64 s[30:31], s[6:7]
	s_setpc_b64 s[4:5]
	.size tail_call, .-tail_call

; This is also how LLVM 13 calls a function that never returns.
; CHECK: last_call: warning: s[30:31] no longer holds the return address
	.type last_call,@function
last_call:
	s_cbranch_execz .Lfine
	s_swappc_b64 s[30:31], s[6:7]
.Lfine:
	s_setpc_b64 s[30:31]
	.size last_call, .-last_call

; Silent: saved and restored.
	.type in_lanes,@function
in_lanes:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	v_writelane_b32 v40, s33, 2
	s_swappc_b64 s[30:31], s[6:7]
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size in_lanes, .-in_lanes

; Silent: the lanes go to the stack and come back.
	.type in_memory,@function
in_memory:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	buffer_store_dword v40, off, s[0:3], s33 offset:4
	v_mov_b32 v40, 0
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword v40, off, s[0:3], s33 offset:4
	s_waitcnt vmcnt(0)
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
	.size in_memory, .-in_memory

; Silent: old releases return through any pair.
	.type in_a_copy,@function
in_a_copy:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b64 s[34:35], s[30:31]
	s_load_dwordx2 s[30:31], s[6:7], 0
	s_waitcnt lgkmcnt(0)
	s_swappc_b64 s[30:31], s[30:31]
	s_setpc_b64 s[34:35]
	.size in_a_copy, .-in_a_copy

; Silent: a tail call with the address in place.
	.type handed_on,@function
handed_on:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	s_swappc_b64 s[30:31], s[6:7]
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[4:5]
	.size handed_on, .-handed_on

; Silent: nothing needs the address.
	.type never_returns,@function
never_returns:
	s_swappc_b64 s[30:31], s[6:7]
	s_endpgm
	.size never_returns, .-never_returns

; CHECK: total: 9 found
