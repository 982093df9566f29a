; RUN: bash %S/Inputs/cures.sh %s %t.s gfx1100

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for va_vdst: a transcendental writes v0, then a VALU reads it
.type five_valus_after_trans,@function
five_valus_after_trans:
  v_rcp_f32 v0, v1
  .rept 5
  v_mov_b32 v2, 0
  .endr
  s_nop 7
  v_mov_b32 v2, 0 ; cure
  v_add_f32 v3, v0, v0
  s_endpgm

; Silent: two more transcendentals have pushed the first out, and a store waits by itself.
.type trans_expired,@function
trans_expired:
  v_rcp_f32 v0, v1
  v_rcp_f32 v2, v1
  v_rcp_f32 v3, v1
  v_add_f32 v4, v0, v0
  ds_store_b32 v1, v1
  v_add_f32 v4, v3, v3
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for va_vdst: a VALU uses v0, then a parameter load overwrites it
.type parameter_after_valu,@function
parameter_after_valu:
  v_add_f32 v1, v0, v0
  v_mov_b32 v2, 0
  v_mov_b32 v2, 0 ; cure
  lds_param_load v0, attr0.x wait_vdst:2
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for va_vdst: a VALU uses v0, then a parameter load overwrites it
.type parameter_after_trans,@function
parameter_after_trans:
  v_add_f32 v1, v0, v0
  v_rcp_f32 v2, v3
  s_waitcnt_depctr 0x0fff ; cure
  lds_param_load v0, attr0.x wait_vdst:1
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for vm_vsrc: a vector memory instruction uses v0, then a parameter load overwrites it
.type parameter_after_store,@function
parameter_after_store:
  ds_store_b32 v1, v0
  s_waitcnt_depctr 0xffe3 ; cure
  lds_direct_load v0 wait_vdst:0
  s_endpgm

; The second WMMA only accumulates onto the first one's result.
; CHECK: error[hazard-wait-states]: missing v_nop: a WMMA writes v[0:7], then the next multiplies by it
.type wmma,@function
wmma:
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
  v_nop ; cure
  v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]
  s_endpgm

; Silent: the two halves of a VGPR are told apart, and this chip needs nothing after an export.
.type halves,@function
halves:
  v_rcp_f16 v0.l, v1.l
  v_rcp_f16 v2.l, v0.h
  exp mrt0 v1, v1, v1, v1 done
  s_endpgm
