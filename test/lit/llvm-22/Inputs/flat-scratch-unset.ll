; The prologue adds the wave's scratch offset, which a kernel without a stack does not ask for.
define amdgpu_kernel void @where(ptr addrspace(1) %out) {
  %base = call i32 @llvm.read_register.i32(metadata !0)
  store i32 %base, ptr addrspace(1) %out
  ret void
}
!0 = !{!"flat_scratch_hi"}
