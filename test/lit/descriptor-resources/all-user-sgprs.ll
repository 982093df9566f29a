; gfx1250 has 32 user SGPRs, and LLVM 22 keeps only five bits of their count.
; RUN: %findings %s --select descriptor-resources -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 | FileCheck %s
; CHECK: full: error: the descriptor counts 0 user SGPRs, where its values take 32

define amdgpu_kernel void @full(ptr addrspace(1) inreg %p, i64 inreg %a, <4 x i32> inreg %b, <8 x i32> inreg %c,
                                <8 x i32> inreg %d, <4 x i32> inreg %e, <2 x i32> inreg %f) #0 {
  store <2 x i32> %f, ptr addrspace(1) %p
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id"
                  "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" }
