; RUN: split-file %s %t
; DEFINE: %{check} = FileCheck --implicit-check-not=ok_
; RUN: %findings %t/leak.s --mcpu gfx1250 --select mode-leak | %{check} %t/leak.s
; RUN: %findings %t/wrong.mir --mcpu gfx1250 --select mode-leak | %{check} %t/wrong.mir
; RUN: %findings %S/../llvm-22/Inputs/bank-switch-hoisted.mir --select mode-leak -- -mcpu=gfx1250 \
; RUN:   -start-before=amdgpu-lower-vgpr-encoding | FileCheck %S/../llvm-22/Inputs/bank-switch-hoisted.mir

;--- leak.s
; CHECK: leaks: error: the VGPR banks are not put back before this return
leaks:
  s_set_vgpr_msb 0x40
  v_mov_b32 v0, 0
  s_set_pc_i64 s[30:31]

ok_put_back:
  s_set_vgpr_msb 0x40
  v_mov_b32 v0, 0
  s_set_vgpr_msb 0x4000
  s_set_pc_i64 s[30:31]

ok_ends:
  s_set_vgpr_msb 0x40
  s_endpgm

;--- wrong.mir
# CHECK: lost_by_setreg: error: v256 is used while MODE chooses another bank
# CHECK-NOT: lost_by_setreg
---
name: lost_by_setreg
body: |
  bb.0:
    S_SET_VGPR_MSB 64, implicit-def $mode
    S_SETREG_IMM32_B32 1, 2049, implicit-def $mode, implicit $mode
    $vgpr256 = V_MOV_B32_e32 $vgpr0, implicit $exec
    $vgpr257 = V_MOV_B32_e32 $vgpr0, implicit $exec
    S_ENDPGM 0
...
# CHECK: source: error: v512 is used
---
name: source
body: |
  bb.0:
    S_SET_VGPR_MSB 129, implicit-def $mode
    $vgpr513 = V_MOV_B32_e32 $vgpr512, implicit $exec
    S_ENDPGM 0
...
# CHECK: crossed: error: v256 is used
---
name: crossed
body: |
  bb.0:
    S_SET_VGPR_MSB 4, implicit-def $mode
    $vgpr0 = V_SUB_U32_e32 $vgpr256, $vgpr1, implicit $exec
    S_ENDPGM 0
...
---
name: ok_data_of_a_store
body: |
  bb.0:
    S_SET_VGPR_MSB 64, implicit-def $mode
    BUFFER_STORE_DWORD_OFFEN $vgpr256, $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, 0, 0, implicit $exec
    S_ENDPGM 0
...
---
name: ok_not_lowered
body: |
  bb.0:
    $vgpr256 = V_MOV_B32_e32 $vgpr0, implicit $exec
    S_ENDPGM 0
...
