; A load with `tfe` writes its status only if it fails, and LLVM 18 does not clear that register.
; RUN: amdgpu-lint %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
; RUN: %if llc-18 %{ %findings --llc llc-18 %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 | FileCheck %s %}
; CHECK: resident: {{.*}}nothing has written v1, and its value is stored [amdgpu-isel]

define amdgpu_cs void @resident(<4 x i32> inreg %buffer, ptr addrspace(1) inreg %out) {
  %both = call {float, i32} @llvm.amdgcn.struct.buffer.load.format.sl_f32i32s(<4 x i32> %buffer, i32 0, i32 0, i32 0, i32 0)
  %status = extractvalue {float, i32} %both, 1
  store i32 %status, ptr addrspace(1) %out
  ret void
}
declare {float, i32} @llvm.amdgcn.struct.buffer.load.format.sl_f32i32s(<4 x i32>, i32, i32, i32, i32)
