; The callee writes half a register, and its caller keeps a value in the other half.
; DEFINE: %{target} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; RUN: %findings %s -- %{target} | FileCheck %s
; RUN: %findings --llc llc %s -- %{target} | FileCheck %s
; RUN: llc %{target} %s -o %t.s && %findings %t.s | FileCheck %s
; CHECK: total: 0 found

; RUN: llc %{target} %s -stop-after=finalize-isel -o %t.before.mir
; RUN: llc %{target} %s -stop-after=stack-frame-layout -o %t.final.mir
; RUN: sed 's/^    S_SETPC/    $vgpr7_hi16 = V_MOV_B16_t16_e64 0, 9, 0, implicit $exec\n&/' %t.final.mir > %t.after.mir
; RUN: %findings compare %t.before.mir %t.after.mir --select changed-value | FileCheck %s --check-prefix=FOUND
; FOUND: caller: error:

define <4 x i16> @callee(<4 x i16> %a, i16 %b, <4 x i8> %c) noinline norecurse {
  %byte = extractelement <4 x i8> %c, i32 3
  %wide = sext i8 %byte to i64
  %sign = lshr i64 %wide, 32
  %mixed = xor i64 %wide, %sign
  %short = trunc i64 %mixed to i16
  %times4 = shl i16 %b, 2
  %other = xor i16 %b, %times4
  %one = insertelement <4 x i16> poison, i16 %b, i32 0
  %all = shufflevector <4 x i16> %one, <4 x i16> zeroinitializer, <4 x i32> <i32 0, i32 0, i32 4, i32 0>
  %less = sub <4 x i16> %all, %a
  %second = extractelement <4 x i16> %less, i32 1
  %gap = sub i16 %second, %short
  %r0 = insertelement <4 x i16> %less, i16 0, i32 0
  %r1 = insertelement <4 x i16> %r0, i16 %gap, i32 1
  %r2 = insertelement <4 x i16> %r1, i16 %other, i32 2
  ret <4 x i16> %r2
}

define void @caller(i32 %unused, <4 x i8> %c) norecurse {
  br label %again

again:
  %r = call <4 x i16> @callee(<4 x i16> zeroinitializer, i16 0, <4 x i8> %c)
  br label %again
}
