; What LLVM 22 gets wrong in whole-quad mode, beside look-alikes that it gets right.
; RUN: %findings %s --select wqm-mask -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | FileCheck %s

; The live mask is saved behind `s_wqm`, so it has the helper lanes.
; CHECK: part_of_a_quad: error: an export runs with the helper lanes [si-wqm]
define amdgpu_ps void @part_of_a_quad(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  call void @llvm.amdgcn.init.exec(i64 7)
  %w = fmul float %u, %u
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %w, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %t, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; With every lane on, there are no helpers.
define amdgpu_ps void @all_lanes(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  call void @llvm.amdgcn.init.exec(i64 -1)
  %w = fmul float %u, %u
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %w, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %t, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CHECK-NEXT: global_store: warning: a store runs with the helper lanes [si-wqm]
define amdgpu_ps void @global_store(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, ptr addrspace(1) %out) {
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store float %t, ptr addrspace(1) %out
  ret void
}

; The load between the two stores runs without the helper lanes, and the broadcast with them.
; CHECK-NEXT: broadcast: error: the source of a cross-lane read is computed without the helper lanes [si-wqm]
define amdgpu_ps float @broadcast(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %table, float %u) {
entry:
  %some = fcmp ogt float %u, 0.5
  br i1 %some, label %look, label %end
look:
  call void @llvm.amdgcn.raw.buffer.store.f32(float %u, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %index = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float 0.0, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %index)
  %p = getelementptr float, ptr addrspace(4) %table, i32 %first
  %entry.value = load float, ptr addrspace(4) %p
  br label %end
end:
  %k = phi float [ %entry.value, %look ], [ 0.0, %entry ]
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %r = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum = fadd float %r, %k
  ret float %sum
}

; The source leaves an atomic's result undefined in helper lanes, and the stack is each lane's own.
define amdgpu_ps float @atomic_and_stack(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer, i32 %i) {
  %slots = alloca [4 x i32], addrspace(5)
  %old = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 1, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  store volatile i32 %i, ptr addrspace(5) %slots
  %u = sitofp i32 %old to float
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}

; Only a pixel shader has helper lanes.
define amdgpu_vs float @vertex(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %w = fmul float %u, %u
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %w, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}

; CHECK-NEXT: total: 3 found
