; LLVM 12 assumes that a call through a pointer needs few registers, even if it sees the callee.
; RUN: %if llc-12 %{ %findings %s --llc llc-12 -- -mcpu=gfx900 -amdgpu-fixed-function-abi | FileCheck %s %}
; RUN: amdgpu-lint %s --mcpu gfx900

; CHECK: choose: error: the kernel needs 101 VGPRs, but its descriptor asks for

define void @narrow() {
  ret void
}

define void @wide() {
  call void asm sideeffect "v_mov_b32 v100, 0", "~{v100}"()
  ret void
}

define amdgpu_kernel void @choose(i1 %which) {
  %callee = select i1 %which, void ()* @narrow, void ()* @wide
  call void %callee()
  ret void
}
