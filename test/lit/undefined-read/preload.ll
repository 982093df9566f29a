; The block that loads the arguments for old firmware does not list what else the launch writes.
; RUN: amdgpu-lint %s --mcpu gfx942
; RUN: amdgpu-lint %s --mcpu gfx942 --llc llc
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o %t.s
; RUN: %findings %t.s | FileCheck %s
; CHECK: total: 0 found

define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i32 inreg %x) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %index = add i32 %item, %group
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %x, ptr addrspace(1) %mine
  ret void
}
