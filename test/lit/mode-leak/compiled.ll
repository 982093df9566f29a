; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 | FileCheck %s
; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 | FileCheck %s
; RUN: %findings --select mode-leak %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel | FileCheck %s

; CHECK: returns: error: the rounding mode is not put back before this return [si-mode-register]
define half @returns(float %x) {
  %h = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %h
}

; CHECK: calls: error: the rounding mode is not put back before this call [si-mode-register]
define amdgpu_kernel void @calls(double %x) {
  %f = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.downward")
  call void @use(float %f)
  ret void
}
declare hidden void @use(float)

; Silent: the addition needs the default, so it is put back.
define half @put_back(float %x, half %y) {
  %h = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  %s = fadd half %h, %y
  ret half %s
}

; Silent: the source asks for the very write that the compiler would make.
define void @setreg(float %x, ptr addrspace(1) %p) {
  call void @llvm.amdgcn.s.setreg(i32 2177, i32 1)
  %y = fmul float %x, %x
  store float %y, ptr addrspace(1) %p
  ret void
}

; Silent: a division turns denormals on and off again.
define float @division(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %q = fdiv float %x, %y
  ret float %q
}

; CHECK: total: 2 found
