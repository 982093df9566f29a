; RUN: %findings %s --mcpu gfx900 --select wqm-mask | FileCheck %s

.macro sample_and_end sample=image_sample
  \sample v0, v[2:3], s[0:7], s[8:11] dmask:0x1
  s_waitcnt vmcnt(0)
  exp mrt0 v0, off, off, off done vm
  s_endpgm
.endm

; CHECK: never_enters: error: the source of a derivative is computed without the helper lanes
never_enters:
  v_interp_p1_f32 v2, v0, attr0.x
  sample_and_end

; The level of detail is given.
explicit_level:
  v_interp_p1_f32 v2, v0, attr0.x
  sample_and_end image_sample_l

; CHECK-NEXT: through_a_sum: error: the source of a derivative is computed without the helper lanes
through_a_sum:
  s_mov_b64 s[12:13], exec
  v_mov_b32 v4, 1.0
  s_wqm_b64 exec, exec
  v_add_f32 v2, v0, v4
  s_and_b64 exec, exec, s[12:13]
  sample_and_end

; CHECK-NEXT: through_the_stack: error: the source of a derivative is computed without the helper lanes
through_the_stack:
  s_mov_b64 s[12:13], exec
  buffer_store_dword v0, off, s[16:19], 0
  s_wqm_b64 exec, exec
  buffer_load_dword v2, off, s[16:19], 0
  s_and_b64 exec, exec, s[12:13]
  sample_and_end

; CHECK-NEXT: saved_early: error: the live mask is saved before the shader sets `exec`
saved_early:
  s_mov_b64 s[12:13], exec
  s_mov_b64 exec, -1
  s_wqm_b64 exec, exec
  s_and_b64 exec, exec, s[12:13]
  sample_and_end

; CHECK-NEXT: store_in_branch: error: a store runs with the helper lanes
store_in_branch:
  s_mov_b64 s[12:13], exec
  s_wqm_b64 exec, exec
  v_cmp_lt_f32 vcc, 0, v0
  s_and_saveexec_b64 s[14:15], vcc
  buffer_store_dword v0, off, s[16:19], 0
  s_or_b64 exec, exec, s[14:15]
  s_and_b64 exec, exec, s[12:13]
  sample_and_end

; The live mask comes back from a lane, and the store goes to the stack.
spilled_mask:
  s_add_u32 s16, s16, s20
  s_addc_u32 s17, s17, 0
  v_writelane_b32 v9, exec_lo, 0
  v_writelane_b32 v9, exec_hi, 1
  s_wqm_b64 exec, exec
  buffer_store_dword v0, off, s[16:19], 0
  v_readlane_b32 s12, v9, 0
  v_readlane_b32 s13, v9, 1
  s_and_b64 exec, exec, s[12:13]
  sample_and_end

; CHECK-NEXT: total: 5 found
