; Correct code is silent, and the waits that are deleted before its barriers are found.
; RUN: rm -rf %t && mkdir %t
; RUN: for cpu in gfx803 gfx90a gfx1030 gfx1100 gfx1200; do \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu %s -o %t/$cpu.s || exit; done
; RUN: %findings %t --select barrier-race | grep -x "total: 0 found"
; RUN: %python -B %root/test/mutation/invariants.py barrier-race %t --linter 'amdgpu-lint' --count 24 \
; RUN:   | FileCheck %s

; In two of them a register lacks its wait too, and the cure that `missing-wait` gives covers both.
; CHECK: deleted s_barrier_wait
; CHECK: write loses its wait
; CHECK: caught 22 of 24

@tile = addrspace(3) global [1024 x i32] poison

define internal void @sync() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @reverse(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %v = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %v, ptr addrspace(3) %mine
  call void @sync()
  %other = sub i32 255, %id
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %w = load i32, ptr addrspace(3) %theirs
  store i32 %w, ptr addrspace(1) %p
  ret void
}

; Only the first lane of each wave writes, into LDS that an argument names.
define amdgpu_kernel void @per_wave(ptr addrspace(1) %data, ptr addrspace(3) %sums) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %id, 63
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %write, label %read
write:
  %wave = lshr i32 %id, 6
  %mine = getelementptr i32, ptr addrspace(3) %sums, i32 %wave
  store i32 %id, ptr addrspace(3) %mine
  br label %read
read:
  call void @sync()
  %some = and i32 %id, 3
  %theirs = getelementptr i32, ptr addrspace(3) %sums, i32 %some
  %w = load i32, ptr addrspace(3) %theirs
  store i32 %w, ptr addrspace(1) %data
  ret void
}

; The write of one trip is read in the next.
define amdgpu_kernel void @rotate(ptr addrspace(1) %data, i32 %trips) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %next = add i32 %id, 1
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %next
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %more, %loop ]
  %v = phi i32 [ %id, %entry ], [ %w, %loop ]
  store i32 %v, ptr addrspace(3) %mine
  call void @sync()
  %w = load i32, ptr addrspace(3) %theirs
  call void @sync()
  %more = add i32 %trip, 1
  %again = icmp ult i32 %more, %trips
  br i1 %again, label %loop, label %end
end:
  store i32 %w, ptr addrspace(1) %data
  ret void
}

; The addresses come from memory.
define amdgpu_kernel void @histogram(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %v = load i32, ptr addrspace(1) %p
  %bin = getelementptr i32, ptr addrspace(3) @tile, i32 %v
  %old = atomicrmw add ptr addrspace(3) %bin, i32 %id syncscope("workgroup") monotonic
  call void @sync()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %w = load i32, ptr addrspace(3) %mine
  store i32 %w, ptr addrspace(1) %p
  ret void
}
