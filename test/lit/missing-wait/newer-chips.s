; RUN: split-file %s %t
; DEFINE: %{lint} = amdgpu-lint --select missing-wait
; The report quotes the lines around a finding, these checks among them.
; DEFINE: %{check} = grep -v '| ;' | FileCheck --implicit-check-not='error[' --implicit-check-not='warning['
; RUN: %exits 1 %{lint} %t/gfx90a.s --mcpu gfx90a | %{check} %t/gfx90a.s
; RUN: %exits 1 %{lint} %t/gfx11.s --mcpu gfx1100 | %{check} %t/gfx11.s
; RUN: %exits 1 %{lint} %t/gfx11.s --mcpu gfx1150 | %{check} %t/gfx11.s --check-prefixes=CHECK,POINT
; RUN: %exits 1 %{lint} %t/gfx12.s --mcpu gfx1200 | %{check} %t/gfx12.s

; Silent on gfx8, whose compilers use flat instructions for global memory.
; RUN: %{lint} %t/flat.s --mcpu gfx803
; RUN: %exits 1 %{lint} %t/flat.s --mcpu gfx1030 | %{check} %t/flat.s

;--- gfx90a.s
; CHECK: error[missing-wait]: a release does not wait for its cache write-back
publish:
  buffer_wbl2
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[0:1]
  s_endpgm

; CHECK: error[missing-wait]: a0 is read before its load returns
accumulator:
  global_load_dwordx2 a[0:1], v0, s[0:1]
  v_accvgpr_read_b32 v0, a0
  s_endpgm

;--- gfx11.s
; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK-NEXT: stores_count_apart
stores_count_apart:
  global_load_b32 v0, v1, s[0:1]
  global_store_b32 v1, v2, s[0:1]
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v0
  s_endpgm

; Silent: generic loads are in order here, and these are waits too.
other_waits:
  flat_load_b32 v0, v[2:3]
  flat_load_b32 v1, v[2:3]
  s_waitcnt_vmcnt null, 1
  s_waitcnt_lgkmcnt null, 1
  v_mov_b32 v4, v0
  lds_param_load v5, attr0.x
  lds_param_load v6, attr0.y
  v_interp_p10_f32 v7, v5, v4, v5 wait_exp:1
  s_endpgm

; CHECK: error[missing-wait]: v6 is read before its load returns
; CHECK: counted on expcnt
parameter:
  lds_param_load v6, attr0.y
  v_interp_p10_f32 v7, v6, v4, v6 wait_exp:1
  s_endpgm

; CHECK: error[missing-wait]: s0 is read before its load returns
message:
  s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)
  v_mov_b32 v0, s0
  s_endpgm

; CHECK: error[missing-wait]: v0.h is overwritten before its load returns
other_half:
  global_load_d16_b16 v0, v1, s[0:1]
  v_mov_b16 v0.h, 0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK: fix: add `s_waitcnt vmcnt(0)` before its clause
in_clause:
  global_load_b32 v0, v1, s[0:1]
  s_clause 0x1
  global_load_b32 v2, v1, s[0:1]
  global_load_b32 v3, v0, s[0:1]
  s_endpgm

; POINT: error[missing-wait]: v0 is overwritten before its load returns
point_sample:
  image_sample v0, v1, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
  image_sample v0, v1, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
  s_endpgm

;--- gfx12.s
; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK: `s_wait_samplecnt 0x0` and `s_wait_kmcnt 0x0` would do
split_counters:
  image_sample v0, v1, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
  s_load_b32 s12, s[0:1], 0
  s_wait_loadcnt_dscnt 0x0
  v_add_f32_e64 v2, v0, s12
  s_endpgm

; CHECK: error[missing-wait]: v2 is read before its load returns
; CHECK: fix: tighten the wait to `s_wait_loadcnt_dscnt 0x100`
combined:
  global_load_b32 v0, v1, s[0:1]
  global_inv scope:SCOPE_SE
  ds_load_b32 v2, v1
  s_wait_loadcnt 0x1
  v_add_f32 v3, v0, v2
  s_endpgm

; CHECK: error[missing-wait]: v0 is overwritten before its load returns
no_write_order:
  global_load_b32 v0, v1, s[0:1]
  global_load_b32 v0, v1, s[2:3]
  s_endpgm

; CHECK: error[missing-wait]: scc is read before the barrier answers
other_barrier:
  s_barrier_signal_isfirst -1
  s_barrier_wait 1
  s_cselect_b32 s0, 1, 0
  s_endpgm

; Silent: waiting at the same barrier waits for its answer.
same_barrier:
  s_barrier_signal_isfirst -1
  s_barrier_wait -1
  s_cselect_b32 s0, 1, 0
  s_endpgm

;--- flat.s
; CHECK: error[missing-wait]: v0 is read
; CHECK: `s_waitcnt lgkmcnt(1)` would do
flat:
  flat_load_dword v0, v[2:3]
  flat_load_dword v1, v[2:3]
  s_waitcnt vmcnt(1)
  v_mov_b32 v4, v0
  s_endpgm
