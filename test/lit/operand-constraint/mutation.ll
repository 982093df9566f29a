; Correct code is silent, and faults that are planted in it are found.
; RUN: rm -rf %t && mkdir %t
; RUN: amdgpu-lint %s --select operand-constraint -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -stop-after=branch-relaxation %s -o %t/gfx950.mir
; RUN: %python -B %root/test/mutation/invariants.py operand-constraint %t --linter 'amdgpu-lint' --count 10 \
; RUN:   | FileCheck %s

; CHECK-NOT: missed
; CHECK: result over a source
; CHECK: result over part of C
; CHECK: scalar scale
; CHECK: three scalars
; CHECK: wide offset
; CHECK: caught 10 of 10

define <32 x float> @widen(<6 x i32> %packed, float %scale) {
  %r = call <32 x float> @llvm.amdgcn.cvt.scalef32.pk32.f32.fp6(<6 x i32> %packed, float %scale)
  ret <32 x float> %r
}

define i64 @differences(i64 %a, i32 %b, i64 %sum) {
  %r = call i64 @llvm.amdgcn.qsad.pk.u16.u8(i64 %a, i32 %b, i64 %sum)
  ret i64 %r
}

define <16 x float> @product(float %a, float %b, <16 x float> %c) {
  %r = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %a, float %b, <16 x float> %c, i32 0, i32 0, i32 0)
  ret <16 x float> %r
}

define <4 x float> @scaled(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 %s, i32 %t) {
  %r = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 0, i32 0, i32 0, i32 %s, i32 0, i32 %t)
  ret <4 x float> %r
}

define i32 @sum(i32 %a, i32 %b, i32 %c) {
  %ab = add i32 %a, %b
  %r = add i32 %ab, %c
  ret i32 %r
}

define amdgpu_kernel void @move(ptr addrspace(3) %from, ptr addrspace(1) %to) {
  %p = getelementptr inbounds i32, ptr addrspace(3) %from, i32 9
  %q = getelementptr inbounds i32, ptr addrspace(3) %from, i32 20
  %a = load i32, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %q
  %r = xor i32 %a, %b
  store i32 %r, ptr addrspace(3) %from
  store i32 %r, ptr addrspace(1) %to
  ret void
}
