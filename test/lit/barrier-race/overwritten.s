; RUN: %findings %s --mcpu gfx942 --select barrier-race | FileCheck %s
; RUN: amdgpu-lint %s --mcpu gfx942 --select barrier-race | FileCheck %s --check-prefix=ADVICE

; Each wave reads the dwords of its neighbour, and then writes its own.
.macro read_across
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 256, v1
  ds_read_b32 v3, v2
.endm

; CHECK: by_store: warning: a read of LDS is outstanding at a barrier behind which another wave overwrites it
; ADVICE: wave 0 overwrites byte 0x0, which wave 1 reads
; ADVICE: `s_waitcnt lgkmcnt(0)` before the barrier would do
by_store:
  read_across
  s_barrier
  s_waitcnt lgkmcnt(0)
  ds_write_b32 v1, v0
  s_endpgm

; CHECK-NEXT: by_load: warning: a read of LDS is outstanding
by_load:
  read_across
  v_readfirstlane_b32 s8, v1
  s_mov_b32 m0, s8
  s_barrier
  buffer_load_dword v1, s[4:7], 0 offen lds
  s_endpgm

arrived:
  read_across
  s_waitcnt lgkmcnt(0)
  s_barrier
  ds_write_b32 v1, v0
  s_endpgm

other_buffer:
  read_across
  s_barrier
  ds_write_b32 v1, v0 offset:4096
  s_endpgm

; A wave's own accesses keep their order.
own_dwords:
  read_across
  s_barrier
  ds_write_b32 v2, v0
  s_endpgm

; The read is long done.
far_behind:
  read_across
  s_barrier
  .rept 8
  v_mfma_f32_16x16x4_f32 a[0:3], v0, v0, a[0:3]
  .endr
  ds_write_b32 v1, v0
  s_endpgm

; CHECK-NEXT: total: 2 found
