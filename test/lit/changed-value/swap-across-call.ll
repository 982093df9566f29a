; RUN: %findings --select changed-value %s -- -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 | FileCheck %s
; CHECK: error: a pass changed {{.*}} [si-shrink-instructions]
; CHECK-NEXT: total: 1 found
; Correct: each round sets (a, b) to (b, step(a)).
; Bad: the moves around the call become a v_swap_b32, so the call's result is dropped and b gets the old a.
declare hidden i32 @step(i32)
declare hidden void @tick()
define i32 @recur(i32 %a0, i32 %b0) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %a0, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b0, %entry ], [ %c, %loop ]
  call void @tick()
  %c = call i32 @step(i32 %a)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  call void @tick()
  ret i32 %c
}
