; The user that shows where a value went may itself be rewritten by another pass.
; RUN: %exits 1 amdgpu-lint --select convergent-motion %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 \
; RUN:   | grep -v '|' | FileCheck %s --implicit-check-not='(function '

; Two stores become one, after the DPP move has been merged.
; CHECK: (function merged_stores,
define amdgpu_cs void @merged_stores(i32 %id, i32 %x, ptr addrspace(3) %p) {
entry:
  %all = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 342391)
  store volatile i32 %all, ptr addrspace(3) %p
  %some = icmp ugt i32 %id, 20
  br i1 %some, label %inner, label %done
inner:
  %part = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 342391)
  %far = getelementptr i32, ptr addrspace(3) %p, i32 9
  store i32 %part, ptr addrspace(3) %far
  store i32 %id, ptr addrspace(3) %p
  br label %done
done:
  ret void
}

; Silent: the second move feeds only dead code, and goes with it.
define amdgpu_cs void @dead_chain(i32 %id, i32 %x, ptr addrspace(3) %p) {
entry:
  %all = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 342391)
  %some = icmp ugt i32 %id, 20
  store volatile i32 %all, ptr addrspace(3) %p
  br i1 %some, label %inner, label %done
inner:
  %part = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 342391)
  %nothing = and i32 %part, 0
  %sum = add i32 %nothing, %all
  store i32 %sum, ptr addrspace(3) %p
  br label %done
done:
  ret void
}
