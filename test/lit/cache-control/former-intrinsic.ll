; LLVM 22's parser makes an `atomicrmw` at agent scope of this intrinsic. LLVM 18 promises no scope.
; REQUIRES: llc-18
; RUN: %findings %s --select cache-control --llc llc-18 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a | FileCheck %s
; CHECK: total: 0 found
declare float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1), float)
define float @accumulate(ptr addrspace(1) %sum, float %x) {
  %old = call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %sum, float %x)
  ret float %old
}
