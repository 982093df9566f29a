; Two like faults of missing-wait in one kernel.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text
	.globl	twice
	.type	twice,@function
twice:
	global_load_dword v0, v[2:3], off
	v_add_f32 v6, v0, v0
	s_waitcnt vmcnt(0)
	global_load_dword v1, v[4:5], off
	v_add_f32 v7, v1, v1
	s_endpgm
.Lend:
	.size	twice, .Lend-twice
