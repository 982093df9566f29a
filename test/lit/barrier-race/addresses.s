; RUN: %findings %s --mcpu gfx942 --select barrier-race | FileCheck %s

.macro own_dword
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 256, v1
.endm
; Each wave loads 256 bytes, to its own part of a buffer.
.macro load_into_lds buffer
  v_readfirstlane_b32 s8, v1
  s_add_u32 m0, s8, \buffer
  buffer_load_dword v1, s[4:7], 0 offen lds
.endm

; CHECK: no_wait: warning: a write to LDS is outstanding at a barrier behind which another wave reads it
no_wait:
  own_dword
  ds_write_b32 v1, v0
  s_barrier
  ds_read_b32 v3, v2
  s_endpgm

; CHECK-NEXT: second_of_pair: warning: a write to LDS is outstanding
second_of_pair:
  own_dword
  ds_write2st64_b32 v1, v0, v0 offset1:8
  s_barrier
  ds_read_b32 v3, v2 offset:2048
  s_endpgm

; CHECK-NEXT: wait_behind: warning: a load into LDS is outstanding
wait_behind:
  own_dword
  load_into_lds 0
  s_barrier
  s_waitcnt vmcnt(0)
  ds_read_b32 v3, v2
  s_endpgm

; CHECK-NEXT: count_too_high: warning: a load into LDS is outstanding
count_too_high:
  own_dword
  load_into_lds 0
  load_into_lds 1024
  s_waitcnt vmcnt(2)
  s_barrier
  ds_read_b32 v3, v2
  s_endpgm

; CHECK-NEXT: loaded_address: warning: a write to LDS is outstanding
loaded_address:
  own_dword
  global_load_dword v4, v1, s[4:5]
  s_waitcnt vmcnt(0)
  ds_write_b32 v4, v0
  s_barrier
  ds_read_b32 v3, v2
  s_endpgm

; The load that is still in flight fills the other buffer.
prefetch:
  own_dword
  load_into_lds 0
  load_into_lds 1024
  s_waitcnt vmcnt(1)
  s_barrier
  ds_read_b32 v3, v2
  s_endpgm

; Each wave reads what it wrote itself.
own_bytes:
  own_dword
  ds_write_b32 v1, v0
  s_barrier
  ds_read_b32 v3, v1
  s_endpgm

; The two buffers lie at offsets from one argument.
from_argument:
  v_lshl_add_u32 v1, v0, 2, s2
  ds_write_b32 v1, v0 offset:2048
  s_barrier
  ds_read_b32 v3, v1 offset:256
  s_endpgm

.macro swap_buffers count
  own_dword
.Lnext\@:
  s_waitcnt lgkmcnt(\count)
  v_xor_b32 v1, 1024, v1
  ds_write_b32 v1, v0
  s_barrier
  ds_read_b32 v3, v2
  v_xor_b32 v2, 1024, v2
  s_sub_u32 s2, s2, 1
  s_cmp_lg_u32 s2, 0
  s_cbranch_scc1 .Lnext\@
  s_endpgm
.endm

; Each trip writes the buffer that the next one reads, after a wait.
double_buffer:
  swap_buffers 1

; CHECK-NEXT: second_trip: warning: a write to LDS is outstanding
second_trip:
  swap_buffers 2

; CHECK-NEXT: total: 6 found
