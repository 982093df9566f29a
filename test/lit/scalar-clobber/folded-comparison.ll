; The loop's comparison with 0 is rightly dropped for the SCC of the S_ANDN2 before it.
; RUN: llc -mcpu=gfx942 -stop-before=peephole-opt %s -o %t.before.mir
; RUN: llc -mcpu=gfx942 -run-pass=peephole-opt %t.before.mir -o %t.after.mir
; RUN: grep S_CMP_LG_U64 %t.before.mir && not grep S_CMP_LG_U64 %t.after.mir
; RUN: amdgpu-lint %t.before.mir -- -mcpu=gfx942 -run-pass=peephole-opt | grep 'no findings'
; RUN: amdgpu-lint compare %t.before.mir %t.after.mir --mcpu gfx942 | grep 'no findings'
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sum(ptr addrspace(1) %total) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %old = atomicrmw add ptr addrspace(1) %total, i32 %lane syncscope("agent") monotonic
  ret void
}
