; The low half's shift becomes a sign-extended byte, whose sign the `or` spreads over the high half.
define <2 x i16> @high_bytes(<2 x i16> %pair) {
  %bytes = ashr <2 x i16> %pair, splat (i16 8)
  ret <2 x i16> %bytes
}
