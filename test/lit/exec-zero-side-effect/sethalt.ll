; LLVM 22 removes the skip around s_sethalt, whatever the shape of the branch.
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 | FileCheck %s
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 | FileCheck %s
; RUN: %findings --select exec-zero-side-effect %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -mattr=+wavefrontsize64 | FileCheck %s

; Silent: it keeps the skip around a message.
; RUN: sed 's/s.sethalt(i32 1)/s.sendmsg(i32 1, i32 0)/' %s > %t.ll
; RUN: amdgpu-lint --select exec-zero-side-effect %t.ll -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900

; CHECK: tail: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define amdgpu_cs void @tail(i32 %c) {
  %b = icmp eq i32 %c, 13
  br i1 %b, label %s, label %g
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  ret void
}

; CHECK: callable: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define void @callable(i32 %c, ptr addrspace(1) %p) {
  %b = icmp eq i32 %c, 13
  br i1 %b, label %s, label %g
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  store volatile i32 %c, ptr addrspace(1) %p
  ret void
}

; CHECK: in_else: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define amdgpu_cs void @in_else(i32 %c, ptr addrspace(1) %p) {
  %b = icmp eq i32 %c, 13
  br i1 %b, label %s, label %t
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
t:
  store volatile i32 3, ptr addrspace(1) %p
  br label %g
g:
  store volatile i32 %c, ptr addrspace(1) %p
  ret void
}

; CHECK: nested: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define amdgpu_cs void @nested(i32 %c, i32 %d, ptr addrspace(1) %p) {
  %b = icmp eq i32 %c, 13
  br i1 %b, label %o, label %g
o:
  store volatile i32 3, ptr addrspace(1) %p
  %e = icmp ult i32 %d, 5
  br i1 %e, label %s, label %g
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  store volatile i32 %c, ptr addrspace(1) %p
  ret void
}

; CHECK: or_uniform: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define amdgpu_cs void @or_uniform(i32 %c, i32 inreg %u, ptr addrspace(1) %p) {
  %a = icmp eq i32 %c, 13
  %b = icmp eq i32 %u, 2
  %o = or i1 %a, %b
  br i1 %o, label %s, label %g
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  store volatile i32 %c, ptr addrspace(1) %p
  ret void
}

; CHECK: bool_arg: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define void @bool_arg(i1 %b, ptr addrspace(1) %p) {
  br i1 %b, label %g, label %s
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  store volatile i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK: phi_cond: error: s_sethalt is not skipped when no lane is active [si-pre-emit-peephole]
define amdgpu_cs void @phi_cond(i32 %c, i32 %d, ptr addrspace(1) %p) {
entry:
  %a = icmp eq i32 %c, 13
  br i1 %a, label %t, label %m
t:
  %v = load volatile i32, ptr addrspace(1) %p
  %w = icmp eq i32 %v, %d
  br label %m
m:
  %b = phi i1 [true, %entry], [%w, %t]
  store volatile i32 2, ptr addrspace(1) %p
  br i1 %b, label %s, label %g
s:
  call void @llvm.amdgcn.s.sethalt(i32 1)
  br label %g
g:
  store volatile i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK: total: 7 found
