; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx90a | FileCheck %s
; A kill that always fires leaves the store in whole-quad mode, so helper lanes store too.
; CHECK: paint: error: a pass changed the way that a lane takes [si-wqm]
; CHECK-NEXT: kill_and_demote: error: a pass changed the way that a lane takes [si-wqm]
; CHECK-NEXT: total: 2 found
define amdgpu_ps float @paint(i1 %skip) {
entry:
  br i1 %skip, label %done, label %write
write:
  %level = call float @llvm.amdgcn.wqm.f32(float 0.5)
  store float %level, ptr null
  br label %done
done:
  call void @llvm.amdgcn.kill(i1 true)
  ret float 1.0
}

; So does a demote that follows a kill.
define amdgpu_ps void @kill_and_demote(float %x, float %y, ptr addrspace(1) %out) {
  %keep = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  %quad = call float @llvm.amdgcn.wqm.f32(float %y)
  %stay = fcmp olt float %quad, 4.0
  call void @llvm.amdgcn.wqm.demote(i1 %stay)
  store float %quad, ptr addrspace(1) %out
  ret void
}
