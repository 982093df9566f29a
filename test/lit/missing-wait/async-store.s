; RUN: %findings %s --mcpu gfx1250:xnack- --select missing-wait \
; RUN:   | FileCheck %s --implicit-check-not=ok_
; RUN: cp %s %t.s
; RUN: amdgpu-lint %t.s --mcpu gfx1250:xnack- --select missing-wait --fix
; RUN: grep '^ *s_wait_asynccnt 0x1' %t.s

.macro kernel name
\name:
  global_store_async_from_lds_b32 v[2:3], v1, off offset:8
.endm

; CHECK: written: error: LDS is overwritten before a store from it has finished
kernel written
  global_store_async_from_lds_b32 v2, v4, s[0:1]
  ds_store_b32 v1, v5 offset:8
  s_endpgm

; CHECK: refilled: error: LDS is overwritten before a store from it has finished
kernel refilled
  global_load_async_to_lds_b32 v1, v2, s[0:1] offset:8
  s_endpgm

kernel ok_waited
  global_store_async_from_lds_b32 v2, v4, s[0:1]
  s_wait_asynccnt 1
  ds_store_b32 v1, v5 offset:8
  s_endpgm

kernel ok_read
  ds_load_b32 v5, v1 offset:8
  s_endpgm

kernel ok_other_offset
  ds_store_b32 v1, v5 offset:1024
  s_endpgm

kernel ok_other_address
  v_add_nc_u32 v1, 1024, v1
  ds_store_b32 v1, v5 offset:8
  s_endpgm

kernel ok_other_lanes
  s_not_b32 exec_lo, exec_lo
  ds_store_b32 v1, v5 offset:8
  s_endpgm
