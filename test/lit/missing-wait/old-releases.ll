; REQUIRES: llc-16, llc-21
; RUN: split-file %s %t
; DEFINE: %{lint} = %exits 1 amdgpu-lint --select missing-wait
; RUN: %{lint} %t/dma.ll --llc llc-16 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 | FileCheck %t/dma.ll
; RUN: %{lint} %t/fence.ll --llc llc-21 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 | FileCheck %t/fence.ll

;--- dma.ll
; CHECK: error[missing-wait]: LDS is accessed before a load into it has finished
; CHECK: blame: si-insert-waitcnts (observed
define amdgpu_ps float @stage(<4 x i32> inreg %desc, ptr addrspace(3) inreg %tile) {
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %desc, ptr addrspace(3) %tile, i32 4, i32 0, i32 0, i32 0, i32 0)
  %v = load float, ptr addrspace(3) %tile
  ret float %v
}
declare void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32>, ptr addrspace(3), i32, i32, i32, i32, i32)

;--- fence.ll
; CHECK: error[missing-wait]: a release does not wait for an earlier access
; CHECK: {{=}} blame: si-memory-legalizer
define amdgpu_cs void @hand_over(i32 %x, ptr addrspace(3) %data, ptr addrspace(1) %flag) {
  store i32 %x, ptr addrspace(3) %data
  fence syncscope("workgroup") release, !mmra !0
  store atomic i32 1, ptr addrspace(1) %flag syncscope("workgroup") monotonic, align 4
  ret void
}
!0 = !{!1, !2}
!1 = !{!"amdgpu-as", !"local"}
!2 = !{!"amdgpu-synchronize-as", !"local"}
