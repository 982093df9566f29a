; Code that changes exec in other ways than by an if, all of it silent.
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O0 | FileCheck %s
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 | FileCheck %s

; A kill ends the wave when it takes the last lane.
define amdgpu_ps void @killed(float %x, i32 %c, ptr addrspace(1) %p) {
  %k = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %k)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  %k2 = icmp ne i32 %c, 0
  %k3 = fcmp olt float %x, 4.0
  %k4 = or i1 %k2, %k3
  call void @llvm.amdgcn.kill(i1 %k4)
  call void @llvm.amdgcn.s.sethalt(i32 1)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}

; Leaving whole-quad mode keeps the live lanes.
define amdgpu_ps void @wqm(<8 x i32> inreg %r, <4 x i32> inreg %s, float %x, ptr addrspace(1) %p) {
  %t = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %x, <8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0)
  %e = extractelement <4 x float> %t, i32 0
  %k = fcmp ogt float %e, 0.0
  call void @llvm.amdgcn.kill(i1 %k)
  store volatile float %e, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.sethalt(i32 1)
  %u = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %e, <8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0)
  %f = extractelement <4 x float> %u, i32 0
  %v = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %f, <8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0)
  %g = extractelement <4 x float> %v, i32 0
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %g, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}

; A loop runs while it has a lane, and all are back after it.
define amdgpu_cs void @loops(i32 %n, ptr addrspace(1) %p) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  call void @llvm.amdgcn.s.sethalt(i32 1)
  %j = add i32 %i, 1
  %m = icmp ult i32 %j, %n
  br i1 %m, label %l, label %x
x:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  store volatile i32 %j, ptr addrspace(1) %p
  ret void
}

; The arms have joined, and a whole-wave window gives the lanes back.
define amdgpu_cs void @after_if(i32 %c, i32 %d, ptr addrspace(1) %p) {
entry:
  %a = icmp eq i32 %c, 13
  br i1 %a, label %t, label %e
t:
  store volatile i32 1, ptr addrspace(1) %p
  %b = icmp eq i32 %d, 1
  br i1 %b, label %u, label %m
u:
  store volatile i32 4, ptr addrspace(1) %p
  br label %m
e:
  store volatile i32 2, ptr addrspace(1) %p
  br label %m
m:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  %w = call i32 @llvm.amdgcn.set.inactive.i32(i32 %c, i32 0)
  %y = add i32 %w, %w
  %z = call i32 @llvm.amdgcn.wwm.i32(i32 %y)
  call void @llvm.amdgcn.s.sethalt(i32 1)
  store volatile i32 %z, ptr addrspace(1) %p
  ret void
}

; The restore stays, though no vector instruction follows it.
define amdgpu_cs void @last(i32 %c, ptr addrspace(3) %p) {
entry:
  %a = icmp eq i32 %c, 13
  br i1 %a, label %t, label %m
t:
  store volatile i32 1, ptr addrspace(3) %p
  br label %m
m:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  ret void
}

; A waterfall loop ends with the lanes that it began with.
define amdgpu_cs void @dyn_index(<16 x i32> %v, i32 %i, ptr addrspace(3) %p) {
  store volatile i32 1, ptr addrspace(3) %p
  %e = extractelement <16 x i32> %v, i32 %i
  call void @llvm.amdgcn.s.sethalt(i32 1)
  store volatile i32 %e, ptr addrspace(3) %p
  ret void
}

; CHECK: total: 0 found
