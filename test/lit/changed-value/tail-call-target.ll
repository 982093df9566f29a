; Up to release 16 the epilogue restores the registers that hold the target of a tail call.
; REQUIRES: llc-16
; RUN: %findings --select changed-value --llc llc-16 %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 | FileCheck %s
; CHECK: calls_twice: error: a pass changed {{.*}} [si-lower-sgpr-spills]

declare hidden fastcc i32 @callee(i32)

define fastcc i32 @calls_twice(i32 %x) {
  %y = call fastcc i32 @callee(i32 %x)
  %z = tail call fastcc i32 @callee(i32 %y)
  ret i32 %z
}
