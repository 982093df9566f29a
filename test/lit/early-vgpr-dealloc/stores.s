; RUN: %exits 1 amdgpu-lint %s --mcpu gfx1100 --select early-vgpr-dealloc \
; RUN:   | grep -v '| ;' | FileCheck %s --implicit-check-not='error[' --implicit-check-not='warning['

; CHECK: error[early-vgpr-dealloc]: VGPRs are released while a scratch store may be outstanding
; CHECK-NEXT: stores.s:[[@LINE+8]]
; CHECK: stored here
; CHECK: fix: drop the message
on_one_path:
  s_cbranch_scc1 .Lend
  scratch_store_b32 v1, v0, off
.Lend:
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm

; Silent: the wait covers the scratch store, and the others go to global memory.
covered:
  scratch_store_b32 v1, v0, off
  global_store_b32 v1, v0, s[0:1]
  s_waitcnt_vscnt null, 1
  buffer_store_b32 v0, off, s[0:3], 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm

; Silent: another message.
interrupt:
  scratch_store_b32 v1, v0, off
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_endpgm

; CHECK: warning[early-vgpr-dealloc]
; CHECK: could not prove that the generic address lies outside scratch
generic:
  flat_store_b32 v[2:3], v0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm

; CHECK: warning[early-vgpr-dealloc]
; CHECK: could not prove that the other function leaves no scratch store outstanding
after_call:
  s_swappc_b64 s[30:31], s[4:5]
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm
