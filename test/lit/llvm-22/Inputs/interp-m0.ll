; The VOP3 interpolations read M0 too, but get no wait state after it is written.
define amdgpu_ps half @two_primitives(float %first, float %j, i32 inreg %one, i32 inreg %other) {
  %a = call half @llvm.amdgcn.interp.p2.f16(float %first, float %j, i32 0, i32 0, i1 false, i32 %one)
  %b = call half @llvm.amdgcn.interp.p2.f16(float %first, float %j, i32 1, i32 0, i1 false, i32 %other)
  %sum = fadd half %a, %b
  ret half %sum
}
