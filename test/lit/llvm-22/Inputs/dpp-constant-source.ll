; CHECK: extend: error: the second source of a DPP instruction is not a VGPR
define i32 @extend(i32 %x) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %x, i32 360, i32 15, i32 15, i1 true)
  %low = trunc i32 %moved to i16
  %r = sext i16 %low to i32
  ret i32 %r
}
