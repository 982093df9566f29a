; RUN: %findings %s --mcpu gfx900 --select operand-constraint | FileCheck %s
; RUN: %findings %s --mcpu gfx900 --select operand-constraint --llc llc | FileCheck %s
; RUN: %exits 1 amdgpu-lint %s --mcpu gfx900 | FileCheck %s --check-prefix=ORIGIN
; CHECK: shared: error: inline assembly reads its operand 1 after it has written operand 0, and both are in v0
; CHECK-NEXT: total: 1 found
; ORIGIN: = origin: {{.*}}inline assembly

define i32 @shared(i32 %x) {
  %r = call i32 asm "v_bfe_u32 $0, $1, 16, 1 ; the last bit\0A\09v_add_u32 $0, $0, $1", "=v,v"(i32 %x)
  ret i32 %r
}

define i32 @marked(i32 %x) {
  %r = call i32 asm "v_bfe_u32 $0, $1, 16, 1\0Av_add_u32 $0, $0, $1", "=&v,v"(i32 %x)
  ret i32 %r
}

; The constraint asks for one register, so both names mean it.
define i32 @tied(i32 %x) {
  %r = call i32 asm "v_bfe_u32 $0, $1, 16, 1\0Av_add_u32 $0, $0, $1", "=v,0"(i32 %x)
  ret i32 %r
}

; The input is not needed again.
define i32 @read_first(i32 %x) {
  %r = call i32 asm "v_bfe_u32 $0, $1, 16, 1\0Av_add_u32 $0, $0, $0", "=v,v"(i32 %x)
  ret i32 %r
}
