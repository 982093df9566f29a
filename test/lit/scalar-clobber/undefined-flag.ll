; An undefined flag is not encoded, and is no fault.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o %t.s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select scalar-clobber %t.s %t.o | FileCheck %s
; CHECK: total: 0 found

; A division has a flag, which it must not lose.
; RUN: sed 's/v_div_fmas/v_div_scale_f32 v9, s[20:21], v1, v1, v1\nv_div_fmas/' %t.s > %t.lost.s
; RUN: %findings --select scalar-clobber %t.lost.s | FileCheck %s --check-prefix=LOST
; LOST: error: vcc is read before anything has written it

define float @fuse(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.div.fmas.f32(float %a, float %b, float %c, i1 undef)
  ret float %r
}
