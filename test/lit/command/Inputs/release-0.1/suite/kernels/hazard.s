  .amdgcn_target "amdgcn-amd-amdhsa--gfx900"
early:
  v_readfirstlane_b32 s4, v0
  global_load_dword v1, v0, s[4:5]
  s_endpgm
