; RUN: split-file %s %t
; DEFINE: %{find} = %findings --select missing-wait
; DEFINE: %{check} = FileCheck --implicit-check-not=ok_
; RUN: %{find} %t/replay.s --mcpu gfx1250 | %{check} %t/replay.s
; RUN: %{find} %t/replay.s --mcpu gfx1251 | %{check} %t/replay.s
; RUN: %{find} %t/replay.s --mcpu gfx12-5-generic | %{check} %t/replay.s
; RUN: amdgpu-lint --select missing-wait %t/replay.s --mcpu gfx1250:xnack-
; RUN: %{find} %t/transfers.s --mcpu gfx1250 | %{check} %t/transfers.s
; RUN: %{find} %t/first-mode.s | FileCheck %s --check-prefix=NONE
; RUN: %{find} %t/first-mode.s --strict | FileCheck %t/first-mode.s
; RUN: %{find} %t/caches.s --mcpu gfx1250 | FileCheck %s --check-prefix=NONE
; RUN: %{find} %t/caches.s --mcpu gfx1250 --select missing-wait/cache-order | %{check} %t/caches.s
; NONE: total: 0

; A binary, and objdump's listing of it, name the same high register.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1250 -filetype=obj %t/banks.s -o %t/banks.o
; RUN: llvm-objdump -d %t/banks.o > %t/banks.txt
; RUN: for form in s o txt; do \
; RUN:   %{find} %t/banks.$form --mcpu gfx1250 | %{check} %t/banks.s || exit; done

; RUN: amdgpu-lint --select missing-wait --fix %t/replay.s %t/transfers.s --mcpu gfx1250
; RUN: grep 's_wait_xcnt 0x1' %t/replay.s
; RUN: grep 's_wait_tensorcnt 0x0' %t/transfers.s

;--- replay.s
.macro kernel name
\name:
  s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
.endm

; CHECK: address: error: v0 is overwritten while an earlier access may still be replayed
kernel address
  global_load_b32 v2, v[0:1], off
  global_load_b32 v3, v[4:5], off
  v_mov_b32 v0, 0
  s_endpgm

; CHECK: data_by_lds: error: v2 is overwritten
kernel data_by_lds
  global_store_b32 v[0:1], v2, off
  s_wait_loadcnt 0
  ds_load_b32 v2, v3
  s_endpgm

; CHECK: mask: error: exec_lo is overwritten
kernel mask
  scratch_store_b32 off, v2, s0
  s_mov_b32 exec_lo, -1
  s_endpgm

; CHECK: scalar_in_any_order: error: s0 is overwritten
kernel scalar_in_any_order
  s_load_b32 s4, s[0:1], 0
  s_load_b32 s5, s[2:3], 0
  s_wait_xcnt 1
  s_mov_b32 s0, 0
  s_endpgm

; CHECK: atomic: warning: an access that must run once follows one that may still be replayed
kernel atomic
  global_load_b32 v2, v[0:1], off
  global_atomic_add_u32 v[4:5], v3, off
  s_endpgm

; CHECK: async: warning: v1 is overwritten
kernel async
  global_load_async_to_lds_b32 v1, v[2:3], off
  v_mov_b32 v1, 0
  s_endpgm

; CHECK: mode_unknown: warning: v0 is overwritten
mode_unknown:
  global_load_b32 v2, v[0:1], off
  v_mov_b32 v0, 0
  s_endpgm

kernel ok_in_order
  global_store_b32 v[0:1], v2, off
  global_load_b32 v3, v[4:5], off
  s_wait_xcnt 1
  v_mov_b32 v2, 0
  global_load_b32 v4, v[6:7], off
  s_endpgm

kernel ok_complete
  s_load_b32 s4, s[0:1], 0
  s_wait_kmcnt 0
  s_mov_b32 s0, 0
  global_store_b32 v[0:1], v2, off
  global_load_b32 v3, v[4:5], off
  global_load_b32 v6, v[8:9], off
  s_wait_loadcnt 1
  v_mov_b32 v4, 0
  v_mov_b32 v2, 0
  s_endpgm

kernel ok_drained
  global_store_b32 v[0:1], v2, off
  s_load_b32 s4, s[0:1], 0
  v_mov_b32 v2, 0
  s_set_vgpr_msb 0
  s_mov_b32 s0, 0
  global_store_b32 v[0:1], v2, off
  s_cbranch_scc0 .Lon
.Lon:
  v_mov_b32 v2, 0
  global_atomic_add_u32 v[4:5], v3, off
  global_atomic_add_u32 v[6:7], v3, off
  s_endpgm

;--- transfers.s
; CHECK: wrong_counter: error: LDS is accessed before a load into it has finished
wrong_counter:
  global_load_async_to_lds_b32 v1, v[2:3], off
  s_wait_loadcnt_dscnt 0
  ds_load_b32 v4, v1
  s_endpgm

; CHECK: store_may_pass: error: LDS is accessed
store_may_pass:
  global_load_async_to_lds_b32 v1, v[2:3], off
  global_store_async_from_lds_b32 v[6:7], v5, off
  s_wait_asynccnt 1
  ds_load_b32 v4, v1
  s_endpgm

; CHECK: tensor: error: LDS is accessed
tensor:
  tensor_load_to_lds s[0:3], s[4:11]
  s_wait_asynccnt 0
  ds_load_b32 v4, v1
  s_endpgm

; CHECK: async_is_not_a_load: error: v0 is read before its load returns
async_is_not_a_load:
  global_load_b32 v0, v[2:3], off
  global_load_async_to_lds_b32 v1, v[2:3], off
  s_wait_loadcnt 1
  v_mov_b32 v4, v0
  s_endpgm

; CHECK: arrival_is_not_on_dscnt: error: v0 is read before its load returns
arrival_is_not_on_dscnt:
  ds_load_b32 v0, v1
  ds_atomic_async_barrier_arrive_b64 v2
  s_wait_dscnt 1
  v_mov_b32 v4, v0
  s_endpgm

ok_two_buffers:
  tensor_load_to_lds s[0:3], s[4:11]
  tensor_store_from_lds s[12:15], s[16:23]
  s_wait_tensorcnt 1
  ds_load_b32 v4, v1
  s_endpgm

ok_caller_waits:
  s_wait_loadcnt_dscnt 0
  s_wait_kmcnt 0
  global_load_async_to_lds_b32 v1, v[2:3], off
  s_set_pc_i64 s[30:31]

;--- banks.s
; CHECK: same: error: v258 is read before its load returns
same:
  s_set_vgpr_msb 0x40
  global_load_b32 v2, v[0:1], off
  s_set_vgpr_msb 0x4045
  v_pk_mul_f32 v[100:101], v[100:101], v[100:101]
  s_set_vgpr_msb 0x4501
  v_mov_b32 v3, v2
  s_endpgm

ok_other_bank:
  s_set_vgpr_msb 0x40
  global_load_b32 v2, v[0:1], off
  s_set_vgpr_msb 0x4000
  v_mov_b32 v3, v2
; A tensor load as AMD's assembler encodes it, which objdump takes for three other things.
  .long 0xd0310000, 0, 0x7c7c2420
  .long 0xcc350000, 0x00020501, 0xcc880064, 0x1a021108
; v_pk_mul_f32 v[172:173], v[172:173], s[14:15], which LLVM 22 prints and does not assemble.
  .long 0xcc2800ac, 0x1c001dac
  s_nop 0
  .long 0xcc2800ac, 0x1c001dac
  s_endpgm

;--- first-mode.s
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
; CHECK: k: warning: v0 is overwritten while an earlier access may still be replayed
k:
  global_load_b32 v2, v[0:1], off
  v_mov_b32 v0, 0
  s_endpgm
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel

;--- caches.s
; CHECK: release: warning: a cache write-back does not wait for earlier accesses
release:
  global_store_b32 v[0:1], v2, off
  global_wb scope:SCOPE_DEV
  s_endpgm

; CHECK: acquire: warning: an acquire does not wait for its cache invalidate
acquire:
  global_inv scope:SCOPE_DEV
  global_load_b32 v2, v[0:1], off
  s_endpgm

ok_both:
  global_store_b32 v[0:1], v2, off
  s_wait_storecnt 0
  global_wb scope:SCOPE_DEV
  s_wait_storecnt 0
  global_inv scope:SCOPE_DEV
  s_wait_loadcnt 0
  global_load_b32 v2, v[0:1], off
  s_endpgm
