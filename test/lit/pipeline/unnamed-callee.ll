; Blame reads a caller from a whole run of llc, whose printer names unnamed variables by itself.
; RUN: llvm-as %s -o %t.bc
; RUN: %findings %t.bc --llc llc -- -mcpu=gfx942 | FileCheck %s
; CHECK: publish: error: {{.*}} [si-insert-waitcnts]
; RUN: %exits 1 amdgpu-lint %t.bc --llc llc -- -mcpu=gfx942 | FileCheck %s --check-prefix=BLAME
; BLAME: (observed
target triple = "amdgcn-amd-amdhsa"

@0 = addrspace(1) global i32 0

define internal void @1() noinline {
  store volatile i32 1, ptr addrspace(1) @0
  ret void
}

define amdgpu_kernel void @publish(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  call void @1()
  ret void
}
