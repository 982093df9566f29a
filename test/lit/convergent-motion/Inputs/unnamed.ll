; The move is sunk into block 6.
define amdgpu_cs void @wide(i32 %0, double %1, ptr addrspace(1) %2) {
  %4 = tail call noundef double @llvm.amdgcn.mov.dpp8.f64(double %1, i32 342391) ; from lane + 1
  %5 = icmp ugt i32 %0, 20
  br i1 %5, label %6, label %7

6:
  store double %4, ptr addrspace(1) %2
  br label %7

7:
  ret void
}

; The second ballot is merged with the first, and counts the lanes that were killed.
define amdgpu_ps void @vote(i32 %0, i32 %1, ptr addrspace(1) %2) {
  %4 = icmp eq i32 %0, 5
  %5 = call i32 @llvm.amdgcn.ballot.i32(i1 %4)
  store volatile i32 %5, ptr addrspace(1) %2
  %6 = icmp ugt i32 %1, 20
  call void @llvm.amdgcn.kill(i1 %6)
  %7 = call i32 @llvm.amdgcn.ballot.i32(i1 %4)
  store volatile i32 %7, ptr addrspace(1) %2
  ret void
}
