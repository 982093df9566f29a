; RUN: %exits 2 amdgpu-lint --select wwm-clobber --mcpu gfx900 %s 2>&1 | FileCheck %s
; CHECK: not checked: {{.*}}it makes a call in whole-wave mode

kernel:
	s_and_saveexec_b64 s[34:35], vcc
	s_or_saveexec_b64 s[36:37], -1
	s_swappc_b64 s[30:31], s[4:5]
	s_mov_b64 exec, s[36:37]
	s_or_b64 exec, exec, s[34:35]
	ds_write_b32 v0, v1
	s_endpgm
