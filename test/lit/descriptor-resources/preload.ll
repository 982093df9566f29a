; LLVM 18 and 19 do not count preloaded arguments that the kernel never reads.
; RUN: %if llc-19 %{ %findings %s --mcpu gfx942 --llc llc-19 | FileCheck %s %}
; RUN: amdgpu-lint %s --mcpu gfx942

; CHECK: error: the kernel needs 18 SGPRs, but its descriptor asks for 6

define amdgpu_kernel void @preload_sgpr_count(i64 inreg %a, i64 inreg %b, i64 inreg %c, i64 inreg %d, i64 inreg %e) #0 { ret void }
attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
