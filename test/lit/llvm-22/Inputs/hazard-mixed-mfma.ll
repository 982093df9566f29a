define amdgpu_cs void @mixed(ptr addrspace(1) inreg %p, <4 x half> %h, float %f) {
  %a = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %h, <4 x half> %h, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %b = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %f, float %f, <4 x float> %a, i32 0, i32 0, i32 0)
  store <4 x float> %b, ptr addrspace(1) %p
  ret void
}
