; RUN: %findings --select scalar-clobber %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 | FileCheck %s
; RUN: %findings --select scalar-clobber %s --llc llc -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 | FileCheck %s

; LLVM 22 drops the second write of M0.
; CHECK: unknown_callee: error: m0 is read after a call that may change it [si-fix-sgpr-copies]
define void @unknown_callee(ptr addrspace(3) %flag) {
  store volatile i32 1, ptr addrspace(3) %flag
  call void @outside()
  store volatile i32 0, ptr addrspace(3) %flag
  ret void
}
declare hidden void @outside()

; Silent: it drops this one too, but the callee is seen to leave M0 alone.
define void @known_callee(ptr addrspace(3) %flag) {
  store volatile i32 1, ptr addrspace(3) %flag
  call void @inside()
  store volatile i32 0, ptr addrspace(3) %flag
  ret void
}
define internal void @inside() noinline {
  call void @llvm.amdgcn.s.sleep(i32 1)
  ret void
}
; CHECK-NEXT: total: 1 found

; Silent on gfx9, where an LDS access does not read M0.
; RUN: amdgpu-lint --select scalar-clobber %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
