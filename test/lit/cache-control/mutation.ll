; Correct code is silent on each family of chips, and faults that are planted in it are found.
; RUN: rm -rf %t && mkdir %t
; RUN: for cpu in gfx900 gfx90a gfx942 gfx1030 gfx1100 gfx1200 gfx1250; do \
; RUN:   amdgpu-lint %s --select cache-control -- -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu && \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu -stop-after=branch-relaxation %s -o %t/$cpu.mir \
; RUN:   || exit; done
; RUN: %python -B %root/test/mutation/invariants.py cache-control %t --linter 'amdgpu-lint' --count 40 \
; RUN:   | FileCheck %s

; CHECK-NOT: missed
; CHECK: cleared bits
; CHECK: deleted invalidate
; CHECK: deleted write-back
; CHECK: swapped invalidates
; CHECK: caught 40 of 40

; A linter that finds nothing fails it.
; RUN: printf '#!/bin/sh\necho \047{"findings": []}\047\n' > %t/blind && chmod +x %t/blind
; RUN: %exits 1 %python -B %root/test/mutation/invariants.py cache-control %t --linter %t/blind --count 4

define i32 @consume(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %ready = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %v = load i32, ptr addrspace(1) %data
  %sum = add i32 %v, %ready
  ret i32 %sum
}

define void @publish(ptr %flag, ptr addrspace(1) %data) {
  store i32 5, ptr addrspace(1) %data
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

define i32 @count(ptr addrspace(1) %counter, i32 %step) {
  %old = atomicrmw xchg ptr addrspace(1) %counter, i32 %step seq_cst
  ret i32 %old
}

define i32 @lock(ptr addrspace(1) %word) {
  %pair = cmpxchg ptr addrspace(1) %word, i32 0, i32 1 syncscope("agent-one-as") acq_rel monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

define void @copy_register(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %v = load volatile i32, ptr addrspace(1) %from
  store volatile i32 %v, ptr addrspace(1) %to
  ret void
}

define void @fenced(ptr addrspace(1) %data) {
  store i32 5, ptr addrspace(1) %data
  fence seq_cst
  store i32 6, ptr addrspace(1) %data
  ret void
}
