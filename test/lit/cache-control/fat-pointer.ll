; LLVM 22 lowers these atomics to intrinsics that have no scope, so they stay in the first cache.
; RUN: %findings %s --select cache-control -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 | FileCheck %s

; CHECK: add: error: an atomic access at agent scope is compiled without `scope:SCOPE_DEV` [amdgpu-lower-buffer-fat-pointers]
define amdgpu_cs void @add(ptr addrspace(7) inreg %counter) {
  %old = atomicrmw add ptr addrspace(7) %counter, i32 1 syncscope("agent") monotonic
  ret void
}

; CHECK-NEXT: poll: error: an atomic access at agent scope is compiled without `scope:SCOPE_DEV`
define amdgpu_cs void @poll(ptr addrspace(7) inreg %flag, ptr addrspace(1) %out) {
  %v = load atomic i32, ptr addrspace(7) %flag syncscope("agent") monotonic, align 4
  store atomic i32 %v, ptr addrspace(1) %out syncscope("agent") monotonic, align 4
  ret void
}

; The intrinsic has a bit for this.
define amdgpu_cs void @volatile(ptr addrspace(7) inreg %register) {
  store volatile i32 1, ptr addrspace(7) %register
  ret void
}

; The atomic is never run.
define amdgpu_cs void @dead(ptr addrspace(1) %out) {
entry:
  store i32 0, ptr addrspace(1) %out
  br i1 false, label %never, label %end
never:
  store atomic i32 1, ptr addrspace(1) %out seq_cst, align 4
  br label %end
end:
  ret void
}

; The address turns out to be in LDS.
define amdgpu_cs void @inferred(ptr addrspace(3) %shared, ptr addrspace(1) %out) {
  %generic = addrspacecast ptr addrspace(3) %shared to ptr
  store atomic i32 1, ptr %generic seq_cst, align 4
  store i32 0, ptr addrspace(1) %out
  ret void
}

; CHECK-NEXT: total: 2 found
