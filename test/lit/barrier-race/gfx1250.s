; RUN: %findings %s --mcpu gfx1250 --select barrier-race | FileCheck %s

.macro barrier_and_read
  s_barrier_signal -1
  s_barrier_wait -1
  ds_load_b32 v3, v2
  s_endpgm
.endm
.macro two_buffers count
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 128, v1
  global_load_async_to_lds_b32 v1, v1, s[4:5]
  global_load_async_to_lds_b32 v1, v1, s[4:5] offset:4096
  s_wait_asynccnt \count
  barrier_and_read
.endm

; CHECK: async: warning: a load into LDS is outstanding
async:
  two_buffers 2

; Only the other buffer is still on its way.
async_prefetch:
  two_buffers 1

.macro tensor count
  v_lshlrev_b32 v2, 2, v0
  s_mov_b32 s5, 0
  tensor_load_to_lds s[4:7], s[8:15]
  s_wait_tensorcnt \count
  barrier_and_read
.endm

; CHECK-NEXT: tensor_outstanding: warning: a load into LDS is outstanding
tensor_outstanding:
  tensor 1

tensor_arrived:
  tensor 0

; A store from LDS only reads it.
async_store:
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 128, v1
  ds_store_b32 v1, v0 offset:4096
  global_store_async_from_lds_b32 v1, v1, s[4:5]
  barrier_and_read

; CHECK-NEXT: total: 2 found
