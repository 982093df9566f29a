; LLVM 22 drops a fence's wait if nothing is outstanding on the first trip of a loop.
; DEFINE: %{llc} = -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
; DEFINE: %{check} = FileCheck %s --implicit-check-not='error[' --implicit-check-not='warning['
; RUN: %exits 1 amdgpu-lint %s --select missing-wait -- %{llc} | %{check}
; RUN: %exits 1 amdgpu-lint %s --select missing-wait --llc llc -- %{llc} | %{check}

; The same is seen from the soft waits that the fences have become.
; RUN: llc %{llc} %s -stop-after=si-memory-legalizer -o %t.soft.mir
; RUN: %exits 1 amdgpu-lint %t.soft.mir --select missing-wait \
; RUN:   -- %{llc} -start-before=si-insert-waitcnts | %{check}

; In one compute unit, global memory needs no wait within a work-group.
; RUN: amdgpu-lint %s --select missing-wait --function global_in_loop -- %{llc} -mattr=+cumode

; With every wait taken out, each fence that orders something is reported.
; RUN: llc %{llc} %s -stop-before=si-memory-legalizer -o %t.before.mir
; RUN: llc %{llc} %s -stop-after=branch-relaxation -o - | grep -v S_WAITCNT > %t.after.mir
; RUN: %exits 1 amdgpu-lint compare %t.before.mir %t.after.mir --finished --select missing-wait \
; RUN:   --function 'kept_*' --function 'idle_*' | %{check} --check-prefix=STRIPPED

; CHECK: error[missing-wait]: a release does not wait for an earlier access
; CHECK-NEXT: lds_in_loop
; CHECK: this stood between them
; CHECK: `s_waitcnt lgkmcnt(0)` would do
; CHECK: blame: si-insert-waitcnts (observed
define amdgpu_cs void @lds_in_loop(i32 inreg %n, ptr addrspace(3) %cell) {
entry:
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 %i, ptr addrspace(3) %cell
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %round, label %done
done:
  ret void
}

; CHECK: error[missing-wait]: a release does not wait for an earlier access
; CHECK-NEXT: global_in_loop
; CHECK: `s_waitcnt_vscnt null, 0x0` would do
define amdgpu_cs void @global_in_loop(i32 inreg %n, ptr addrspace(1) %cell) {
entry:
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 %i, ptr addrspace(1) %cell
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %round, label %done
done:
  ret void
}

; STRIPPED: error[missing-wait]: a release does not wait for an earlier access
; STRIPPED-NEXT: kept_alone_in_its_block
define amdgpu_cs void @kept_alone_in_its_block(i32 inreg %c, ptr addrspace(3) %cell) {
  store i32 1, ptr addrspace(3) %cell
  %skip = icmp eq i32 %c, 0
  br i1 %skip, label %done, label %order
order:
  fence syncscope("workgroup") release
  br label %done
done:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; STRIPPED: error[missing-wait]: an acquire does not wait for its atomic
; STRIPPED-NEXT: kept_acquire
define amdgpu_cs void @kept_acquire(ptr addrspace(1) %flag) {
  %old = atomicrmw xchg ptr addrspace(1) %flag, i32 1 syncscope("agent") monotonic
  fence syncscope("agent") acquire
  ret void
}

; STRIPPED: error[missing-wait]: a release does not wait for an earlier access
; STRIPPED-NEXT: kept_local_only
; STRIPPED: `s_waitcnt lgkmcnt(0)` would do
define amdgpu_cs void @kept_local_only(ptr addrspace(3) %cell, ptr addrspace(1) %other) {
  store i32 1, ptr addrspace(3) %cell
  store i32 1, ptr addrspace(1) %other
  fence syncscope("workgroup") release, !mmra !0
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Silent even without waits: the first fence finds nothing outstanding, the second stays within the
; wave, and the third is limited to global memory.
define amdgpu_cs void @idle_fences(ptr addrspace(3) %cell) {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 1, ptr addrspace(3) %cell
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") release, !mmra !1
  call void @llvm.amdgcn.s.barrier()
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
!1 = !{!2, !3}
!2 = !{!"amdgpu-synchronize-as", !"global"}
!3 = !{!"other", !"local"}
