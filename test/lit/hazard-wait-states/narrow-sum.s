; In wave64 a sum of halves takes two registers, and is no factor for that.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1200 -mattr=+wavefrontsize64 -filetype=obj %s -o %t.o
; RUN: %findings %t.o --select hazard-wait-states | FileCheck %s
; CHECK-NOT: adds_to_it
; CHECK: multiplies_by_it: error: missing v_nop
; CHECK-NEXT: total: 1 found

  .type adds_to_it,@function
adds_to_it:
  s_mov_b64 exec, -1
  v_wmma_f16_16x16x16_f16 v[0:1], v[4:5], v[6:7], v[0:1]
  v_wmma_f16_16x16x16_f16 v[0:1], v[8:9], v[10:11], v[0:1]
  s_endpgm

  .type multiplies_by_it,@function
multiplies_by_it:
  s_mov_b64 exec, -1
  v_wmma_f16_16x16x16_f16 v[0:1], v[4:5], v[6:7], v[0:1]
  v_wmma_f16_16x16x16_f16 v[2:3], v[0:1], v[10:11], v[2:3]
  s_endpgm
