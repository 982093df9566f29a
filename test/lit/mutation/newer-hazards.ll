; The mutation test on the hazards of gfx1250, and on hazards between 16-bit registers.
; RUN: rm -rf %t && split-file %s %t
; DEFINE: %{llc} = llc -mtriple=amdgcn-amd-amdhsa -mattr=+real-true16
; RUN: %{llc} %t/matrix.ll -mcpu=gfx1250 -o %t/matrix.s
; RUN: %{llc} %t/halves.ll -mcpu=gfx1250 -o %t/halves-1250.s
; RUN: %{llc} %t/halves.ll -mcpu=gfx1100 -o %t/halves-1100.s
; RUN: %findings %t/*.s --select hazard-wait-states | FileCheck %s --check-prefix=CLEAN
; CLEAN: total: 0
; RUN: %python -B %root/test/mutation/mutate.py %t --linter 'amdgpu-lint' --count 18 | FileCheck %s

; CHECK-NOT: missed
; CHECK-DAG: gfx11   deleted depctr, halves
; CHECK-DAG: gfx1250 deleted v_nop {{[0-9]}}
; CHECK-DAG: gfx1250 deleted v_nop, halves
; CHECK: caught 18 of 18

;--- matrix.ll
define <8 x float> @dense(<16 x half> %a, <16 x half> %b, <8 x float> %c) {
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16(i1 0, <16 x half> %a, i1 0, <16 x half> %b, i16 0, <8 x float> %c, i1 0, i1 0)
  %square = fmul <8 x float> %d, %d
  ret <8 x float> %square
}

define <8 x i32> @chained(<8 x i32> %c, <8 x i32> %a, <8 x i32> %b) {
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8(i1 0, <8 x i32> %a, i1 0, <8 x i32> %b, <8 x i32> zeroinitializer, i1 0, i1 0, i1 0)
  %e = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8(i1 0, <8 x i32> %d, i1 0, <8 x i32> %b, <8 x i32> %c, i1 0, i1 0, i1 0)
  ret <8 x i32> %e
}

;--- halves.ll
define half @reciprocal(half %x, half %y) {
  %r = call half @llvm.amdgcn.rcp.f16(half %x)
  %sum = fadd half %r, %y
  %root = call half @llvm.amdgcn.sqrt.f16(half %sum)
  %product = fmul half %root, %y
  ret half %product
}

define float @logarithm(float %x) {
  %l = call float @llvm.amdgcn.log.f32(float %x)
  %square = fmul float %l, %l
  ret float %square
}
