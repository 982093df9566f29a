; Two objects come to share a slot, and are reached through an aperture that is loaded from memory.
; RUN: %findings --select changed-value --effort 20 %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 | FileCheck %s
; RUN: %if llc-15 %{ %findings --select changed-value --effort 20 --llc llc-15 %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s %}
; CHECK: total: 0 found

declare void @llvm.lifetime.start.p5(i64, ptr addrspace(5))
declare void @llvm.lifetime.end.p5(i64, ptr addrspace(5))
declare void @fill(ptr addrspace(5))

define void @shares_a_slot(ptr addrspace(1) %out) {
  %a = alloca [4 x i32], addrspace(5)
  %b = alloca [4 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(i64 16, ptr addrspace(5) %a)
  call void @fill(ptr addrspace(5) %a)
  %generic.a = addrspacecast ptr addrspace(5) %a to ptr
  %from.a = load volatile i32, ptr %generic.a
  store volatile i32 %from.a, ptr addrspace(1) %out
  call void @llvm.lifetime.end.p5(i64 16, ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(i64 16, ptr addrspace(5) %b)
  call void @fill(ptr addrspace(5) %b)
  %generic.b = addrspacecast ptr addrspace(5) %b to ptr
  %from.b = load volatile i32, ptr %generic.b
  store volatile i32 %from.b, ptr addrspace(1) %out
  call void @llvm.lifetime.end.p5(i64 16, ptr addrspace(5) %b)
  ret void
}
