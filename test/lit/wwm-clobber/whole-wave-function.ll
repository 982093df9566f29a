; All of such a function runs in the lanes that its caller has off.
; RUN: amdgpu-lint %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o %t.s
; RUN: amdgpu-lint %t.s --mcpu gfx1200
; RUN: sed '/scratch_load_b32 v1,/d' %t.s > %t.bad.s
; RUN: %findings --select wwm-clobber --mcpu gfx1200 %t.bad.s | FileCheck %s
; CHECK: neighbour: error: a whole-wave write destroys the caller's value of v1 in its inactive lanes
; CHECK-NEXT: total: 1 found

define amdgpu_gfx_whole_wave i32 @neighbour(i1 %active, i32 %a, i32 %b) {
  %x = select i1 %active, i32 %a, i32 5
  %y = select i1 %active, i32 %b, i32 3
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %y, i32 1, i32 1, i32 1, i1 false)
  ret i32 %r
}
