; RUN: %findings %s --mcpu gfx900 --select wwm-clobber | FileCheck %s --implicit-check-not=error:

.macro function name
  .type \name,@function
\name:
.endm
.macro if
  v_add_u32 v1, 1, v0
  v_cmp_lt_u32 vcc, 20, v0
  s_and_saveexec_b64 s[4:5], vcc
.endm
.macro join_and_use
  s_or_b64 exec, exec, s[4:5]
  ds_write_b32 v0, v1
  s_endpgm
.endm

; CHECK: reload: error: a whole-wave write destroys the value that a parked lane keeps in v1
function reload
  if
  s_or_saveexec_b64 s[6:7], -1
  buffer_load_dword v1, off, s[0:3], 0 offset:4
  s_mov_b64 exec, s[6:7]
  v_readlane_b32 s8, v1, 0
  v_mov_b32 v1, s8
  join_and_use

; CHECK: inverted: error: a whole-wave write destroys the value that a parked lane keeps in v1
function inverted
  if
  s_not_b64 exec, exec
  v_mov_b32 v1, 0
  s_not_b64 exec, exec
  join_and_use

; CHECK: unsaved: error: a whole-wave write destroys the caller's value of v1 in its inactive lanes
function unsaved
  s_or_saveexec_b64 s[6:7], -1
  v_mov_b32 v1, 0
  s_mov_b64 exec, s[6:7]
  s_setpc_b64 s[30:31]

; CHECK: unsaved_spill: error: a whole-wave write destroys the caller's value of v1 in its inactive lanes
function unsaved_spill
  v_writelane_b32 v1, s40, 0
  v_readlane_b32 s40, v1, 0
  s_setpc_b64 s[30:31]

; CHECK: restored_from_the_wrong_slot: error: a whole-wave write destroys the caller's value of v1
function restored_from_the_wrong_slot
  s_xor_saveexec_b64 s[6:7], -1
  buffer_store_dword v1, off, s[0:3], s32
  buffer_load_dword v1, off, s[0:3], s32 offset:4
  s_mov_b64 exec, s[6:7]
  s_setpc_b64 s[30:31]

; The prologue saves the inactive lanes, and the epilogue puts them back.
function saved
  s_xor_saveexec_b64 s[6:7], -1
  buffer_store_dword v1, off, s[0:3], s32
  s_mov_b64 exec, s[6:7]
  v_writelane_b32 v1, s40, 0
  v_readlane_b32 s40, v1, 0
  s_xor_saveexec_b64 s[6:7], -1
  buffer_load_dword v1, off, s[0:3], s32
  s_mov_b64 exec, s[6:7]
  s_setpc_b64 s[30:31]

; An SGPR spill to memory borrows a few lanes of a live register, and gives them back.
function borrowed
  if
  s_mov_b64 s[6:7], exec
  s_mov_b64 exec, 3
  buffer_store_dword v1, off, s[0:3], 0 offset:4
  buffer_load_dword v1, off, s[0:3], 0 offset:8
  v_readlane_b32 s8, v1, 0
  buffer_load_dword v1, off, s[0:3], 0 offset:4
  s_mov_b64 exec, s[6:7]
  join_and_use

; The parked lanes write the register in the else arm before they read it.
function overwritten
  if
  s_xor_b64 s[4:5], exec, s[4:5]
  s_or_saveexec_b64 s[6:7], -1
  v_mov_b32 v1, 0
  s_mov_b64 exec, s[6:7]
  s_andn2_saveexec_b64 s[4:5], s[4:5]
  v_mov_b32 v1, 1
  join_and_use

; A mask of unknown origin may leave a lane off at the return, but that is not the caller's lane.
function unknown_mask
  s_or_saveexec_b64 s[6:7], -1
  buffer_store_dword v1, off, s[0:3], s32
  s_mov_b64 exec, s[6:7]
  v_mov_b32 v1, 0
  s_and_b64 exec, exec, s[8:9]
  s_or_saveexec_b64 s[6:7], -1
  buffer_load_dword v1, off, s[0:3], s32
  s_mov_b64 exec, s[6:7]
  s_setpc_b64 s[30:31]

; Nothing reads the lane back, so the program means this write.
function own_writelane
  v_writelane_b32 v0, s4, 0
  s_setpc_b64 s[30:31]
