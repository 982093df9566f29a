; LLVM 16 sends the message after any generic store. Only a kernel with a stack has scratch to lose.
; REQUIRES: llc-16
; RUN: %findings %s --select early-vgpr-dealloc --llc llc-16 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 \
; RUN:   -mattr=-promote-alloca | FileCheck %s
define amdgpu_kernel void @no_stack(ptr %out) {
  store i32 1, ptr %out
  ret void
}

; CHECK: with_stack: warning
; CHECK-NEXT: total: 1 found
define amdgpu_kernel void @with_stack(ptr %out, i1 %own) {
  %word = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %word to ptr
  %either = select i1 %own, ptr %generic, ptr %out
  store i32 1, ptr %either
  ret void
}
