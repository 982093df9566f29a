; With flat scratch, LLVM multiplies a late allocation by the size of the wave. Release 19 puts the
; array at the far end.
; REQUIRES: llc-19
; DEFINE: %{llc} = -mcpu=gfx900 -mattr=+enable-flat-scratch -amdgpu-assume-dynamic-stack-object-size=1024
; RUN: %findings --select descriptor-resources %s --llc llc-19 -- %{llc} | FileCheck %s
; RUN: amdgpu-lint --select descriptor-resources %s -- %{llc}

; CHECK: late: error: the kernel needs 4116 bytes of stack, but its descriptor asks for 1040 bytes

define amdgpu_kernel void @late(i1 %go) {
  br i1 %go, label %grow, label %done
grow:
  %array = alloca [16 x i32], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  br label %done
done:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
