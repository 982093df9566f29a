; Assembly and its object give the same verdicts, though the object has its counts rounded up.
; RUN: %findings --select descriptor-resources %s | FileCheck %s
; RUN: llvm-mc -triple amdgcn-amd-amdhsa -mcpu gfx90a -mattr=-xnack -filetype=obj %s -o %t.o
; RUN: %findings --select descriptor-resources %t.o | FileCheck %s
; RUN: %findings --select descriptor-resources --strict %s | FileCheck %s --check-prefix=STRICT

.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"

.macro kernel name, vgprs, sgprs, offset
.rodata
.p2align 6
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr \vgprs
  .amdhsa_next_free_sgpr \sgprs
  .amdhsa_accum_offset \offset
  .amdhsa_reserve_vcc 0
  .amdhsa_reserve_flat_scratch 0
.end_amdhsa_kernel
.text
.type \name,@function
\name:
.endm

; CHECK: past_granule: error: the kernel needs 9 VGPRs, but its descriptor asks for 8
kernel past_granule, 8, 16, 8
  v_mov_b32 v8, 0
  s_endpgm

; The hardware rounds 5 up to 8.
; STRICT: in_granule: error: the kernel needs 8 VGPRs, but its descriptor asks for 5
kernel in_granule, 5, 16, 8
  v_mov_b32 v7, 0
  s_endpgm

; CHECK-NEXT: agprs: error: the kernel needs 17 VGPRs and AGPRs, but its descriptor asks for 16
kernel agprs, 16, 16, 8
  v_accvgpr_write_b32 a8, 0
  s_endpgm

; CHECK-NEXT: shared: error: the kernel needs 5 VGPRs, but its descriptor starts the AGPRs at 4
kernel shared, 16, 16, 4
  v_accvgpr_write_b32 a0, 0
  v_mov_b32 v4, 1
  s_endpgm

; Nothing else lives in the place of the AGPRs.
; STRICT: no_agprs: error: the kernel needs 5 VGPRs, but its descriptor starts the AGPRs at 4
kernel no_agprs, 16, 16, 4
  v_mov_b32 v4, 1
  s_endpgm

; CHECK-NEXT: vcc_on_top: error: the kernel needs 18 SGPRs, but its descriptor asks for 16
kernel vcc_on_top, 8, 16, 8
  s_mov_b32 s15, 0
  v_cmp_eq_u32 vcc, 0, v0
  s_endpgm

; Without VCC all 16 are free.
kernel no_vcc, 8, 16, 8
  s_mov_b32 s15, 0
  s_endpgm

; CHECK-NEXT: through_calls: error: the kernel needs 32 VGPRs, but its descriptor asks for 8
kernel through_calls, 8, 48, 8
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, middle@rel32@lo+4
  s_addc_u32 s5, s5, middle@rel32@hi+12
  s_swappc_b64 s[30:31], s[4:5]
  s_endpgm

.type middle,@function
middle:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, leaf@rel32@lo+4
  s_addc_u32 s5, s5, leaf@rel32@hi+12
  s_setpc_b64 s[4:5]

.type leaf,@function
leaf:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  v_mov_b32 v31, 0
  s_setpc_b64 s[30:31]

; s32 is no stack pointer here, and the subroutine has no symbol.
; CHECK-NEXT: subroutine: error: the kernel needs 10 VGPRs, but its descriptor asks for 8
kernel subroutine, 8, 48, 8
  s_movk_i32 s32, 0x4000
  s_call_b64 s[8:9], 1f
  s_endpgm
1:
  v_mov_b32 v9, 0
  s_setpc_b64 s[8:9]

; CHECK-NEXT: late_symbol: error: the kernel needs 21 VGPRs, but its descriptor asks for 16
kernel late_symbol, count, 16, 16
  v_mov_b32 v20, 0
  s_endpgm
.set count, 16

; CHECK-NEXT: total: 7 found
