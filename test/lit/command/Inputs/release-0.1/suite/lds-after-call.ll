; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji -O2 < %s
; RUN: llc -mcpu=gfx700 -mtriple=amdgcn-amd-amdhsa -mattr=+xnack -verify-machineinstrs < %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -no-such-flag < %s
declare void @log()
define void @recorded(ptr addrspace(3) %slot) {
  store volatile i32 5, ptr addrspace(3) %slot
  call void @log()
  store volatile i32 6, ptr addrspace(3) %slot
  ret void
}
define void @commented(ptr addrspace(3) %slot) {
; amdgpu-lint: ignore(scalar-clobber)
entry:
  store volatile i32 7, ptr addrspace(3) %slot
  call void @log()
  store volatile i32 8, ptr addrspace(3) %slot
  ret void
}
