; LLVM 22 lets the result of this conversion overlap its sources.
; RUN: %findings %s --select operand-constraint -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 | FileCheck %s
; CHECK: narrow: error: the result of an instruction that takes several passes overlaps a source
define <6 x i32> @narrow(<16 x float> %a, <16 x float> %b) {
  %r = call <6 x i32> @llvm.amdgcn.cvt.scalef32.2xpk16.fp6.f32(<16 x float> %a, <16 x float> %b, float 1.0)
  ret <6 x i32> %r
}
