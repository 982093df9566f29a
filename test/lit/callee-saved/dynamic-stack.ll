; LLVM 19 and older take only the fixed frame off the stack again.
; RUN: %if llc-19 %{ %findings %s --mcpu gfx900 --llc llc-19 | FileCheck %s %}
; RUN: amdgpu-lint %s --mcpu gfx900

; CHECK: scratch_pad: error: the stack pointer s32 is not put back [prologepilog]

define void @scratch_pad(i1 %c) {
entry:
  br i1 %c, label %grow, label %done
grow:
  %p = alloca [16 x i32], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %p
  br label %done
done:
  ret void
}
