; Two objects come to share a slot, and are reached through an aperture that is loaded from memory.
; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 | FileCheck %s
; CHECK: total: 0 found

declare void @fill(ptr addrspace(5))

define void @shares_a_slot() {
  %a = alloca [4 x i32], addrspace(5)
  %b = alloca [4 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  call void @fill(ptr addrspace(5) %a)
  %generic.a = addrspacecast ptr addrspace(5) %a to ptr
  %from.a = load volatile i32, ptr %generic.a
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  call void @fill(ptr addrspace(5) %b)
  %generic.b = addrspacecast ptr addrspace(5) %b to ptr
  %from.b = load volatile i32, ptr %generic.b
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
}
