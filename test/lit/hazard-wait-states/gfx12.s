; RUN: bash %S/Inputs/cures.sh %s %t.s gfx1200

; The VALU reads the neighbour of s5, and only on the way round the loop.
; CHECK: error[hazard-wait-states]: missing s_wait_alu for sa_sdst: a VALU has read s5 or its neighbour, it is rewritten, then read again
.type salu_rewrites,@function
salu_rewrites:
.Lloop:
  s_mov_b32 s5, 0
  s_wait_alu 0xfffe ; cure
  s_mov_b32 s8, s5
  v_mov_b32 v0, s4
  s_cbranch_scc1 .Lloop
  s_endpgm

; The wait that is there is for VCC.
; CHECK: warning[hazard-wait-states]: missing s_wait_alu for va_sdst: a VALU has read s4
.type valu_rewrites,@function
valu_rewrites:
  v_mov_b32 v0, s4
  v_readfirstlane_b32 s4, v1
  s_wait_alu 0xfffd
  s_wait_alu 0xf1ff ; cure
  v_mov_b32 v0, s4
  s_endpgm

; CHECK: warning[hazard-wait-states]: missing s_wait_alu for va_vcc: a VALU has read vcc
.type carry,@function
carry:
  v_add_co_ci_u32_e32 v0, vcc_lo, v1, v2, vcc_lo
  s_wait_alu 0xfffd ; cure
  v_add_co_ci_u32_e32 v0, vcc_lo, v1, v2, vcc_lo
  s_endpgm

; Silent: no VALU has read s6, a scalar load clears the hazard, and a SALU waits for a VALU's result.
.type cleared,@function
cleared:
  v_mov_b32 v0, s4
  s_mov_b32 s6, 0
  s_mov_b32 s4, s6
  s_load_b32 s9, s[0:1], 0
  v_mov_b32 v0, s4
  v_readfirstlane_b32 s4, v1
  s_mov_b32 s8, s4
  v_mov_b32 v0, s4
  s_endpgm

; Silent: each write takes the place of the one before, so only its own wait is needed.
.type rewritten_twice,@function
rewritten_twice:
  v_cndmask_b32 v3, 0, v0, vcc_lo
  v_add_co_u32 v0, vcc_lo, v0, v1
  s_mov_b32 vcc_lo, -1
  s_wait_alu 0xfffe
  v_cndmask_b32 v2, 0, v0, vcc_lo
  s_mov_b32 vcc_lo, 0
  v_cmp_eq_u32 vcc_lo, v0, v1
  s_wait_alu 0xfffd
  v_cndmask_b32 v2, 0, v0, vcc_lo
  s_endpgm

; Four ds_nop in a row make the chip forget that s4 was read.
; CHECK: error[hazard-wait-states]: missing s_wait_alu for sa_sdst: a VALU has read s4
.type forgotten,@function
forgotten:
  v_mov_b32 v0, s4
  ds_nop
  s_nop 0
  ds_nop
  ds_nop
  ds_nop
  ds_nop ; cure
  s_mov_b32 s4, 0
  v_mov_b32 v0, s4
  s_endpgm

; The first load waits by its own field.
; CHECK: error[hazard-wait-states]: missing s_wait_alu for vm_vsrc: a vector memory instruction uses v2
.type parameter,@function
parameter:
  ds_store_b32 v1, v0
  ds_param_load v0, attr0.x wait_va_vdst:0 wait_vm_vsrc:0
  ds_store_b32 v1, v2
  s_wait_alu 0xffe3 ; cure
  ds_param_load v2, attr0.x wait_va_vdst:0 wait_vm_vsrc:1
  s_endpgm

; CHECK: error[hazard-wait-states]: missing v_nop: a WMMA writes v0
.type sparse_index,@function
sparse_index:
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
  v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[16:23], v30
  v_nop ; cure
  v_swmmac_f32_16x16x32_f16 v[32:39], v[8:11], v[16:23], v0
  s_endpgm
