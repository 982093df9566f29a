; A whole pipeline peels, unrolls and deletes these loops, and moves nothing.
; RUN: opt -O2 -mcpu=gfx900 -S %s -o %t.after.ll
; RUN: amdgpu-lint compare --mcpu gfx900 %s %t.after.ll
; RUN: opt -passes=strip -S %s -o %t.unnamed.ll
; RUN: opt -O2 -mcpu=gfx900 -S %t.unnamed.ll -o %t.after.ll
; RUN: amdgpu-lint compare --mcpu gfx900 %t.unnamed.ll %t.after.ll

target triple = "amdgcn-amd-amdhsa"

define i32 @first_trip(i32 %x, i32 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %kept = phi i32 [ 0, %entry ], [ %now, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %first = icmp eq i32 %i, 0
  br i1 %first, label %pick, label %latch
pick:
  %picked = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  br label %latch
latch:
  %now = phi i32 [ %picked, %pick ], [ %kept, %body ]
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %kept
}

define i32 @varying(i32 %x, i32 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %kept = phi i32 [ 0, %entry ], [ %now, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %sum = add i32 %x, %i
  %picked = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %sum)
  %first = icmp eq i32 %i, 0
  %now = select i1 %first, i32 %picked, i32 %kept
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %kept
}
