; A seed for the fuzzer: findings inside nested macros and repetitions.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.macro load to, offset=0
  global_load_dword v\to, v[0:1], off offset:\offset ; no wait follows
.endm
.macro sum registers:vararg
  .irp each, \registers
    load \each, 4
    .if \each > 2
      v_add_u32 v9, v9, v\each
    .else
      .exitm
    .endif
  .endr
.endm
f:
.rept 2
  sum 3, 4, 2 /* a comment
  of two lines */
.endr
.irpc digit, 56
  load \digit
  v_mov_b32 v0, v\digit
.endr
.purgem load
  s_endpgm
