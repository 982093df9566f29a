; RUN: split-file %s %t
; DEFINE: %{find} = %findings --select missing-wait
; DEFINE: %{check} = FileCheck --implicit-check-not=ok_
; RUN: %{find} %t/flat.s | %{check} %t/flat.s --implicit-check-not=strict_
; RUN: %{find} %t/flat.s --strict | %{check} %t/flat.s --check-prefix=STRICT
; RUN: %{find} %t/geometry.s --mcpu gfx900 | %{check} %t/geometry.s
; RUN: %{find} %t/overtaken.s --mcpu gfx900 | %{check} %t/overtaken.s
; RUN: %{find} %t/image.s --mcpu gfx1030 | %{check} %t/image.s
; RUN: %{find} %t/system.mir --finished --mcpu gfx1200 | %{check} %t/system.mir
; RUN: amdgpu-lint --select missing-wait %t/system.mir --finished --mcpu gfx1250:xnack-
; RUN: %{find} %t/release.mir --finished -- -mcpu=gfx1030 -mattr=+cumode \
; RUN:   | FileCheck %t/release.mir -DLEVEL=warning
; RUN: %{find} %t/release.mir --finished --mcpu gfx1250:xnack- | FileCheck %t/release.mir -DLEVEL=error
; RUN: amdgpu-lint --select missing-wait %t/release.mir --finished --mcpu gfx900

;--- flat.s
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.macro kernel name, lds
.rodata
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_group_segment_fixed_size \lds
.end_amdhsa_kernel
.text
.type \name,@function
\name:
.endm
.macro use_load
  flat_load_dword v0, v[2:3]
  s_waitcnt vmcnt(0)
  v_mov_b32 v1, v0
  s_endpgm
.endm

; CHECK: handed_its_address: error: v0 is read before its load returns
handed_its_address:
  use_load

; STRICT: strict_no_descriptor: warning: v0 is read
strict_no_descriptor:
  v_mov_b32 v2, s0
  v_mov_b32 v3, s1
  use_load

; STRICT: strict_no_lds: warning: v0 is read
kernel strict_no_lds, 0
  use_load

; CHECK: has_lds: error: v0 is read
kernel has_lds, 64
  use_load

; CHECK: lds_from_launch: error: v0 is read
kernel lds_from_launch, 0
  s_mov_b64 s[0:1], src_shared_base
  use_load

; CHECK: no_wait_at_all: error: v0 is read
kernel no_wait_at_all, 0
  flat_load_dword v0, v[2:3]
  v_mov_b32 v1, v0
  s_endpgm

;--- geometry.s
; CHECK: early: warning: the shader says that it is done with an access outstanding
early:
  buffer_store_dword v0, off, s[0:3], 0
  s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
  s_endpgm

ok_emit:
  buffer_store_dword v0, off, s[0:3], 0
  s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)
  s_waitcnt vmcnt(0)
  s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
  s_endpgm

;--- overtaken.s
.macro load_then_store, offset, lane
  s_load_dwordx2 s[2:3], s[0:1], 8
  v_mov_b32 v0, \lane
  global_store_dword v0, v1, s[0:1] offset:\offset
  s_endpgm
.endm
; CHECK: same: warning: a store does not wait for a scalar load of its address
same:
  load_then_store 12, 0
ok_behind:
  load_then_store 16, 0
ok_ahead:
  load_then_store 4, 0
ok_unknown:
  load_then_store 8, v2

; CHECK: moved_on: error: s2 is overwritten before its load returns
moved_on:
  s_load_dword s2, s[0:1], 8
  s_add_u32 s0, s0, 4
  s_load_dword s2, s[0:1], 8
  s_endpgm
ok_repeated:
  s_load_dword s2, s[0:1], 8
  s_load_dword s2, s[0:1], 8
  s_endpgm

;--- image.s
; CHECK: is_a_store: error: v4 is read before its load returns
is_a_store:
  global_load_dword v4, v[2:3], off
  image_atomic_add v0, v1, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D unorm
  s_waitcnt vmcnt(1)
  v_mov_b32 v5, v4
  s_endpgm

ok_writes_nothing:
  image_atomic_add v0, v1, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D unorm
  v_mov_b32 v5, v0
  s_endpgm

;--- system.mir
# CHECK: plain: warning: a store at system scope does not wait for earlier accesses
---
name: plain
body: |
  bb.0:
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr4, 0, 0, implicit $exec :: (store (s32), addrspace 1)
    GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr4, 0, 24, implicit $exec :: (store (s32), addrspace 1)
    S_ENDPGM 0
...
---
name: ok_atomic
body: |
  bb.0:
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr4, 0, 0, implicit $exec :: (store (s32), addrspace 1)
    GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr4, 0, 24, implicit $exec :: (store monotonic (s32), addrspace 1)
    S_ENDPGM 0
...

;--- release.mir
# CHECK: f: [[LEVEL]]: a release does not wait for an earlier access
---
name: f
body: |
  bb.0:
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr4, 0, 0, implicit $exec :: (store (s32), addrspace 1)
    DS_WRITE_B32_gfx9 $vgpr2, $vgpr4, 0, 0, implicit $exec :: (store syncscope("workgroup") release (s32), addrspace 3)
    S_ENDPGM 0
...
