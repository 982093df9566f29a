; RUN: amdgpu-lint --select changed-value --format json %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; CHECK: "findings": []

; The clamp would clear the upper half, and is folded into an operation that does not.
; CHECK: it differs only above what may be a result of 16 bits
define half @returns_half(half %a, half %b, float %c) "denormal-fp-math-f32"="preserve-sign" {
  %x = fpext half %a to float
  %y = fpext half %b to float
  %sum = call float @llvm.fmuladd.f32(float %x, float %y, float %c)
  %narrow = fptrunc float %sum to half
  %low = call half @llvm.maxnum.f16(half %narrow, half 0.0)
  %r = call half @llvm.minnum.f16(half %low, half 1.0)
  ret half %r
}

; CHECK: its own code overwrites the stack pointer
define void @takes_stack_pointer() {
  %room = alloca i32, addrspace(5)
  %taken = call i32 asm sideeffect "", "={s32}"()
  store volatile i32 %taken, ptr addrspace(5) %room
  ret void
}
