; Settings that are not read give a notice in every form, and fail nothing.
; RUN: for os in amdpal mesa3d; do \
; RUN:   llc -mtriple=amdgcn-amd-$os -mcpu=gfx900 %s -o %t.s && \
; RUN:   llc -mtriple=amdgcn-amd-$os -mcpu=gfx900 %s -filetype=obj -o %t.o && \
; RUN:   amdgpu-lint %t.s --mcpu gfx900 > %t.out && FileCheck %s < %t.out && \
; RUN:   amdgpu-lint %t.o | FileCheck %s && \
; RUN:   amdgpu-lint %s -- -mtriple=amdgcn-amd-$os -mcpu=gfx900 | FileCheck %s || exit; done
; RUN: %if llc-14 %{ amdgpu-lint %s --llc llc-14 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 \
; RUN:   --amdhsa-code-object-version=2 | FileCheck %s %}
; CHECK: notice[unchecked-settings]: {{.*}}not checked by descriptor-resources

; RUN: amdgpu-lint %t.o --ignore descriptor-resources | FileCheck %s --check-prefix=QUIET
; RUN: amdgpu-lint %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s --check-prefix=QUIET
; QUIET-NOT: notice

; RUN: rm -rf %t.many && mkdir %t.many && for n in $(seq 21); do cp %t.o %t.many/$n.o; done
; RUN: %build/bin/amdgpu-lint %t.many | FileCheck %s --check-prefix=MANY
; RUN: amdgpu-lint %t.many --all | grep -c notice | grep -x 21
; MANY-COUNT-3: notice[unchecked-settings]: {{.*}}.o: not checked
; MANY-NEXT: notice[unchecked-settings]: --all lists 18 more

define amdgpu_kernel void @nothing() {
  ret void
}
