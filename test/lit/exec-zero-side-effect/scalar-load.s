; RUN: %findings %s --mcpu gfx900 --select exec-zero-side-effect | FileCheck %s --implicit-check-not=ok_

.macro narrow
  v_cmp_eq_u32 vcc, 13, v0
  s_and_saveexec_b64 s[0:1], vcc
.endm
.macro load_at, index
  s_add_u32 s4, s4, \index
  s_addc_u32 s5, s5, 0
  s_load_dword s6, s[4:5], 0
.endm

; CHECK: stale: error: s_load_dword is not skipped when no lane is active
stale:
  narrow
  v_lshlrev_b32 v1, 2, v2
  v_readfirstlane_b32 s2, v1
  load_at s2
  s_endpgm

ok_skipped:
  narrow
  s_cbranch_execz .Lend
  v_lshlrev_b32 v1, 2, v2
  v_readfirstlane_b32 s2, v1
  load_at s2
.Lend:
  s_endpgm

ok_computed_by_all:
  v_lshlrev_b32 v1, 2, v2
  narrow
  v_readfirstlane_b32 s2, v1
  load_at s2
  s_endpgm

ok_bounded:
  narrow
  v_lshlrev_b32 v1, 2, v2
  v_readfirstlane_b32 s2, v1
  s_buffer_load_dword s7, s[8:11], s2
  s_and_b32 s2, s2, 12
  load_at s2
  s_endpgm

.macro exact_load
  s_and_saveexec_b64 s[14:15], s[12:13]
  v_lshlrev_b32 v1, 2, v2
  v_readfirstlane_b32 s2, v1
  load_at s2
  s_mov_b64 exec, s[14:15]
.endm

; CHECK: only_helpers: error: s_load_dword is not skipped
only_helpers:
  s_mov_b64 s[12:13], exec
  s_wqm_b64 exec, exec
  narrow
  s_cbranch_execz .Ljoin
  exact_load
.Ljoin:
  s_endpgm

ok_some_lane_is_live:
  s_mov_b64 s[12:13], exec
  s_wqm_b64 exec, exec
  exact_load
  s_endpgm
