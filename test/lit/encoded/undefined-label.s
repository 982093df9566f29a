; A branch to nowhere costs its own function alone.
; RUN: %exits 2 amdgpu-lint --mcpu gfx900 %s | FileCheck %s
; CHECK: error[missing-wait]
; CHECK: (function whole,

.type cut,@function
cut:
; CHECK: not checked: {{.*}} line [[@LINE+1]], column 2: undefined label '.Lgone'
	s_cbranch_scc0 .Lgone
	s_endpgm

.type whole,@function
whole:
	global_load_dword v0, v[2:3], off
	ds_write_b32 v1, v0
	s_endpgm
