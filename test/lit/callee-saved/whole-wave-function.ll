; LLVM 22 keeps the caller's mask in s4, which belongs to the caller. Without optimization it takes
; s0, in which it has just put the caller's frame pointer.
; RUN: %findings %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 | FileCheck %s -DLOST=s4
; RUN: %findings %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -O0 | FileCheck %s -DLOST=s33
; CHECK: calls: error: [[LOST]] belongs to the caller, and is not put back
; CHECK-NEXT: total: 1 found

declare amdgpu_gfx i32 @other(i32)

define amdgpu_gfx_whole_wave i32 @calls(i1 %active, i32 %a) {
  %r = call amdgpu_gfx i32 @other(i32 %a)
  %sum = add i32 %r, %a
  ret i32 %sum
}
