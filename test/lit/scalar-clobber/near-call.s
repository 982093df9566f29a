; The callee of `s_call_b64` is read like any other in the file.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select scalar-clobber --mcpu gfx900 %s | FileCheck %s --implicit-check-not=silent
; RUN: %findings --select scalar-clobber %t.o | FileCheck %s --implicit-check-not=silent

.macro kernel name, body:vararg
.type \name,@function
\name:
  s_mov_b32 m0, 0
  s_call_b64 s[30:31], helper_of_\name
  ds_write_addtid_b32 v0
  s_endpgm
.type helper_of_\name,@function
helper_of_\name:
  \body
  s_setpc_b64 s[30:31]
.endm

kernel silent, v_mov_b32 v1, 0
; CHECK: changed: error: m0 is read after a call that may change it
kernel changed, s_mov_b32 m0, 4
; CHECK: total: 1 found
