; RUN: %findings %s --mcpu gfx1250 --select barrier-race | FileCheck %s --implicit-check-not=ok_

; CHECK: never_joined: warning: the wave uses a named barrier without having joined one
never_joined:
  s_barrier_wait 1
  s_endpgm

; CHECK: left: warning: the wave uses a named barrier without having joined one
left:
  s_barrier_join 1
  s_barrier_leave
  s_barrier_wait 1
  s_endpgm

; CHECK: only_leaves: warning: the wave uses a named barrier without having joined one
only_leaves:
  s_barrier_leave
  s_endpgm

ok_joined:
  s_barrier_join m0
  s_barrier_wait 1
  s_barrier_leave
  s_endpgm

ok_cluster:
  s_barrier_wait -3
  s_endpgm

ok_caller_may_have_joined:
  s_barrier_wait 1
  s_set_pc_i64 s[30:31]
