; Up to LLVM 19, a scalar load may stand where si-wqm has switched every lane off.
; REQUIRES: llc-19
; RUN: %findings %s --select exec-zero-side-effect --llc llc-19 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 \
; RUN:   | grep "s_load_dword is not skipped.*si-wqm"
declare <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare void @llvm.amdgcn.raw.buffer.store.f32(float, <4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.readfirstlane(i32)
define amdgpu_ps <4 x float> @exact_empty_scalar_load(<8 x i32> inreg %img, <4 x i32> inreg %smp, <4 x i32> inreg %buf, float addrspace(4)* inreg %table, float %u) {
entry:
  %c = fcmp ogt float %u, 0.5
  br i1 %c, label %some, label %end
some:
  call void @llvm.amdgcn.raw.buffer.store.f32(float %u, <4 x i32> %buf, i32 0, i32 0, i32 0)
  %m = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buf, i32 0, i32 0, i32 0)
  %s = call i32 @llvm.amdgcn.readfirstlane(i32 %m)
  %p = getelementptr float, float addrspace(4)* %table, i32 %s
  %l = load float, float addrspace(4)* %p
  br label %end
end:
  %k = phi float [ %l, %some ], [ 0.0, %entry ]
  %t = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %u, <8 x i32> %img, <4 x i32> %smp, i1 false, i32 0, i32 0)
  %x = extractelement <4 x float> %t, i32 0
  %r = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %x, <8 x i32> %img, <4 x i32> %smp, i1 false, i32 0, i32 0)
  %o = insertelement <4 x float> %r, float %k, i32 3
  ret <4 x float> %o
}
