; LLVM 20 to 22 lose the stack of a function that is reached through a cycle of calls.
; RUN: %findings %s --mcpu gfx900 | FileCheck %s
; RUN: %findings %s --mcpu gfx900 --llc llc | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o %t.s
; RUN: %findings %t.s | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings %t.o | FileCheck %s
; RUN: %if llc-19 %{ amdgpu-lint %s --mcpu gfx900 --llc llc-19 %}

; Finished code does not show the last four bytes, which nothing touches.
; CHECK: start: error: the kernel needs {{1060|1056}} bytes of stack, but its descriptor asks for 16 bytes
; CHECK-NEXT: total: 1 found

define internal void @first(i32 %k) noinline norecurse {
  %z = icmp eq i32 %k, 0
  br i1 %z, label %back, label %out
back:
  call void @second(i32 1)
  ret void
out:
  call void @wide()
  ret void
}
define internal void @second(i32 %k) noinline norecurse {
  %z = icmp eq i32 %k, 0
  br i1 %z, label %back, label %out
back:
  call void @first(i32 1)
  br label %out
out:
  ret void
}
define internal void @wide() noinline norecurse {
  %buffer = alloca [256 x i32], align 4, addrspace(5)
  %last = getelementptr [256 x i32], ptr addrspace(5) %buffer, i32 0, i32 255
  store volatile i32 1, ptr addrspace(5) %last
  ret void
}
define amdgpu_kernel void @start(i32 %k) {
  call void @second(i32 %k)
  ret void
}
