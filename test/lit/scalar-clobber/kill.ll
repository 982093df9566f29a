; RUN: %findings --select scalar-clobber %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select scalar-clobber %s --llc llc -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 | FileCheck %s
; CHECK: clip: error: scc is overwritten between a comparison and its reader [amdgpu-isel]
; CHECK-NEXT: total: 1 found

; Correct: the uniform branch tests the SCC set by its own s_cmp on %mode.
; Bad: the mask updates of the kill land between the s_cmp and s_cbranch_scc1 and overwrite SCC
; (some releases then delete the s_cmp), so the branch tests the SCC of s_andn2 on exec.
define amdgpu_ps void @clip(i32 inreg %mode, float %dist, i32 addrspace(1)* %p) {
entry:
  %plain = icmp eq i32 %mode, 3
  %inside = fcmp ogt float %dist, 0.0
  call void @llvm.amdgcn.kill(i1 %inside)
  br i1 %plain, label %done, label %extra
extra:
  store volatile i32 6, i32 addrspace(1)* %p
  br label %done
done:
  store volatile i32 7, i32 addrspace(1)* %p
  ret void
}
declare void @llvm.amdgcn.kill(i1)
