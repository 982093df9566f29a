  .amdgcn_target "amdgcn-amd-amdhsa--gfx900"
wrong:
  v_no_such v0
  s_endpgm
