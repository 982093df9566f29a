; RUN: not amdgpu-lint %s --mcpu gfx1200 --select missing-wait 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=other_field

; CHECK: not checked: {{.*}}from_register: missing-wait: it sets its scheduling mode from a register
from_register:
  s_setreg_b32 hwreg(26, 0, 2), s0
  v_mov_b32 v1, 0
  global_store_b32 v[2:3], v1, off
  s_endpgm

other_field:
  s_setreg_b32 hwreg(26, 4, 1), s0
  s_endpgm
