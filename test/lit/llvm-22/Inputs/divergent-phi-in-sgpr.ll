define amdgpu_ps void @scalar_phi(i32 %x, ptr addrspace(1) %out) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %join
then:
  br label %join
join:
  %which = phi i32 [ 0, %entry ], [ 1, %then ]
  store i32 %which, ptr addrspace(1) %out
  ret void
}
