; MIR marks what the source left undefined. Assembly does not, so there it is only a warning.
; RUN: %findings %s --mcpu gfx900 | FileCheck %s --check-prefix=IR
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o %t.s
; RUN: %findings %t.s | FileCheck %s

; IR: total: 0 found
; CHECK: pointer: warning: nothing has written v1, and its value is part of an address
; CHECK-NEXT: total: 1 found

define amdgpu_kernel void @pointer() #0 {
  store volatile i32 1, ptr addrspace(1) poison
  ret void
}

define amdgpu_kernel void @padding(ptr addrspace(1) %out, i32 %x) #0 {
  %first = insertelement <4 x i32> poison, i32 %x, i32 0
  %both = insertelement <4 x i32> %first, i32 7, i32 3
  store volatile <4 x i32> %both, ptr addrspace(1) %out
  ret void
}

; Only a private address would take the arm that uses the stack, and this kernel has none.
define amdgpu_kernel void @generic(ptr %p) {
  atomicrmw add ptr %p, i64 1 monotonic
  ret void
}

attributes #0 = { "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
