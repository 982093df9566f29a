; RUN: llc -mtriple=amdgcn < %s
; RUN: llc -mtriple=amdgcn -no-such-flag < %s
define i32 @same(i32 %x) {
  ret i32 %x
}
