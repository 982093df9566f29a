; RUN: %findings --select exec-zero-side-effect --mcpu gfx900 %s | FileCheck %s --implicit-check-not=silent

.macro reloaded name, define:vararg
	.type \name,@function
\name:
	\define
	v_writelane_b32 v9, s2, 0
	v_writelane_b32 v9, s3, 1
	s_mov_b64 s[2:3], 0
	v_readlane_b32 s2, v9, 0
	v_readlane_b32 s3, v9, 1
	s_and_saveexec_b64 s[0:1], s[2:3]
	s_sethalt 1
	s_or_b64 exec, exec, s[0:1]
	s_endpgm
.endm

; CHECK: condition: error: s_sethalt is not skipped
reloaded condition, v_cmp_eq_u32_e64 s[2:3], 13, v0
reloaded silent_saved_mask, s_mov_b64 s[2:3], exec
; CHECK: total: 1 found
