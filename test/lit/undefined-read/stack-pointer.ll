; LLVM 11 allocates from a stack pointer that the kernel has not set.
; REQUIRES: llc-11
; RUN: %findings %s --mcpu gfx900 --llc llc-11 --select undefined-read | FileCheck %s
; RUN: amdgpu-lint %s --mcpu gfx900

; CHECK: error: nothing has written s32, and its value is part of an address [prologepilog]

define amdgpu_kernel void @stack_pointer_unset(i32 %n, i32 %c) {
entry:
  %t = icmp eq i32 %c, 0
  br i1 %t, label %a, label %b
a:
  %p = alloca [16 x i32], align 4, addrspace(5)
  %q = getelementptr [16 x i32], [16 x i32] addrspace(5)* %p, i32 0, i32 %n
  store volatile i32 7, i32 addrspace(5)* %q
  br label %b
b:
  ret void
}
