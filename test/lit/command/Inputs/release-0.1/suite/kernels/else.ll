; The waterfall loop of the load splits %flow ahead of its SI_ELSE: a fault of else-block-split.
target triple = "amdgcn-amd-amdpal"
define amdgpu_ps float @fetch(i32 %sel, <4 x i32> %desc, ptr addrspace(1) %p)  {
entry:
  %low = icmp ult i32 %sel, 16
  br i1 %low, label %first, label %flow
first:
  store volatile i32 1, ptr addrspace(1) %p
  br label %flow
flow:
  %other = phi i1 [ false, %first ], [ true, %entry ]
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %desc, i32 %sel, i32 0, i32 0)
  store volatile float %v, ptr addrspace(3) null
  br i1 %other, label %second, label %join
second:
  store volatile i32 2, ptr addrspace(1) %p
  br label %join
join:
  ret float %v
}
declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32)
