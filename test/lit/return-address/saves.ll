; Every way in which LLVM saves the return address, all of them silent.
; RUN: %findings --select return-address %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 | FileCheck %s
; RUN: %findings --select return-address %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a | FileCheck %s
; RUN: %findings --select return-address %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 | FileCheck %s
; RUN: %findings --select return-address %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel | FileCheck %s
; RUN: %findings --select return-address %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-spill-sgpr-to-vgpr=0 | FileCheck %s

declare hidden void @work()
declare hidden i32 @f(i32)
declare hidden void @die() noreturn nounwind
define void @twice(ptr %g, i32 %c) {
  call void @work()
  %b = icmp eq i32 %c, 0
  br i1 %b, label %x, label %y
x:
  call void %g()
  br label %y
y:
  ret void
}

define i32 @tail(i32 %x) {
  %a = call i32 @f(i32 %x)
  %b = tail call i32 @f(i32 %a)
  ret i32 %b
}

define i32 @leaf_tail(i32 %x) {
  %b = tail call i32 @f(i32 %x)
  ret i32 %b
}

define void @clobbers() {
  call void asm sideeffect "", "~{s30},~{s31}"()
  ret void
}

define void @big_frame(i32 %i) {
  %a = alloca [5000 x i32], align 128, addrspace(5)
  %p = getelementptr [5000 x i32], ptr addrspace(5) %a, i32 0, i32 %i
  store volatile i32 1, ptr addrspace(5) %p
  call void @work()
  ret void
}

@flag = external addrspace(4) constant i32
define i32 @noret(i32 %x) {
  %v = load i32, ptr addrspace(4) @flag
  %b = icmp eq i32 %v, 0
  br i1 %b, label %d, label %o, !prof !0
d:
  call void @die()
  unreachable
o:
  ret i32 %x
}

!0 = !{!"branch_weights", i32 1000, i32 1}

; CHECK: total: 0 found
