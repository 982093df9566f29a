; RUN: bash %S/Inputs/cures.sh %s %t.s gfx1010:xnack-

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for vm_vsrc: a vector memory instruction reads s4, then a scalar one overwrites it
.type vmem_then_scalar_write,@function
vmem_then_scalar_write:
  buffer_load_dword v1, off, s[0:3], s4
  s_cbranch_scc1 .Lwrite
  v_mov_b32 v0, 0
.Lwrite:
  s_nop 7
  s_waitcnt 0 ; cure
  s_mov_b32 s4, 0
  s_mov_b32 s0, 0
  s_endpgm

; A wait for anything but lgkmcnt is no cure.
; CHECK: error[hazard-wait-states]: missing s_mov_b32 null, 0: a scalar load reads s0, then a VALU overwrites it
.type smem_then_valu_write,@function
smem_then_valu_write:
  s_load_dword s4, s[0:1], 0
  s_waitcnt vmcnt(0)
  s_waitcnt lgkmcnt(0) ; cure
  v_cmp_eq_u32 s0, v0, v1
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for sa_sdst: a scalar or memory instruction reads exec_lo, then a VALU overwrites it
.type exec_read_then_cmpx,@function
exec_read_then_cmpx:
  s_mov_b32 s4, exec_lo
  v_cmp_eq_u32 s5, v0, v1 ; cure
  v_cmpx_eq_u32 v0, v1
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_vscnt null, {{0|0x0}}: LDS is accessed, a branch follows, then vector memory is accessed
; CHECK: error[hazard-wait-states]: missing s_waitcnt_vscnt null, {{0|0x0}}: vector memory is accessed, a branch follows, then LDS is accessed
.type across_a_branch,@function
across_a_branch:
  ds_write_b32 v0, v1
  s_branch .Lglobal
.Lglobal:
  s_waitcnt_vscnt null, 0 ; cure
  global_store_dword v[2:3], v1, off
  s_waitcnt_vscnt null, 0 ; cure
  s_branch .Llds
.Llds:
  ds_write_b32 v0, v1
  s_endpgm

; Silent: the branch is between two accesses of one kind.
.type no_branch_at_the_switch,@function
no_branch_at_the_switch:
  ds_write_b32 v0, v1
  s_branch .Lagain
.Lagain:
  ds_write_b32 v0, v1
  global_store_dword v[2:3], v1, off
  s_endpgm

; The second image instruction has 12 bytes, and the third is followed by a harmless offset.
; CHECK: error[hazard-wait-states]: too few wait states (needs 1, has 0): a long image instruction
.type long_image,@function
long_image:
  image_sample_d v[0:3], [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:15 dim:SQ_RSRC_IMG_2D
  s_nop 0 ; cure
  buffer_load_dword v20, off, s[12:15], 0 offset:2
  image_sample v[0:3], [v4, v6], s[0:7], s[8:11] dmask:15 dim:SQ_RSRC_IMG_2D
  buffer_load_dword v20, off, s[12:15], 0 offset:2
  image_sample_d v[0:3], [v4, v6, v8, v10, v12, v14], s[0:7], s[8:11] dmask:15 dim:SQ_RSRC_IMG_2D
  buffer_load_dword v20, off, s[12:15], 0 offset:8
  s_endpgm

; CHECK: warning[hazard-wait-states]: too few wait states (needs 3, has 1): a floating-point atomic
.type denorm_mode,@function
denorm_mode:
  global_atomic_fmax v[0:1], v2, off
  s_mov_b32 s4, 0
  v_mov_b32 v3, 0 ; cure
  s_denorm_mode 0
  s_endpgm

; CHECK: error[hazard-wait-states]: missing v_mov_b32_e32 v2, v2: v_cmpx writes exec, then lanes are permuted
.type permlane,@function
permlane:
  v_cmpx_eq_u32 v0, v1
  v_nop
  v_mov_b32 v2, v2 ; cure
  v_permlane16_b32 v3, v2, s0, s1
  s_endpgm
