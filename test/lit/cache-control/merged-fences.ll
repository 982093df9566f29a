; LLVM 22 merges the tails of the two ways, and keeps the fence that orders only LDS.
; RUN: %findings %s --select cache-control -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 | FileCheck %s
; CHECK: either: error: a fence at agent scope is compiled without `buffer_inv sc1` [branch-folder]
; CHECK-NEXT: total: 1 found
define amdgpu_kernel void @either(i1 %local, ptr addrspace(1) %data) {
  br i1 %local, label %lds, label %all
lds:
  store i32 1, ptr addrspace(1) %data
  fence syncscope("agent") acquire, !mmra !0
  %x = load i32, ptr addrspace(1) %data
  store volatile i32 %x, ptr addrspace(1) null
  ret void
all:
  store i32 2, ptr addrspace(1) %data
  fence syncscope("agent") acquire
  %y = load i32, ptr addrspace(1) %data
  store volatile i32 %y, ptr addrspace(1) null
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"local"}
