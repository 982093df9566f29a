; RUN: %findings %s --mcpu gfx1250 --select exec-zero-side-effect | FileCheck %s
; CHECK: k: error: tensor_load_to_lds is not skipped when no lane is active
; CHECK-NEXT: total: 1
k:
  v_cmp_eq_u32 vcc_lo, 13, v0
  s_and_saveexec_b32 s20, vcc_lo
  global_load_async_to_lds_b32 v1, v[2:3], off
  tensor_load_to_lds s[0:3], s[4:11]
  s_endpgm
