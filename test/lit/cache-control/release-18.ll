; LLVM 18 invalidates the caches of gfx10 in the wrong order, and has no scopes for gfx12.
; REQUIRES: llc-18
; RUN: %findings %s --select cache-control --llc llc-18 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 | FileCheck %s --check-prefix=GFX10
; RUN: %findings %s --select cache-control --llc llc-18 -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 | FileCheck %s --check-prefix=GFX12

; GFX10: exchange: error: the inner cache is invalidated before the outer one [si-memory-legalizer]
; GFX10-NEXT: total: 1 found
; GFX12-DAG: exchange: error: an atomic access at system scope lacks `scope:SCOPE_SYS` [si-memory-legalizer]
; GFX12-DAG: exchange: error: a release at system scope lacks `global_wb scope:SCOPE_SYS` [si-memory-legalizer]
; GFX12: total: 2 found
define i32 @exchange(ptr addrspace(1) %word) {
  %old = atomicrmw xchg ptr addrspace(1) %word, i32 1 acq_rel
  ret i32 %old
}
