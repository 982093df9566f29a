; REQUIRES: llc-21
; RUN: %findings --select changed-value --llc llc-21 %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 | FileCheck %s
; A copy of the high half is traced back to the whole register.
; CHECK: spread: error: a pass changed {{.*}} [peephole-opt]
define <4 x half> @spread(ptr addrspace(1) %p) {
  %all = load <4 x half>, ptr addrspace(1) %p
  %r = shufflevector <4 x half> %all, <4 x half> poison, <4 x i32> <i32 1, i32 1, i32 0, i32 0>
  ret <4 x half> %r
}
