; A reload whose address cannot be compared with that of the store is neither right nor wrong.
; RUN: %exits 2 amdgpu-lint --select return-address --mcpu gfx900 %s 2>&1 | FileCheck %s
; CHECK: not checked: {{.*}}the return address goes through a place that could not be followed

f:
	v_writelane_b32 v40, s30, 0
	v_writelane_b32 v40, s31, 1
	buffer_store_dword v40, off, s[0:3], s32
	s_add_i32 s32, s32, s8
	s_swappc_b64 s[30:31], s[6:7]
	buffer_load_dword v40, off, s[0:3], s32
	s_waitcnt vmcnt(0)
	v_readlane_b32 s30, v40, 0
	v_readlane_b32 s31, v40, 1
	s_setpc_b64 s[30:31]
