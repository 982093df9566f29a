; With a descriptor, a race that needs no guess is an error, and --fix cures it.
; RUN: %findings %s --select barrier-race | FileCheck %s
; RUN: cp %s %t.s && amdgpu-lint %t.s --select barrier-race --fix
; RUN: FileCheck %s --check-prefix=FIXED < %t.s
; CHECK: k: error: a load into LDS is outstanding at a barrier behind which another wave reads it
; FIXED: {{^}} s_waitcnt vmcnt(0)
; FIXED-NEXT: {{^}} s_barrier

; A work-group of one wave has no race.
; RUN: sed 's/size: 128/size: 64/' %s > %t.s && %findings %t.s --select barrier-race | grep -x 'total: 0 found'

; A loop that outlasts the rehearsal hides the barrier.
; RUN: sed 's/s2, 4$/s2, 1000000/' %s > %t.s && %exits 2 amdgpu-lint %t.s --select barrier-race

.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"
.text
.globl k
.type k,@function
k:
  s_load_dwordx2 s[4:5], s[0:1], 0
  s_mov_b32 s2, 4
.Lspin:
  s_sub_u32 s2, s2, 1
  s_cbranch_scc0 .Lspin
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 256, v1
  v_readfirstlane_b32 s2, v1
  s_waitcnt lgkmcnt(0)
  s_mov_b32 m0, s2
  s_nop 0
  global_load_lds_dword v1, s[4:5]
  s_barrier
  s_waitcnt vmcnt(0)
  ds_read_b32 v3, v2
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_group_segment_fixed_size 512
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 128
.end_amdgpu_metadata
