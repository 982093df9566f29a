; Right code that passes rewrite in ways which hashed operations have to survive.
; RUN: amdgpu-lint --select changed-value --format json %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx950 \
; RUN:   -amdgpu-atomic-optimizer-strategy=DPP | FileCheck %s
; CHECK: "findings": []
; CHECK: "notCompared": []

; The clamp of both halves is folded into the conversion.
define <2 x half> @clamps_halves(float %a, float %b) {
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  %low = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %pair, <2 x half> zeroinitializer)
  %r = call <2 x half> @llvm.minnum.v2f16(<2 x half> %low, <2 x half> splat (half 1.0))
  ret <2 x half> %r
}

; The constant is given as one half.
define <2 x i16> @takes_half(<2 x i16> %old, float %scale) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f16(<2 x i16> %old, <2 x half> splat (half 4.0), float %scale, i1 false)
  ret <2 x i16> %r
}

; The call sets the mode that whole-wave code reads, and is no whole-wave code itself.
declare float @source()
define amdgpu_kernel void @strict_call(ptr addrspace(1) %p) strictfp {
  %v = call float @source() strictfp
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic
  ret void
}

; One small constant stands for four of 64 bits.
define <4 x double> @fills_longs(double %a, double %b) {
  %r = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double %a, double %b, <4 x double> splat (double 0x40), i32 0, i32 0, i32 0)
  ret <4 x double> %r
}
