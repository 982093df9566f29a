  .text
  .globl _Z5saxpyPf
  .type _Z5saxpyPf,@function
_Z5saxpyPf:
  global_load_dword v1, v[4:5], off
  s_cbranch_scc0 .Ljoin
  s_waitcnt vmcnt(0)
.Ljoin:
  v_add_f32 v2, v0, v1
  s_endpgm
  .size _Z5saxpyPf, .-_Z5saxpyPf

  .type local,@function
local:
  s_waitcnt 0
  s_setpc_b64 s[30:31]
  .size local, .-local
