; Correct code is silent, with its masks spilled too, and faults that are planted in it are found.
; RUN: rm -rf %t && mkdir %t
; RUN: for cpu in gfx900 gfx1030 gfx1200; do \
; RUN:   %findings %s --select wqm-mask -- -mtriple=amdgcn-amd-amdpal -mcpu=$cpu | grep -x "total: 0 found" && \
; RUN:   llc -mtriple=amdgcn-amd-amdpal -mcpu=$cpu -stop-after=branch-relaxation %s -o %t/$cpu.mir \
; RUN:   || exit; done
; RUN: %findings %s --select wqm-mask -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O0 | grep -x "total: 0 found"
; RUN: %python -B %root/test/mutation/invariants.py wqm-mask %t --linter 'amdgpu-lint' --count 18 | FileCheck %s

; CHECK-NOT: missed
; CHECK: deleted exit
; CHECK: deleted s_wqm
; CHECK: live mask saved late
; CHECK: caught 18 of 18

define amdgpu_ps void @shade(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %w = fmul float %u, %u
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %w, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %t, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @store_in_branch(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(8) inreg %log, float %u) {
entry:
  %w = fadd float %u, 1.0
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %w, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %bright = fcmp ogt float %t, 0.5
  br i1 %bright, label %note, label %end
note:
  call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %t, ptr addrspace(8) %log, i32 0, i32 0, i32 0)
  br label %end
end:
  %v = fmul float %t, %u
  %r = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

define amdgpu_ps float @demote_in_loop(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
entry:
  br label %loop
loop:
  %at = phi float [ %u, %entry ], [ %next, %loop ]
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %at, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %keep = fcmp ogt float %t, 0.0
  call void @llvm.amdgcn.wqm.demote(i1 %keep)
  %next = fadd float %at, %t
  %again = fcmp olt float %next, 1.0
  br i1 %again, label %loop, label %end
end:
  ret float %t
}
