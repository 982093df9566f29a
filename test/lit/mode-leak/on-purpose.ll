; Modes that the user sets on purpose, all of them silent.
; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 | FileCheck %s

define float @rounding(float %x) strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %y
}

define void @dynamic(i32 inreg %mode) {
  call void @llvm.set.rounding(i32 %mode)
  ret void
}

define float @environment(float %x) {
  call void @llvm.set.fpenv.i64(i64 255)
  %y = fmul float %x, %x
  ret float %y
}

; CHECK: total: 0 found
