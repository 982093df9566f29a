; LLVM 22 returns with the rounding mode still changed, and no fix is known.
define half @round_up(float %x) "target-cpu"="gfx900" {
  %h = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %h
}
