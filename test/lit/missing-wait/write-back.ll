; LLVM 22 does not count buffer_wbl2 as outstanding, and drops the wait that follows it.
; DEFINE: %{llc} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a
; RUN: %exits 1 amdgpu-lint %s --select missing-wait -- %{llc} | FileCheck %s
; RUN: llc %{llc} %s -filetype=obj -o %t.o
; RUN: %exits 1 amdgpu-lint %t.o --select missing-wait | FileCheck %s

; The fault, without the linter.
; RUN: llc %{llc} %s -o - | FileCheck %s --check-prefix=CODE
; CODE: buffer_wbl2
; CODE-NOT: vmcnt
; CODE: global_store_dword

; CHECK: error[missing-wait]: a release does not wait for its cache write-back
define amdgpu_kernel void @publish(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  ret void
}
