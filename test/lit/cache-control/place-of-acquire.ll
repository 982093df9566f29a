; A wrong invalidate is shown at the acquire that it belongs to, and not at the next access.
; REQUIRES: llc-18
; RUN: %exits 1 amdgpu-lint %s --all --llc llc-18 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 | FileCheck %s
define i32 @by_load(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
; CHECK: --> {{.*}}.ll:[[@LINE+1]]:3
  %set = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %word = load i32, ptr addrspace(1) %data
  ret i32 %word
}

define i32 @by_fence(ptr addrspace(1) %data) {
; CHECK: --> {{.*}}.ll:[[@LINE+1]]:3
  fence acquire
  %word = load i32, ptr addrspace(1) %data
  ret i32 %word
}
