; A compare-and-swap loop is made to try again, and a write to any one lane shows.
; RUN: llc -mcpu=gfx900 -stop-after=finalize-isel %s -o %t.early.mir
; RUN: llc -mcpu=gfx900 -stop-after=branch-relaxation %s -o %t.late.mir
; DEFINE: %{compare} = amdgpu-lint compare %t.early.mir %t.wrong.mir --mcpu gfx900 --select changed-value
; RUN: cp %t.late.mir %t.wrong.mir && %{compare} | grep 'Compared values in 2 of 2'

; RUN: sed '/S_CBRANCH_EXECNZ/d' %t.late.mir > %t.wrong.mir
; RUN: %exits 1 %{compare} | grep 'function retry'
; RUN: sed 's/V_WRITELANE_B32 [^,]*, 16,/V_WRITELANE_B32 0, 16,/' %t.late.mir > %t.wrong.mir
; RUN: %exits 1 %{compare} | grep 'function one_lane'
; RUN: sed 's/\(V_WRITELANE_B32 [^,]*\), 16,/\1, 17,/' %t.late.mir > %t.wrong.mir
; RUN: %exits 1 %{compare} | grep 'function one_lane'
target triple = "amdgcn-amd-amdhsa"

define void @retry(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

define void @one_lane(ptr addrspace(1) %p, i32 %x) {
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 15)
  %moved = call i32 @llvm.amdgcn.writelane.i32(i32 %last, i32 16, i32 %x)
  store i32 %moved, ptr addrspace(1) %p
  ret void
}
