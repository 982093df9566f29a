; The wait goes before the barrier, whichever of the two rules asks for it.
; RUN: amdgpu-lint %s --mcpu gfx942 --select missing-wait --format json | FileCheck %s
; RUN: amdgpu-lint %s --mcpu gfx942 --select barrier-race --format json | FileCheck %s
; CHECK: `s_waitcnt vmcnt(0)` before the barrier would do

kernel:
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 256, v1
  v_readfirstlane_b32 s8, v1
  s_mov_b32 m0, s8
  buffer_load_dword v1, s[4:7], 0 offen lds
  s_barrier
  ds_read_b32 v3, v2
  s_endpgm
