; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -global-isel | FileCheck %s
; CHECK: error: a pass changed {{.*}} [si-fold-operands]
; CHECK-NEXT: total: 1 found
; Correct: the low word of the result is -1.
; Bad: folding x | -1 keeps the wrong operand: the low word is x.
define amdgpu_cs <2 x float> @or_all_ones(i32 %pad, i32 %pad2, i64 %x) {
  %o = or i64 %x, 1103806595071
  %r = bitcast i64 %o to <2 x float>
  ret <2 x float> %r
}
