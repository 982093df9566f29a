; Every lane takes its neighbour's value, and the first 20 lanes then store what they took.
; LLVM 22.1.8 sinks the shuffle into the branch, where a neighbour may be switched off.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @rotate(ptr addrspace(1) %out) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %next = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %lane, i32 2054353)
  %wanted = icmp ult i32 %lane, 20
  br i1 %wanted, label %store, label %done

store:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %next, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.mov.dpp8.i32(i32, i32)

attributes #0 = { "target-cpu"="gfx1030" }
