ignore: [mode-leak]
levels:
  entry-wait-order: warning
paths:
  - match: suite/kernels/*.ll
    select: [else-block-split]
    mcpu: gfx1030
    llc-arguments: [-mtriple=amdgcn-amd-amdpal]
  - match: suite/kernels
    strict: true
  - match: "*.generated.s"
    exclude: true
