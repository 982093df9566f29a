; Silent in every form: LLVM sends the message after a generic store that cannot reach scratch.
; DEFINE: %{llc} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; DEFINE: %{silent} = FileCheck %s --check-prefix=SILENT
; RUN: llc %{llc} %s -o %t.s && llc %{llc} %s -filetype=obj -o %t.o
; RUN: FileCheck %s < %t.s
; RUN: amdgpu-lint %s --select early-vgpr-dealloc -- %{llc} | %{silent}
; RUN: amdgpu-lint %s --select early-vgpr-dealloc --llc llc -- %{llc} | %{silent}
; RUN: amdgpu-lint %t.s %t.o --select early-vgpr-dealloc | %{silent}
; SILENT: no findings

; CHECK: flat_store_b32
; CHECK: MSG_DEALLOC_VGPRS
define amdgpu_kernel void @by_metadata(ptr %p) {
  call void asm sideeffect "", "~{v200}"()
  store i32 1, ptr %p, !noalias.addrspace !{i32 5, i32 6}
  ret void
}

; CHECK: flat_store_b32
; CHECK: MSG_DEALLOC_VGPRS
define amdgpu_kernel void @by_attribute(ptr %p) "amdgpu-no-flat-scratch-init" {
  call void asm sideeffect "", "~{v200}"()
  store i32 1, ptr %p
  ret void
}
