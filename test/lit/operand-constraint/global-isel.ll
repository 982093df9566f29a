; LLVM 21 selects a scale in an SGPR. The rule judges only allocated code, and names the selector that ran.
; REQUIRES: llc-21
; DEFINE: %{find} = %findings %s --select operand-constraint --llc llc-21 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; RUN: %{find} | grep 'not in a VGPR .amdgpu-isel.'
; RUN: %{find} -global-isel | grep 'not in a VGPR .instruction-select.'
define <4 x float> @scaled(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 inreg %scale, i32 %other) {
  %d = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 0, i32 0, i32 0, i32 %scale, i32 0, i32 %other)
  ret <4 x float> %d
}
