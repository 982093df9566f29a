; RUN: %exits 1 amdgpu-lint %s --mcpu gfx900 --select missing-wait \
; RUN:   | grep -v '| ;' | FileCheck %s --implicit-check-not='error[' --implicit-check-not='warning['

; CHECK: error[missing-wait]: v1 is read before its load returns
; CHECK-NEXT: gfx9.s:[[@LINE+9]]:21
; CHECK: issued here; counted on vmcnt
; CHECK: too weak to cover it
; CHECK: `s_waitcnt vmcnt(0)` would do
; CHECK: fix: tighten the wait to `s_waitcnt vmcnt(0) lgkmcnt(0)`
too_weak:
  global_load_dword v0, v[2:3], off
  global_load_dword v1, v[4:5], off
  s_waitcnt vmcnt(1) lgkmcnt(0)
  v_add_f32 v6, v0, v1
  v_add_f32 v7, v1, v1 ; The same missing wait.
  s_endpgm

; Silent: stores finish in order with loads, and a scalar load does not disturb the order of LDS.
in_order:
  global_load_dword v0, v[2:3], off
  global_store_dword v[4:5], v1, off
  ds_read_b32 v6, v7
  s_load_dword s0, s[4:5], 0
  ds_read_b32 v8, v7
  s_waitcnt vmcnt(1) lgkmcnt(1)
  v_add_f32 v1, v0, v6
  s_endpgm

; CHECK: error[missing-wait]: s0 is read before its load returns
; CHECK: it finishes out of order, so only 0 covers it
scalar_loads:
  s_load_dword s0, s[4:5], 0
  s_load_dword s1, s[4:5], 4
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v0, s0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK-NEXT: behind_scalar
behind_scalar:
  ds_read_b32 v0, v7
  s_load_dword s1, s[4:5], 4
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v1, v0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK: `s_waitcnt vmcnt(0) lgkmcnt(0)` would do
generic:
  flat_load_dword v0, v[2:3]
  flat_load_dword v1, v[4:5]
  s_waitcnt vmcnt(1) lgkmcnt(1)
  v_mov_b32 v1, v0
  s_endpgm

; CHECK: error[missing-wait]: v1 is overwritten before its load returns
; CHECK: error[missing-wait]: v0 is overwritten before its load returns
; CHECK: `s_waitcnt vmcnt(0)` would do
overwritten:
  ds_read_b64 v[0:1], v7
  v_mov_b32 v1, 0
  global_load_dword v0, v[2:3], off
  image_sample v0, v[2:3], s[0:7], s[8:11] dmask:0x1
  s_endpgm

; Silent: loads of one kind write in order, the halves are apart, and a store has read its data.
overwritten_in_order:
  global_load_dword v0, v[2:3], off
  buffer_load_dword v0, off, s[0:3], 0
  ds_read_b32 v1, v7
  ds_read_b32 v1, v7
  global_load_short_d16 v4, v[2:3], off
  global_load_short_d16_hi v4, v[2:3], off
  global_store_dword v[2:3], v5, off
  v_mov_b32 v5, 0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK-NEXT: one_arm
; CHECK: path:
; CHECK-NEXT: issued here
; CHECK-NEXT: falls through
; CHECK-NEXT: no wait on the way covers it
one_arm:
  global_load_dword v0, v[2:3], off
  s_cbranch_scc1 .Lwaits
  s_nop 0
  s_nop 0
  s_branch .Ljoin
.Lwaits:
  s_waitcnt vmcnt(0)
.Ljoin:
  v_mov_b32 v1, v0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK-NEXT: skipped_load
skipped_load:
  global_load_dword v0, v[2:3], off
  s_cbranch_scc1 .Lskipped
  global_load_dword v1, v[2:3], off
.Lskipped:
  s_waitcnt vmcnt(1)
  v_mov_b32 v4, v0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK: the branch is taken
next_trip:
  v_mov_b32 v0, 0
.Ltrip:
  v_add_f32 v1, v0, v1
  global_load_dword v0, v[2:3], off
  s_cbranch_scc1 .Ltrip
  s_endpgm

; Silent: the wait is skipped only where the load was.
same_test:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 .Lno_load
  global_load_dword v0, v[2:3], off
.Lno_load:
  s_cmp_lg_u32 s4, 0
  s_cbranch_scc0 .Lno_wait
  s_waitcnt vmcnt(0)
.Lno_wait:
  v_mov_b32 v1, v0
  s_endpgm

; CHECK: error[missing-wait]: v0 is read before its load returns
; CHECK-NEXT: changed_test
changed_test:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 .Lchanged_no_load
  global_load_dword v0, v[2:3], off
  s_sub_u32 s4, s4, 1
.Lchanged_no_load:
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc1 .Lchanged_no_wait
  s_waitcnt vmcnt(0)
.Lchanged_no_wait:
  v_mov_b32 v1, v0
  s_endpgm

; Silent: neither an unreachable block nor a trap leads on to the code behind it.
dead_ends:
  s_cbranch_vccz .Lother
  global_load_dword v0, v[2:3], off
  s_cbranch_execz .Ldead
  s_cbranch_scc1 .Ltrap
  s_endpgm
.Ltrap:
  s_trap 2
.Ldead: ; %UnifiedUnreachableBlock
.Lother:
  v_mov_b32 v0, 0
  s_endpgm

; CHECK: error[missing-wait]: v1 is overwritten before an earlier instruction has read it
; CHECK: error[missing-wait]: exec is overwritten before an earlier instruction has read it
; CHECK: error[missing-wait]: v2 is overwritten before an earlier instruction has read it
; CHECK: `s_waitcnt expcnt(0)` would do
read_late:
  exp pos0 v1, v1, v1, v1
  exp param0 v2, v2, v2, v2
  s_waitcnt expcnt(1) ; The two are of different kinds.
  v_mov_b32 v1, 0
  exp mrt0 v1, v1, v1, v1
  s_mov_b64 exec, s[0:1]
  ds_write_b32 v1, v2 gds
  v_mov_b32 v2, 0
  s_endpgm

; Silent: an export's sources may be read, and a disabled channel holds no register.
read_late_and_left_alone:
  exp mrt0 v1, off, off, off
  v_mov_b32 v0, v1
  s_endpgm

; CHECK: error[missing-wait]: s[6:7] is read before its load returns
call_target:
  s_load_dwordx2 s[6:7], s[4:5], 0
  s_swappc_b64 s[30:31], s[6:7]
  s_endpgm

; Silent: the callee waits.
across_call:
  global_load_dword v40, v[2:3], off
  s_swappc_b64 s[30:31], s[6:7]
  v_mov_b32 v0, v40
  s_endpgm

; CHECK: error[missing-wait]: the function does not wait for its caller's loads
; CHECK: `s_waitcnt vmcnt(0) lgkmcnt(0)` would do
no_entry_wait:
  v_add_f32 v0, v0, v1
  s_setpc_b64 s[30:31]

; CHECK: error[missing-wait]: the function returns with a memory operation outstanding
no_return_wait:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  global_load_dword v0, v[0:1], off
  s_setpc_b64 s[30:31]

; CHECK: error[missing-wait]: LDS is accessed before a load into it has finished
only_source:
  buffer_load_dword off, s[0:3], 0 lds
  ds_read_b32 v0, v1
  s_endpgm

; Silent: the read may well be of the buffer that has arrived.
double_buffer:
  buffer_load_dword off, s[0:3], 0 lds
  s_movk_i32 m0, 0x100
  s_nop 0
  buffer_load_dword off, s[0:3], 0 lds
  s_waitcnt vmcnt(1)
  ds_read_b32 v0, v1
  s_endpgm

; CHECK: warning[missing-wait]: v0 is read before its load returns
; CHECK: could not prove that the hardware stalls when the counter is full
; CHECK-SAME: `s_waitcnt lgkmcnt(14)` would do
full_counter:
  ds_read_b32 v0, v1
  .rept 15
  ds_write_b32 v1, v2
  .endr
  v_mov_b32 v3, v0
  s_endpgm
