; On gfx8 and before, M0 holds the limit of LDS, and llc does not set it again after the call.
declare void @log()
define void @record(ptr addrspace(3) %slot, ptr addrspace(3) %other) {
entry:
  store volatile i32 5, ptr addrspace(3) %slot
  call void @log()
  %next = getelementptr i32, ptr addrspace(3) %other, i32 1
  store volatile i32 6, ptr addrspace(3) %next
  ret void
}
