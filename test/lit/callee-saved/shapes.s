; RUN: %findings --select callee-saved --mcpu gfx900 %s | FileCheck %s

.macro function name
.globl \name
.type \name,@function
\name:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
.endm

; CHECK: vgpr: error: v40 belongs to the caller, and is not put back
function vgpr
  v_mov_b32 v40, 0
  s_setpc_b64 s[30:31]

; CHECK-NEXT: one_lane: error: v40 belongs
function one_lane
  v_writelane_b32 v40, s4, 0
  s_setpc_b64 s[30:31]

; The caller saves these.
function scratch
  v_mov_b32 v48, 0
  s_mov_b32 s40, 0
  s_setpc_b64 s[30:31]

; CHECK-NEXT: one_path: error: s36 belongs to the caller, and is not put back
function one_path
  s_mov_b32 s4, s36
  s_mov_b32 s36, 0
  s_cbranch_vccz 1f
  s_mov_b32 s36, s4
1:
  s_setpc_b64 s[30:31]

; CHECK-NEXT: swapped: error: s36 belongs
; CHECK-NEXT: swapped: error: s37 belongs
function swapped
  v_writelane_b32 v1, s36, 0
  v_writelane_b32 v1, s37, 1
  v_readlane_b32 s36, v1, 1
  v_readlane_b32 s37, v1, 0
  s_setpc_b64 s[30:31]

; It saves s40 and s41, so it follows the older convention.
; CHECK-NEXT: older: error: s42 belongs
function older
  s_mov_b64 s[4:5], s[40:41]
  s_load_dwordx2 s[40:41], s[6:7], 0
  s_mov_b32 s42, 0
  s_waitcnt lgkmcnt(0)
  s_mov_b64 s[40:41], s[4:5]
  s_setpc_b64 s[30:31]

; Only the lanes that are off come back.
; CHECK-NEXT: inactive_only: error: v40 belongs
function inactive_only
  s_xor_saveexec_b64 s[4:5], -1
  buffer_store_dword v40, off, s[0:3], s32
  s_mov_b64 exec, s[4:5]
  v_mov_b32 v40, 0
  s_xor_saveexec_b64 s[4:5], -1
  buffer_load_dword v40, off, s[0:3], s32
  s_mov_b64 exec, s[4:5]
  s_setpc_b64 s[30:31]

; CHECK-NEXT: same_slot: error: v40 belongs
function same_slot
  buffer_store_dword v40, off, s[0:3], s32
  v_mov_b32 v40, 0
  buffer_store_dword v0, off, s[0:3], s32
  buffer_load_dword v40, off, s[0:3], s32
  s_setpc_b64 s[30:31]

; CHECK-NEXT: byte_in_slot: error: the slot in which v40 is saved overlaps other data
function byte_in_slot
  buffer_store_dword v40, off, s[0:3], s32
  v_mov_b32 v40, 0
  buffer_store_byte v0, off, s[0:3], s32 offset:3
  buffer_load_dword v40, off, s[0:3], s32
  s_setpc_b64 s[30:31]

function byte_past_slot
  buffer_store_dword v40, off, s[0:3], s32
  v_mov_b32 v40, 0
  buffer_store_byte v0, off, s[0:3], s32 offset:4
  buffer_load_dword v40, off, s[0:3], s32
  s_setpc_b64 s[30:31]

; CHECK-NEXT: above_stack: error: the slot in which v40 is saved overlaps the frame of a callee
function above_stack
  buffer_store_dword v40, off, s[0:3], s32
  v_writelane_b32 v40, s30, 0
  v_writelane_b32 v40, s31, 1
  s_swappc_b64 s[30:31], s[4:5]
  v_readlane_b32 s30, v40, 0
  v_readlane_b32 s31, v40, 1
  buffer_load_dword v40, off, s[0:3], s32
  s_setpc_b64 s[30:31]

; CHECK-NEXT: unbalanced: error: the stack pointer s32 is not put back
function unbalanced
  s_addk_i32 s32, 0x800
  s_addk_i32 s32, 0xfc00
  s_setpc_b64 s[30:31]

function from_frame_pointer
  s_mov_b32 s4, s33
  s_mov_b32 s33, s32
  s_add_u32 s32, s32, s8
  s_mov_b32 s32, s33
  s_mov_b32 s33, s4
  s_setpc_b64 s[30:31]

; CHECK-NEXT: lanes_left_off: error: exec is not put back
function lanes_left_off
  v_cmp_eq_u32 vcc, 0, v0
  s_and_saveexec_b64 s[4:5], vcc
  s_setpc_b64 s[30:31]

; CHECK-NEXT: lanes_left_on: error: exec is not put back
function lanes_left_on
  v_cmp_eq_u32 vcc, 0, v0
  s_and_saveexec_b64 s[4:5], vcc
  s_mov_b64 exec, -1
  s_setpc_b64 s[30:31]

function lanes_back
  s_mov_b64 s[4:5], 0
1:
  v_sub_u32 v0, v0, v1
  v_cmp_gt_i32 vcc, 0, v0
  s_or_b64 s[4:5], vcc, s[4:5]
  s_andn2_b64 exec, exec, s[4:5]
  s_cbranch_execnz 1b
  s_or_b64 exec, exec, s[4:5]
  s_setpc_b64 s[30:31]

function taken_off_again
  s_add_u32 s34, s34, 4
  s_sub_u32 s34, s34, 4
  s_setpc_b64 s[30:31]

; CHECK-NEXT: narrow_restore: error: v40 belongs to the caller, and only some lanes are put back
function narrow_restore
  v_mov_b32 v2, v40
  v_mov_b32 v40, 0
  s_and_saveexec_b64 s[4:5], vcc
  v_mov_b32 v40, v2
  s_or_b64 exec, exec, s[4:5]
  s_setpc_b64 s[30:31]

; CHECK-NEXT: narrow_save: error: v40 belongs to the caller, and only some lanes are put back
function narrow_save
  s_and_saveexec_b64 s[4:5], vcc
  buffer_store_dword v40, off, s[0:3], s32
  s_or_b64 exec, exec, s[4:5]
  v_mov_b32 v40, 0
  buffer_load_dword v40, off, s[0:3], s32
  s_setpc_b64 s[30:31]

; CHECK-NEXT: below_stack: error: the slot in which v40 is saved overlaps the frame of the caller
function below_stack
  s_sub_u32 s4, s32, 0x100
  buffer_store_dword v40, off, s[0:3], s4
  v_mov_b32 v40, 0
  buffer_load_dword v40, off, s[0:3], s4
  s_setpc_b64 s[30:31]

; The lanes that miss the restore miss the write too.
function within_one_arm
  s_and_saveexec_b64 s[4:5], vcc
  v_mov_b32 v2, v40
  v_mov_b32 v40, 0
  v_mov_b32 v40, v2
  s_or_b64 exec, exec, s[4:5]
  s_setpc_b64 s[30:31]

; CHECK-NEXT: local: warning: v40 belongs
.type local,@function
local:
  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  v_mov_b32 v40, 0
  s_setpc_b64 s[30:31]

; CHECK-NEXT: total: 17 found
