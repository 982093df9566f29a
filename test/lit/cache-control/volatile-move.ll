; LLVM 17 makes a loop of plain accesses from a long volatile move.
; RUN: amdgpu-lint %s --mcpu gfx942
; RUN: amdgpu-lint %s --mcpu gfx1030
; RUN: %if llc-17 %{ %findings %s --mcpu gfx1030 --llc llc-17 --select cache-control | FileCheck %s %}
; CHECK: long: error: a volatile access is compiled without `glc dlc`
; CHECK-NEXT: total: 1 found

define void @long(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 2000, i1 true)
  ret void
}

define void @filled(ptr addrspace(1) %to) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %to, i8 0, i64 2000, i1 true)
  ret void
}

; Nothing is left of the move, and the load is a plain one.
define i32 @empty(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 0, i1 true)
  %v = load i32, ptr addrspace(1) %from
  ret i32 %v
}
declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
