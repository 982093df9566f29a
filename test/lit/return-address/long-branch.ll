; DEFINE: %{llc} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-s-branch-bits=5
; RUN: %findings --select return-address %s -- %{llc} | FileCheck %s
; RUN: llc %{llc} %s -stop-before=branch-relaxation -o %t.mir
; RUN: %findings --select return-address %t.mir -- %{llc} -run-pass=branch-relaxation | FileCheck %s
; RUN: llc %{llc} %s -filetype=obj -o %t.o
; RUN: %findings --select return-address %t.o | FileCheck %s --check-prefix=OBJECT
; OBJECT: maybe_work: error: s[30:31] no longer holds the return address [None]
; CHECK: maybe_work: error: s[30:31] no longer holds the return address [branch-relaxation]
; CHECK-NEXT: total: 1 found

; Silent: with low registers free, the long branch takes those.
; RUN: grep -v "asm sideeffect" %s > %t.ll
; RUN: amdgpu-lint --select return-address %t.ll -- %{llc}

; Correct: the long branch over %busy builds its target in a free SGPR pair.
; Bad: it uses s[30:31], the unsaved return address, so the function returns into itself.
; (The branch range is shrunk on the command line to keep the input small.)
define void @maybe_work(i32 %go, i32 addrspace(3)* %cell) {
entry:
  call void asm sideeffect "", "~{s4},~{s5},~{s6},~{s7},~{s8},~{s9},~{s10},~{s11},~{s12},~{s13},~{s14},~{s15},~{s16},~{s17},~{s18},~{s19},~{s20},~{s21},~{s22},~{s23},~{s24},~{s25},~{s26},~{s27},~{s28},~{s29}"()
  %idle = icmp eq i32 %go, 0
  br i1 %idle, label %done, label %busy
busy:
  store volatile i32 1, i32 addrspace(3)* %cell
  store volatile i32 2, i32 addrspace(3)* %cell
  store volatile i32 3, i32 addrspace(3)* %cell
  store volatile i32 4, i32 addrspace(3)* %cell
  store volatile i32 5, i32 addrspace(3)* %cell
  store volatile i32 6, i32 addrspace(3)* %cell
  store volatile i32 7, i32 addrspace(3)* %cell
  store volatile i32 8, i32 addrspace(3)* %cell
  store volatile i32 9, i32 addrspace(3)* %cell
  store volatile i32 10, i32 addrspace(3)* %cell
  store volatile i32 11, i32 addrspace(3)* %cell
  store volatile i32 12, i32 addrspace(3)* %cell
  br label %done
done:
  ret void
}
