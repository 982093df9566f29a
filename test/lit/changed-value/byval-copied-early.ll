; LLVM 22 copies an argument for the call before the store into it has been made.
; RUN: %findings %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 | FileCheck %s
; CHECK: passes_on: error: a pass changed {{.*}} [postmisched]
; CHECK-NEXT: total: 1 found

declare void @callee(<2 x i64>, ptr addrspace(5) byval([4 x i32]))

define void @passes_on(ptr addrspace(5) byval([4 x i32]) %array, i64 %unused, <2 x i64> %other) {
  store i32 0, ptr addrspace(5) %array
  call void @callee(<2 x i64> %other, ptr addrspace(5) byval([4 x i32]) %array)
  ret void
}
