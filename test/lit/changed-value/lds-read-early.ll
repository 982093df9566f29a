; REQUIRES: llc-16
; RUN: %findings --select changed-value --llc llc-16 %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; CHECK: error: a pass changed {{.*}} [machine-scheduler]
; CHECK-NEXT: total: 1 found
; Correct: the LDS read of words 129 and 130 follows the write of words 128 to 131.
; Bad: offsets above 127 in ds_read2 count as negative, the accesses look disjoint, and the read is scheduled first.
define amdgpu_kernel void @lds_read_early(i32 addrspace(3)* %p, <4 x i32> addrspace(1)* %in, i32 addrspace(1)* %out) {
  %v = load <4 x i32>, <4 x i32> addrspace(1)* %in
  %a = getelementptr i32, i32 addrspace(3)* %p, i32 128
  %w = bitcast i32 addrspace(3)* %a to <4 x i32> addrspace(3)*
  store <4 x i32> %v, <4 x i32> addrspace(3)* %w, align 16
  %b = getelementptr i32, i32 addrspace(3)* %p, i32 129
  %c = bitcast i32 addrspace(3)* %b to <2 x i32> addrspace(3)*
  %x = load <2 x i32>, <2 x i32> addrspace(3)* %c, align 4
  %o = bitcast i32 addrspace(1)* %out to <2 x i32> addrspace(1)*
  store <2 x i32> %x, <2 x i32> addrspace(1)* %o
  ret void
}
