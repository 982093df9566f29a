; The mutation test in a quick size, on this file compiled for each chip family.
; RUN: rm -rf %t && mkdir %t
; RUN: for cpu in gfx803 gfx900 gfx90a gfx942 gfx1030 gfx1100 gfx1200; do \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu %s -o %t/$cpu.s || exit; done
; RUN: %python -B %root/test/mutation/mutate.py %t --linter 'amdgpu-lint' --count 108 | FileCheck %s

; CHECK-NOT: missed
; CHECK-DAG: gfx8    shortened s_nop
; CHECK-DAG: gfx9    shortened s_nop
; CHECK-DAG: gfx90a  shortened s_nop
; CHECK-DAG: gfx94x  shortened s_nop
; CHECK-DAG: gfx8    weakened wait
; CHECK-DAG: gfx10   weakened wait
; CHECK-DAG: gfx11   deleted wait
; CHECK-DAG: gfx12   weakened wait
; CHECK: caught 108 of 108

; A linter that finds nothing fails it.
; RUN: printf '#!/bin/sh\necho \047{"findings": []}\047\n' > %t/blind && chmod +x %t/blind
; RUN: %exits 1 %python -B %root/test/mutation/mutate.py %t --linter %t/blind --count 5 \
; RUN:   | FileCheck %s --check-prefix=BLIND
; BLIND: caught 0 of 5

@tile = addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @gather(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %stride) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 %stride
  %p2 = getelementptr i32, ptr addrspace(1) %p1, i32 %stride
  %a = load i32, ptr addrspace(1) %p0
  %b = load i32, ptr addrspace(1) %p1
  %c = load i32, ptr addrspace(1) %p2
  %aa = mul i32 %a, %a
  %ab = mul i32 %aa, %b
  %abc = mul i32 %ab, %c
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %abc
  %d = load i32, ptr addrspace(1) %q
  store i32 %d, ptr addrspace(1) %p0
  ret void
}

define amdgpu_kernel void @transpose(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %v = load i32, ptr addrspace(1) %p
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %v, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %left = xor i32 %id, 1
  %right = xor i32 %id, 32
  %pl = getelementptr i32, ptr addrspace(3) @tile, i32 %left
  %pr = getelementptr i32, ptr addrspace(3) @tile, i32 %right
  %l = load i32, ptr addrspace(3) %pl
  %r = load i32, ptr addrspace(3) %pr
  %ll = mul i32 %l, %l
  %sum = mul i32 %ll, %r
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

define i32 @scan(i32 %x) {
  %square = mul i32 %x, %x
  %one = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %square, i32 273, i32 15, i32 15, i1 false)
  %pair = mul i32 %one, %square
  %two = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %pair, i32 274, i32 15, i32 15, i1 false)
  ret i32 %two
}

define i32 @pick(i32 %x, i32 %lane, ptr addrspace(8) inreg %buffer) {
  %uniform = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %lane)
  %offset = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %uniform)
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
  %r = mul i32 %v, %x
  ret i32 %r
}
