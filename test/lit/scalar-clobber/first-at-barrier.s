; RUN: %findings %s --mcpu gfx1250 --select scalar-clobber | FileCheck %s --implicit-check-not=ok_

; Only a work-group of one wave keeps the old SCC.
; CHECK: unset: warning: scc is read before anything has written it
.type unset,@function
unset:
  s_barrier_signal_isfirst -1
  s_barrier_wait -1
  s_cselect_b32 s0, 1, 0
  s_endpgm

.type ok_set,@function
ok_set:
  s_cmp_eq_u32 0, 0
  s_barrier_signal_isfirst -1
  s_barrier_wait -1
  s_cselect_b32 s0, 1, 0
  s_endpgm
