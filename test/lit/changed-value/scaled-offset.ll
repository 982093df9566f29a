; gfx1250 scales the index, and not the stack object that it is added to.
; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 | FileCheck %s
; CHECK: total: 0 found

define i32 @picks(i32 %i, i32 %x) {
  %cells = alloca [4 x i32], addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %cells
  %index = and i32 %i, 3
  %p = getelementptr inbounds [4 x i32], ptr addrspace(5) %cells, i32 0, i32 %index
  %r = load volatile i32, ptr addrspace(5) %p
  ret i32 %r
}
