; Each function changes a register that another convention keeps. All are right, in every form.
; RUN: amdgpu-lint --select callee-saved --mcpu gfx90a %s
; RUN: amdgpu-lint --select callee-saved --mcpu gfx90a %s --llc llc
; RUN: %if llc-13 %{ amdgpu-lint --select callee-saved --mcpu gfx90a %s --llc llc-13 %}
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -o %t.s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a %s -filetype=obj -o %t.o
; RUN: %findings --select callee-saved %t.s %t.o | FileCheck %s
; CHECK: total: 0 found

; Once other files can call the local function, it is wrong.
; RUN: sed 's/^known_callers:/.globl known_callers\n&/' %t.s > %t.exported.s
; RUN: %findings --select callee-saved %t.exported.s | FileCheck %s --check-prefix=EXPORTED
; EXPORTED: known_callers: error: {{s36|v40}} belongs to the caller

target triple = "amdgcn-amd-amdpal"

define void @usual() {
  call void asm sideeffect "s_mov_b32 s4, 0", "~{s4}"()
  call void asm sideeffect "s_mov_b32 s36, 0", "~{s36},~{v40},~{a40}"()
  ret void
}

define amdgpu_gfx void @shader() {
  call void asm sideeffect "s_mov_b32 s36, 0", "~{s4},~{s36}"()
  ret void
}

define amdgpu_gfx <48 x i32> @long_result() {
  ret <48 x i32> zeroinitializer
}

define internal void @known_callers() norecurse noinline {
  call void asm sideeffect "s_mov_b64 s[4:5], 0\0Av_mov_b32 v40, 0", "~{s4},~{s5},~{v40}"()
  ret void
}

define void @caller() {
  call void @known_callers()
  ret void
}
