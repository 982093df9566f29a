; Assembly, the object and its disassembly give one model: the same functions, as many instructions,
; and the same findings. Short branches force long ones, and the faults are in inline assembly.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: set -e && for target in gfx803 gfx90a gfx942 gfx1030 gfx1100 gfx1200 "gfx1100 -mattr=+wavefrontsize64"; do \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$target -amdgpu-s-branch-bits=6 -asm-verbose=0 %s -o k.s; \
; RUN:   llc -mtriple=amdgcn-amd-amdhsa -mcpu=$target -amdgpu-s-branch-bits=6 -filetype=obj %s -o k.o; \
; RUN:   llvm-objdump -dr k.o > k.txt; \
; RUN:   grep -q getpc k.s; \
; RUN:   for form in s o txt; do \
; RUN:     %exits 1 amdgpu-lint --mcpu ${target/ */} k.$form 2>&1 | grep -E '^(error|warning|Checked)' \
; RUN:       | sed 's/ with .. rules//' | sort > $form.out; \
; RUN:   done; \
; RUN:   diff s.out o.out; diff s.out txt.out; FileCheck %s < s.out; \
; RUN: done
; CHECK-DAG: error[missing-wait]
; CHECK-DAG: 4 functions

declare void @external()
declare i32 @llvm.amdgcn.workitem.id.x()

define internal void @callee(ptr addrspace(1) %p) noinline {
  store volatile i32 1, ptr addrspace(1) %p
  ret void
}

define void @tail(ptr addrspace(1) %p) {
  tail call void @callee(ptr addrspace(1) %p)
  ret void
}

define void @tail_external() {
  tail call void @external()
  ret void
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %p, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  call void @callee(ptr addrspace(1) %p)
  call void @callee(ptr addrspace(1) %p)
  call void @callee(ptr addrspace(1) %p)
  %early = call i32 asm sideeffect "s_mov_b32 m0, -1\0Ads_read_b32 $0, $1", "=v,v"(i32 %i)
  %next = add i32 %i, %early
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
