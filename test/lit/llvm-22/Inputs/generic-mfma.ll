; Code for gfx9-4-generic also runs on gfx950, which needs one more wait state than gfx942.
define float @first_sum(<4 x half> %a, <4 x half> %b, <16 x float> %c) {
  %sums = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %b, <16 x float> %c, i32 0, i32 0, i32 0)
  %first = extractelement <16 x float> %sums, i32 0
  %twice = fadd float %first, %first
  ret float %twice
}
