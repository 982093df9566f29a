; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1010 | FileCheck %s
; CHECK: total: 0 found

; The field can name more lanes than there are.
define amdgpu_ps float @counts_lanes(i32 inreg %count, float %a) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %count, i32 8)
  ret float %a
}
