; RUN: %findings --select descriptor-resources %s | FileCheck %s
; RUN: llvm-mc -triple amdgcn-amd-amdhsa -mcpu gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select descriptor-resources %t.o | FileCheck %s

.amdgcn_target "amdgcn-amd-amdhsa--gfx900"

.macro kernel name, stack=0, enables=1, dynamic=0, arguments=16
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 48
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_private_segment_fixed_size \stack
  .amdhsa_system_sgpr_private_segment_wavefront_offset \enables
  .amdhsa_uses_dynamic_stack \dynamic
  .amdhsa_kernarg_size \arguments
.end_amdhsa_kernel
.text
.type \name,@function
\name:
.endm

; CHECK: past_stack: error: the kernel needs 20 bytes of stack, but its descriptor asks for 16 bytes
kernel past_stack, stack=16
  buffer_store_dword v0, off, s[0:3], 0 offset:16
  s_endpgm

kernel in_stack, stack=16
  buffer_store_dword v0, off, s[0:3], 0 offset:12
  s_endpgm

; CHECK-NEXT: indexed: error: the kernel needs a stack, but its descriptor asks for 0 bytes
kernel indexed
  buffer_store_dword v0, v0, s[0:3], 0 offen
  s_endpgm

; CHECK-NEXT: disabled: error: the kernel needs 4 bytes of stack, but its descriptor does not enable the private segment
kernel disabled, stack=16, enables=0
  buffer_store_dword v0, off, s[0:3], 0
  s_endpgm

; The launch adds what it likes.
kernel dynamic, dynamic=1
  buffer_store_dword v0, off, s[0:3], 0 offset:16
  s_endpgm

; These registers now hold another buffer.
kernel other_buffer
  s_load_dwordx4 s[0:3], s[4:5], 0
  s_waitcnt lgkmcnt(0)
  buffer_store_dword v0, off, s[0:3], 0 offset:16
  s_endpgm

; 16 bytes of its own, and 68 of the callee.
; CHECK-NEXT: with_callee: error: the kernel needs 84 bytes of stack, but its descriptor asks for 80 bytes
kernel with_callee, stack=80
  s_movk_i32 s32, 0x400
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, leaf@rel32@lo+4
  s_addc_u32 s5, s5, leaf@rel32@hi+12
  s_swappc_b64 s[30:31], s[4:5]
  s_endpgm

.type leaf,@function
leaf:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  buffer_store_dword v0, off, s[0:3], s32 offset:64
  s_setpc_b64 s[30:31]

; CHECK-NEXT: past_arguments: error: the kernel reads 16 bytes of arguments, but its descriptor has 8
kernel past_arguments, arguments=8
  s_load_dwordx4 s[8:11], s[4:5], 0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v0, s[10:11]
  s_endpgm

; The load is rounded up, and nothing reads its end.
kernel rounded_load, arguments=8
  s_load_dwordx4 s[8:11], s[4:5], 0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v0, s[8:9]
  s_endpgm

; The buffer resource comes first.
; CHECK-NEXT: no_pointer: error: the kernel loads through s[0:1], where its descriptor puts no pointer
kernel no_pointer
  s_load_dword s8, s[0:1], 0
  s_endpgm

; The descriptor does not say, so the metadata does.
; CHECK-DAG: listed: error: the kernel reads 16 bytes of arguments, but its metadata has 8
; CHECK-DAG: listed: warning: the kernel runs in waves of 64 lanes, but its metadata says 32
; CHECK-DAG: listed: error: the kernel needs 4 bytes of stack, but its metadata asks for 0 bytes
kernel listed, stack=16, arguments=0
  s_load_dwordx2 s[8:9], s[4:5], 8
  buffer_store_dword v0, off, s[0:3], 0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v0, s[8:9]
  s_endpgm

.amdgpu_metadata
---
amdhsa.version: [1, 0]
amdhsa.kernels:
  - .name: listed ; a comment
    .symbol: "listed.kd"
    .args:
      - {.offset: 0, .size: 8, .value_kind: by_value}
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 16
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
...
.end_amdgpu_metadata

; CHECK: total: 9 found
