; A branch can go because it is always taken, or because its arm was speculated.
; RUN: opt -S -passes=early-cse,simplifycfg %s -o %t.ll
; RUN: %exits 1 amdgpu-lint compare --mcpu gfx900 %s %t.ll \
; RUN:   | grep -v '|' | FileCheck %s --implicit-check-not='(function '

; Silent: every lane in %outer also takes the second branch.
define amdgpu_cs void @tested_twice(i32 %x, ptr addrspace(1) %p) {
entry:
  %some = icmp ugt i32 %x, 20
  br i1 %some, label %outer, label %done
outer:
  store volatile i32 0, ptr addrspace(1) %p
  br i1 %some, label %inner, label %done
inner:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  store volatile i32 %first, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; CHECK: call is hoisted to a place where other lanes are active
; CHECK-NEXT: (function speculated,
define amdgpu_cs void @speculated(i32 %x, ptr addrspace(1) %p) {
entry:
  %some = icmp ugt i32 %x, 20
  br i1 %some, label %inner, label %done
inner:
  %first = call i32 @first_lane(i32 %x)
  br label %done
done:
  %result = phi i32 [ %first, %inner ], [ 0, %entry ]
  store volatile i32 %result, ptr addrspace(1) %p
  ret void
}

define i32 @first_lane(i32 %x) convergent speculatable nounwind willreturn memory(none) {
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  ret i32 %first
}

; Silent: the first swizzle is dead. Its user is left with the second, which it always had.
define amdgpu_cs void @dead_twin(i32 %x, ptr addrspace(1) %p) {
entry:
  br i1 false, label %dead, label %live
dead:
  %never = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 1055)
  br label %done
live:
  %some = icmp ugt i32 %x, 20
  br i1 %some, label %inner, label %join
inner:
  %part = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 1055)
  br label %join
join:
  %either = phi i32 [ %part, %inner ], [ %x, %live ]
  store volatile i32 0, ptr addrspace(1) %p
  br label %done
done:
  %result = phi i32 [ %never, %dead ], [ %either, %join ]
  store volatile i32 %result, ptr addrspace(1) %p
  ret void
}
