; RUN: %findings %s --mcpu gfx900 --select exec-restore-order | FileCheck %s --implicit-check-not=error:
; RUN: %findings %s --mcpu gfx900 --select exec-restore-order --strict | FileCheck %s --check-prefix=STRICT

.macro function name
  .type \name,@function
\name:
  v_add_u32 v1, 1, v0
  v_add_u32 v2, 2, v0
.endm
.macro if label, mask=s[4:5]
  v_cmp_lt_u32 vcc, 20, v0
  s_and_saveexec_b64 \mask, vcc
  s_cbranch_execz \label
.endm
.macro use register
  ds_write_b32 v0, \register
  s_endpgm
.endm

; CHECK: spill: error: the spill of v1 runs ahead of the exec restore, so the lanes that skipped the branch miss it
function spill
  if .Lspill
  v_add_u32 v1, 2, v1
.Lspill:
  buffer_store_dword v1, off, s[0:3], 0 offset:4
  s_or_b64 exec, exec, s[4:5]
  buffer_load_dword v3, off, s[0:3], 0 offset:4
  use v3

; CHECK: loop: error: the constant for v1 runs ahead of the exec restore, so the lanes that have left the loop miss it
function loop
  s_mov_b64 s[4:5], 0
.Lloop:
  v_add_u32 v1, 1, v1
  v_cmp_lt_u32 vcc, 20, v1
  s_or_b64 s[4:5], vcc, s[4:5]
  s_andn2_b64 exec, exec, s[4:5]
  s_cbranch_execnz .Lloop
  v_mov_b32 v1, 7
  s_or_b64 exec, exec, s[4:5]
  use v1

; CHECK: move_restores_past_a_jump: error: the copy to v2
function move_restores_past_a_jump
  if .Ljump
  v_add_u32 v1, 2, v1
.Ljump:
  v_mov_b32 v2, v1
  s_branch .Lrestore
.Lrestore:
  s_mov_b64 exec, s[4:5]
  use v2

; CHECK: mask_in_a_lane: error: the copy to v2
function mask_in_a_lane
  v_cmp_lt_u32 vcc, 20, v0
  s_and_saveexec_b64 s[4:5], vcc
  v_writelane_b32 v9, s4, 0
  v_writelane_b32 v9, s5, 1
  s_cbranch_execz .Llane
  s_mov_b64 s[4:5], 0
.Llane:
  v_mov_b32 v2, v1
  v_readlane_b32 s6, v9, 0
  v_readlane_b32 s7, v9, 1
  s_or_b64 exec, exec, s[6:7]
  use v2

; CHECK: mask_reloaded_under_itself: error: the reload of v9
function mask_reloaded_under_itself
  if .Lmask
  v_add_u32 v1, 2, v1
.Lmask:
  buffer_load_dword v9, off, s[0:3], 0 offset:4
  v_readfirstlane_b32 s4, v9
  s_or_b64 exec, exec, s[4:5]
  use v1

; The lanes that skipped still hold the value: only the others reused the register.
; STRICT: already_there: error: the reload of v1 runs ahead of the exec restore [
function already_there
  buffer_store_dword v1, off, s[0:3], 0 offset:4
  if .Lthere
  v_mov_b32 v1, 0
.Lthere:
  buffer_load_dword v1, off, s[0:3], 0 offset:4
  s_or_b64 exec, exec, s[4:5]
  use v1

; The copy is only copied on, and never used.
; STRICT: dead: error: the copy to v2 runs ahead of the exec restore [
function dead
  if .Ldead
  v_add_u32 v1, 2, v1
.Ldead:
  v_mov_b32 v2, v1
  s_or_b64 exec, exec, s[4:5]
  v_mov_b32 v3, v2
  use v1

; It is read under the same condition again, and so only by the lanes that executed it.
function same_guard
  v_cmp_lt_u32 s[8:9], 20, v0
  s_and_saveexec_b64 s[4:5], s[8:9]
  s_cbranch_execz .Lguard
  v_add_u32 v1, 2, v1
.Lguard:
  v_mov_b32 v2, v1
  s_or_b64 exec, exec, s[4:5]
  s_and_saveexec_b64 s[4:5], s[8:9]
  use v2

; With no branch around it, the copy is the arm's own.
; STRICT-NOT: short_arm
function short_arm
  v_cmp_lt_u32 vcc, 20, v0
  s_and_saveexec_b64 s[4:5], vcc
  v_mov_b32 v2, v1
  s_or_b64 exec, exec, s[4:5]
  use v2

; A whole-wave reload and scalar code do not depend on the mask.
; STRICT-NOT: whole_wave
function whole_wave
  if .Lwhole
  v_add_u32 v1, 2, v1
.Lwhole:
  s_or_saveexec_b64 s[6:7], -1
  buffer_load_dword v9, off, s[0:3], 0 offset:4
  s_mov_b64 exec, s[6:7]
  v_readlane_b32 s8, v9, 0
  s_or_b64 exec, exec, s[4:5]
  use v1

; LLVM also spells a uniform branch with exec, and that leads to no join.
; STRICT-NOT: uniform
function uniform
  if .Lend
  s_cbranch_scc1 .Larm
  s_cbranch_execz .Larm
  v_add_u32 v1, 2, v1
.Larm:
  v_mov_b32 v2, v1
.Lend:
  s_or_b64 exec, exec, s[4:5]
  use v2
