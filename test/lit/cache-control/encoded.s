; RUN: %findings %s --mcpu gfx1010 --select cache-control | FileCheck %s
; RUN: cp %s %t.s && amdgpu-lint %t.s --mcpu gfx1010 --select cache-control --fix
; RUN: %findings %t.s --mcpu gfx1010 --select cache-control | FileCheck %s --check-prefix=FIXED
; FIXED: total: 1 found

; CHECK: inner_first: error: the inner cache is invalidated before the outer one
inner_first:
  buffer_gl0_inv
  buffer_gl1_inv
  global_load_dword v0, v[0:1], off
  s_endpgm

; CHECK-NEXT: nothing_follows: warning: the inner cache is invalidated before the outer one
nothing_follows:
  buffer_gl0_inv
  buffer_gl1_inv
  s_endpgm

; A work-group's acquire, and then the agent's.
inner_again:
  buffer_gl0_inv
  buffer_gl1_inv
  buffer_gl0_inv
  global_load_dword v0, v[0:1], off
  s_endpgm

; CHECK-NEXT: written_back_on_one_way: error: the wave ends without writing a scalar store back
written_back_on_one_way:
  s_store_dword s2, s[0:1], 0
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 .Lend
  s_dcache_wb
.Lend:
  s_endpgm

; With glc it writes through.
written_through:
  s_store_dword s2, s[0:1], 0 glc
  s_endpgm

; The caller may write it back.
returns:
  s_store_dword s2, s[0:1], 0
  s_setpc_b64 s[30:31]

; CHECK-NEXT: total: 3 found
