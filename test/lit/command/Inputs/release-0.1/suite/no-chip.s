plain:
  s_endpgm
