; RUN: %findings %s --mcpu gfx1200 --select barrier-race | FileCheck %s

; CHECK: wait_between: warning: a write to LDS is outstanding
wait_between:
  v_lshlrev_b32 v1, 2, v0
  v_dual_mov_b32 v3, 0 :: v_dual_add_nc_u32 v2, 128, v1
  ds_store_b32 v1, v0
  s_barrier_signal -1
  s_wait_dscnt 0
  s_barrier_wait -1
  ds_load_b32 v3, v2
  s_endpgm

; What is written after the signal belongs to the next barrier.
write_between:
  v_lshlrev_b32 v1, 2, v0
  s_barrier_signal -1
  ds_store_b32 v1, v0 offset:4096
  s_barrier_wait -1
  ds_load_b32 v3, v1 offset:128
  s_endpgm

; CHECK-NEXT: signals_twice: error: the wave signals a barrier and never waits for it
signals_twice:
  s_barrier_signal -1
  s_barrier_signal -1
  s_barrier_wait -1
  s_endpgm

; CHECK-NEXT: ends: warning: the wave signals a barrier and never waits for it
ends:
  s_barrier_signal -1
  s_endpgm

; The caller may wait.
returns:
  s_barrier_signal -1
  s_setpc_b64 s[30:31]

; CHECK-NEXT: total: 3 found
