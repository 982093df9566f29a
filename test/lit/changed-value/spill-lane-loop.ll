; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O0 | FileCheck %s
; CHECK: error: a pass changed {{.*}} [si-lower-sgpr-spills]
; CHECK-NEXT: total: 1 found
; Correct: %keep is the %kept of the round before (it is only used once a round has set it).
; Bad: the lane VGPR is declared undefined in the loop header, so it is not reloaded: the latch writes lane 0 of v1 and the header reads lane 0 of v0.
define amdgpu_cs void @spill_lane_loop(i32 inreg %table) {
entry:
  br label %head
head:
  %keep = phi i32 [ undef, %entry ], [ %kept, %latch ]
  %n = call i32 asm sideeffect "s_mov_b32 $0, m0", "=s"()
  %first = icmp eq i32 %n, 0
  %kept = select i1 %first, i32 99, i32 %keep
  call void asm sideeffect "s_cmp_eq_u32 $0, 0", "s"(i32 %kept)
  %wide = call <32 x i32> asm sideeffect "", "=s"()
  %wide2 = call <32 x i32> asm sideeffect "", "=s"()
  br label %latch
latch:
  call void asm sideeffect "", "s"(<32 x i32> %wide)
  call void asm sideeffect "", "s"(<32 x i32> %wide2)
  %m = call i32 asm sideeffect "s_mov_b32 $0, m0", "=s"()
  %again = icmp ne i32 %m, 9
  br i1 %again, label %head, label %done
done:
  ret void
}
