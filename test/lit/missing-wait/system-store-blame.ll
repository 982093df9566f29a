; The waits before a store at system scope are for the memory legalizer to place, and LLVM 18 has none.
; REQUIRES: llc-18
; RUN: %findings %s --select missing-wait --llc llc-18 -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 \
; RUN:   | grep "at system scope does not wait.*si-memory-legalizer"
define amdgpu_ps void @post(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %v) {
  store i32 %v, ptr addrspace(1) %data
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}
