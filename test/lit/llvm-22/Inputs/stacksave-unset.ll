; A kernel without calls does not set s32 up, although `llvm.stacksave` reads it.
define amdgpu_kernel void @top_of_stack() {
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  store volatile i32 7, ptr addrspace(5) %top
  ret void
}
