; RUN: split-file %s %t
; DEFINE: %{find} = %findings --select missing-wait
; DEFINE: %{check} = FileCheck --implicit-check-not=ok_
; RUN: %{find} %t/both.s --mcpu gfx1200 | %{check} %t/both.s --implicit-check-not=strict_
; RUN: %{find} %t/both.s --mcpu gfx1250:xnack- | %{check} %t/both.s --implicit-check-not=strict_
; RUN: %{find} %t/both.s --mcpu gfx1200 --strict | %{check} %t/both.s --check-prefix=STRICT
; RUN: %{find} %t/matrix.s --mcpu gfx1200 | FileCheck %t/matrix.s
; RUN: %{find} %t/halves.s --mcpu gfx1100 | %{check} %t/halves.s
; RUN: %{find} %t/halves.s --mcpu gfx1200 | %{check} %t/halves.s
; RUN: amdgpu-lint --select missing-wait --fix %t/both.s --mcpu gfx1200
; RUN: grep 's_wait_alu depctr_va_vdst(1)' %t/both.s

; LLVM 22 takes a wait on any counter to cover vm_vsrc.
; RUN: %{find} %S/../llvm-22/Inputs/expert-any-counter.mir -- -mcpu=gfx1200 -amdgpu-expert-scheduling-mode \
; RUN:   -start-before=si-insert-waitcnts | FileCheck %S/../llvm-22/Inputs/expert-any-counter.mir

;--- both.s
.macro kernel name
\name:
  s_setreg_imm32_b32 hwreg(26, 0, 2), 2
.endm

; CHECK: result: error: v2 is read before an earlier instruction has written it
kernel result
  v_mov_b32 v2, 1
  v_mov_b32 v3, 1
  s_wait_alu depctr_va_vdst(2)
  ds_store_b32 v0, v2
  s_endpgm

; CHECK: other_pipe: error: v2 is overwritten before an earlier instruction has written it
kernel other_pipe
  v_rcp_f32 v2, v1
  v_mov_b32 v3, 1
  s_wait_alu depctr_va_vdst(1)
  ds_load_b32 v2, v0
  s_endpgm

; CHECK: source: error: v2 is overwritten before an earlier instruction has read it
kernel source
  global_store_b32 v[0:1], v2, off
  ds_store_b32 v4, v5
  s_wait_alu depctr_vm_vsrc(1)
  s_wait_dscnt 0
  v_mov_b32 v2, 2
  s_endpgm

; CHECK: callee: warning: the function returns before an instruction is done with v0
kernel callee
  s_wait_loadcnt_dscnt 0
  s_wait_kmcnt 0
  s_wait_idle
  v_mov_b32 v0, 1
  s_setreg_imm32_b32 hwreg(26, 0, 2), 0
  .cfi_def_cfa_register 64
  s_setpc_b64 s[30:31]

; STRICT: strict_alu_source: warning: v1 is overwritten before an earlier instruction has read it
kernel strict_alu_source
  v_mov_b32 v2, v1
  ds_load_b32 v1, v0
  s_endpgm

; STRICT: strict_long_past: warning: v2 is read
kernel strict_long_past
  v_rcp_f32 v2, v1
.rept 16
  v_mov_b32 v3, 1
.endr
  ds_store_b32 v0, v2
  s_endpgm

kernel ok_waits
  v_mov_b32 v2, 1
  v_add_f32 v3, v2, v2
  s_wait_alu depctr_va_vdst(1)
  global_store_b32 v[0:1], v2, off
  global_store_b32 v[0:1], v4, off
  s_wait_alu depctr_vm_vsrc(1)
  v_mov_b32 v2, 2
  global_load_b32 v6, v[8:9], off
  s_wait_loadcnt 0
  v_mov_b32 v4, 2
  v_mov_b32 v8, 2
  s_endpgm

kernel ok_switched_off
  v_mov_b32 v2, 1
  s_setreg_imm32_b32 hwreg(26, 0, 2), 0
  ds_store_b32 v0, v2
  v_mov_b32 v2, 2
  s_endpgm

;--- matrix.s
; CHECK: k: error: v8 is overwritten before an earlier instruction has read it
k:
  s_setreg_imm32_b32 hwreg(26, 0, 2), 2
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
  ds_load_b32 v8, v16
  s_endpgm

;--- halves.s
; CHECK: high: error: v0.h is read before its load returns
high:
  global_load_d16_hi_b16 v0, v[2:3], off
  v_add_f16 v1.l, v0.h, v4.l
  s_endpgm

; CHECK: other_half: error: v0.l is overwritten before its load returns
other_half:
  global_load_d16_hi_b16 v0, v[2:3], off
  v_mov_b16 v0.l, 0
  s_endpgm

ok_apart:
  ds_load_u16_d16_hi v0, v2
  v_add_f16 v1.l, v0.l, v4.l
  ds_load_u16_d16 v0, v2 offset:2
  global_load_b32 v129, v[2:3], off
  v_mov_b16 v5.l, v1.h
  s_endpgm
