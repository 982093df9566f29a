; Every access to GDS takes its base and size from M0, which GlobalISel sets only where LDS needs it.
define amdgpu_ps float @ticket(ptr addrspace(2) %counter) {
  %old = atomicrmw add ptr addrspace(2) %counter, i32 1 monotonic
  %bits = bitcast i32 %old to float
  ret float %bits
}
