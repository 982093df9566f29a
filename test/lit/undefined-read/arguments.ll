; Where s[0:3] holds the stack's buffer, the callee takes its scalar arguments behind that, and the
; call puts them there all the same.
; RUN: %findings %s --mcpu gfx900 --select undefined-read | FileCheck %s
; RUN: %findings %s --mcpu gfx900 --select undefined-read --llc llc | FileCheck %s
; RUN: amdgpu-lint %s --mcpu gfx1100
; CHECK: scalars: error: the call passes nothing in s16, which difference reads [amdgpu-isel]
; CHECK-NEXT: total: 1 found
target triple = "amdgcn-amd-amdhsa"

define i32 @difference(i32 inreg %a, i32 inreg %b) noinline {
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @scalars() {
  %r = call i32 @difference(i32 inreg 42, i32 inreg 7)
  ret i32 %r
}

; It also saves a VGPR for the lanes that are off, which is no argument.
define i32 @neighbour(i32 %x, i32 %y) noinline {
  %sum = add i32 %x, %y
  %full = call i32 @llvm.amdgcn.set.inactive.i32(i32 %sum, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %full, i32 273, i32 15, i32 15, i1 false)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %left)
  ret i32 %r
}

define i32 @any_value(i32 %x) {
  %r = call i32 @neighbour(i32 %x, i32 poison)
  ret i32 %r
}
