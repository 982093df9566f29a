; DEFINE: %{lint} = amdgpu-lint %s --select wwm-clobber
; DEFINE: %{target} = -mtriple=amdgcn-amd-amdhsa

; Silent: at -O0 the copy that saves the mask has an `implicit-def $exec`, which wakes no lane.
; RUN: %{lint} -- %{target} -mcpu=gfx900 -O0
; RUN: %{lint} --llc llc -- %{target} -mcpu=gfx1100 -O0
define void @guarded(i32 %x, ptr addrspace(3) %p) {
  %some = icmp eq i32 %x, 3
  br i1 %some, label %store, label %done
store:
  store volatile i32 1, ptr addrspace(3) %p
  br label %done
done:
  ret void
}

; Silent: each spill borrows one lane of a VGPR, and saves just that lane.
; RUN: %{lint} -- %{target} -mcpu=gfx900 -amdgpu-spill-sgpr-to-vgpr=0
; RUN: llc %{target} -mcpu=gfx900 -amdgpu-spill-sgpr-to-vgpr=0 %s -o %t.s
; RUN: amdgpu-lint %t.s

; With another lane saved, the caller's is lost.
; RUN: sed 's/s_mov_b64 exec, 1$/s_mov_b64 exec, 2/' %t.s > %t.wrong.s
; RUN: %findings --select wwm-clobber %t.wrong.s | FileCheck %s
; CHECK: borrows: error: a whole-wave write destroys the caller's value of v0
define void @borrows() {
  call void asm sideeffect "", "~{s34},~{s35}"()
  ret void
}
