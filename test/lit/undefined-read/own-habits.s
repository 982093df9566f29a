; Habits of hand-written functions that are no errors.
; RUN: %findings --select undefined-read --mcpu gfx900 %s | FileCheck %s

; CHECK: save_in_lds: warning: nothing has written v40
.globl save_in_lds
.type save_in_lds,@function
save_in_lds:
  ds_write_b32 v1, v40
  v_mov_b32 v40, 0
  ds_read_b32 v40, v1
  s_setpc_b64 s[30:31]

.globl all_ones
.type all_ones,@function
all_ones:
  v_or_b32 v50, -1, v50
  ds_write_b32 v1, v50
  s_setpc_b64 s[30:31]
; CHECK-NEXT: total: 1 found
