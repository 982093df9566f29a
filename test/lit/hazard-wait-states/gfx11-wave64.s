; RUN: bash %S/Inputs/cures.sh %s %t.s gfx1150

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for sa_sdst: a VALU reads s4 as a lane mask, it is rewritten, then read again
; CHECK: makes the hazard possible
.type mask_rewritten_by_salu,@function
mask_rewritten_by_salu:
  v_cndmask_b32_e64 v0, v1, v2, s[4:5]
  s_mov_b64 s[4:5], 0
  s_waitcnt_depctr 0xfffe ; cure
  s_mov_b32 s6, s4
  s_endpgm

; CHECK: warning[hazard-wait-states]: missing s_waitcnt_depctr for va_vcc: a VALU reads vcc as a lane mask
.type mask_rewritten_by_valu,@function
mask_rewritten_by_valu:
  v_cndmask_b32_e32 v0, v1, v2, vcc
  v_cmp_eq_u32_e32 vcc, v0, v1
  s_waitcnt_depctr 0xfffd ; cure
  v_cndmask_b32_e32 v0, v1, v2, vcc
  s_endpgm

; Silent: another scalar operand replaces the cached mask, and s8 was read as data.
.type mask_replaced,@function
mask_replaced:
  v_cndmask_b32_e64 v0, v1, v2, s[4:5]
  v_mov_b32 v3, s8
  s_mov_b64 s[4:5], 0
  s_mov_b32 s8, 0
  s_add_u32 s6, s4, s8
  s_endpgm

; CHECK: error[hazard-wait-states]: missing s_waitcnt_depctr for va_vdst: a VALU writes v0, exec changes, then a VALU reads it together with a newer result
.type forwarded_across_exec,@function
forwarded_across_exec:
  v_mov_b32 v0, 0
  v_mov_b32 v5, 0
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v5, 0
  v_mov_b32 v5, 0 ; cure
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v1
  s_endpgm

; CHECK: warning[hazard-wait-states]: missing pause at priority 0: a run of exports ends
; CHECK: fix: insert `s_setprio 0`, `s_waitcnt expcnt(0)`, `s_nop 0`, `s_nop 0`, `s_setprio 2`
; CHECK: warning[hazard-wait-states]: missing pause at priority 0: a run of exports ends
; CHECK: fix: insert `s_setprio 0`, `s_nop 0`, `s_nop 0` before
.type exports,@function
exports:
  exp pos0 v0, v0, v0, v0
  exp pos1 v0, v0, v0, v0 done
  s_setprio 0 ; cure
  s_waitcnt_expcnt null, 0 ; cure
  s_nop 1 ; cure
  s_setprio 2 ; cure
  s_mov_b32 s4, 0
  exp mrt0 v0, v0, v0, v0 done
  s_setprio 0 ; cure
  s_nop 1 ; cure
  s_endpgm
