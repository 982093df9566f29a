; RUN: %findings %s --select cache-control -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 | FileCheck %s --check-prefix=NONE
; RUN: %findings %s --select cache-control/invalidate -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 \
; RUN:   -amdgcn-skip-cache-invalidations | FileCheck %s --check-prefixes=CHECK,WGP
; RUN: %findings %s --select cache-control/invalidate -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode \
; RUN:   -amdgcn-skip-cache-invalidations | FileCheck %s --check-prefixes=CHECK,CU
; NONE: total: 0 found

; CHECK: agent: error: an acquire at agent scope lacks `buffer_gl1_inv` [si-memory-legalizer]
define i32 @agent(ptr addrspace(1) %data) {
  fence syncscope("agent") acquire
  %v = load i32, ptr addrspace(1) %data
  ret i32 %v
}

; In CU mode the work-group shares its cache.
; WGP-NEXT: workgroup: error: an acquire at work-group scope lacks `buffer_gl0_inv` [si-memory-legalizer]
define i32 @workgroup(ptr addrspace(1) %data) {
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %data
  ret i32 %v
}

; LDS has no cache.
define i32 @only_lds(ptr addrspace(3) %data) {
  fence syncscope("agent") acquire, !mmra !0
  %v = load i32, ptr addrspace(3) %data
  ret i32 %v
}

; WGP-NEXT: total: 2 found
; CU-NEXT: total: 1 found
!0 = !{!"amdgpu-synchronize-as", !"local"}
