; REQUIRES: llc-16
; RUN: %findings --select changed-value --llc llc-16 %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | FileCheck %s
; CHECK: error: a pass changed {{.*}} [prologepilog]
; CHECK-NEXT: total: 1 found
; Correct: word 41 of the result, in v41, is %x.
; Bad: v41 is treated as callee-saved, and the epilogue reloads its old value over the result.
define amdgpu_gfx [44 x i32] @return_in_saved(i32 %x) nounwind {
  %r = insertvalue [44 x i32] undef, i32 %x, 41
  ret [44 x i32] %r
}
