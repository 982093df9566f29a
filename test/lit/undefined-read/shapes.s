; RUN: %findings --select undefined-read %s | FileCheck %s
; RUN: llvm-mc -triple amdgcn-amd-amdhsa -mcpu gfx942 -filetype=obj %s -o %t.o
; RUN: %findings --select undefined-read %t.o | FileCheck %s

.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

; It gets s[0:1], the work-group id in s2, and v0.
.macro kernel name
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_accum_offset 16
.end_amdhsa_kernel
.text
.type \name,@function
\name:
.endm

; CHECK: group_y: error: nothing has written s3, and its value is part of an address
kernel group_y
  v_add_u32 v1, s3, v0
  ds_write_b32 v1, v0
  s_endpgm

; This chip packs all three ids into v0.
; CHECK-NEXT: item_y: error: nothing has written v1, and its value is stored
kernel item_y
  global_store_dword v0, v1, s[0:1]
  s_endpgm

; CHECK-NEXT: accumulator: error: nothing has written a0, and its value is stored
kernel accumulator
  s_mov_b32 s4, 8
1:
  v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v0, a[0:3]
  s_sub_u32 s4, s4, 1
  s_cbranch_scc0 1b
  global_store_dwordx4 v0, a[0:3], s[0:1]
  s_endpgm

; CHECK-NEXT: counter: error: nothing has written s4, and its value decides a branch
kernel counter
1:
  s_sub_u32 s4, s4, 1
  s_cbranch_scc0 1b
  s_endpgm

; CHECK-NEXT: first_pass: error: nothing has written v1, and its value is stored
kernel first_pass
1:
  ds_write_b32 v0, v1
  v_mov_b32 v1, s2
  s_sub_u32 s2, s2, 1
  s_cbranch_scc0 1b
  s_endpgm

; The first pass skips the store.
kernel later_pass
  s_mov_b32 s4, 0
1:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 2f
  ds_write_b32 v0, v1
2:
  v_mov_b32 v1, s4
  s_add_u32 s4, s4, 1
  s_cmp_lt_u32 s4, s2
  s_cbranch_scc1 1b
  s_endpgm

; CHECK-NEXT: mask: error: nothing has written s8, and its value decides which lanes run
kernel mask
  v_cmp_gt_u32 vcc, s8, v0
  s_and_saveexec_b64 s[4:5], vcc
  s_endpgm

; CHECK-NEXT: half_mask: error: nothing has written s9, and its value decides which lanes run
kernel half_mask
  s_mov_b32 s8, 1
  s_mov_b64 exec, s[8:9]
  s_endpgm

; CHECK-NEXT: condition: error: nothing has written s8, and its value is stored
kernel condition
  v_cndmask_b32 v1, 0, v0, s[8:9]
  ds_write_b32 v0, v1
  s_endpgm

; CHECK-NEXT: padding: warning: nothing has written v1, and its value is stored
kernel padding
  ds_write_b64 v0, v[0:1]
  s_endpgm

; Each result is constant, or may take nothing from the undefined register.
kernel unused_parts
  v_xor_b32 v1, v1, v1
  ds_write_b32 v0, v1
  v_cmp_gt_u32 vcc, 64, v0
  v_cndmask_b32 v2, v2, v0, vcc
  ds_write_b32 v0, v2
  v_mov_b32 v4, 0
  v_mad_u64_u32 v[6:7], vcc, v0, v0, v[4:5]
  ds_write_b32 v0, v6
  v_cvt_pk_fp8_f32 v8, v0, v0
  ds_write_b16 v0, v8
  v_mov_b32_dpp v9, v0 row_shr:1
  ds_write_b32 v0, v9
  v_lshl_or_b32 v11, v12, 16, v0
  ds_write_b16 v0, v11
  s_or_b64 s[8:9], s[8:9], -1
  s_load_dword s6, s[0:1], s8
  v_writelane_b32 v10, s2, 0
  v_readlane_b32 s4, v10, 0
  s_load_dword s5, s[0:1], s4
  s_endpgm

; The value goes nowhere.
kernel dead
  v_add_u32 v1, v2, v3
  s_endpgm

; CHECK-NEXT: function: error: nothing has written v32, and its value is stored
.globl function
.type function,@function
function:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  scratch_store_dword off, v40, s32
  ds_write_b32 v0, v31
  ds_write_b32 v0, v32
  s_setpc_b64 s[30:31]

; Without a descriptor, nothing says what it starts with.
.type shader,@function
shader:
  ds_write_b32 v8, v9
  s_endpgm

; CHECK-NEXT: total: 10 found
