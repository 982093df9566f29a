; Whether two registers hold the same step is not known.
; RUN: %findings --select callee-saved --mcpu gfx900 %s | FileCheck %s

; CHECK: undone: warning: the stack pointer s32 is not put back
.globl undone
.type undone,@function
undone:
  s_add_u32 s32, s32, s4
  s_sub_u32 s32, s32, s4
  s_setpc_b64 s[30:31]

; CHECK-NEXT: kept: error: the stack pointer s32 is not put back
.globl kept
.type kept,@function
kept:
  s_add_u32 s32, s32, s4
  s_setpc_b64 s[30:31]
