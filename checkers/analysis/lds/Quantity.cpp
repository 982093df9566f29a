#include "checkers/analysis/lds/Quantity.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/xxhash.h"

#include <optional>

namespace amdgpulint::lds {
namespace {

Quantity inEachLane(Micro Op, const Quantity &A, const Quantity &B, const Quantity &C) {
  Quantity Result;
  Result.Numbers.resize(std::max({A.Numbers.size(), B.Numbers.size(), C.Numbers.size()}));
  for (unsigned Lane : llvm::seq<unsigned>(Result.Numbers.size()))
    Result.Numbers[Lane] = evaluate(Op, A.in(Lane), B.in(Lane), C.in(Lane));
  return Result;
}

bool isConstant(const Quantity &Q) { return Q.isKnown() && Q.isUniform(); }

/// The base of the result, if the operation is linear in those of its operands.
std::optional<uint32_t> linearBase(Micro Op, const Quantity &A, const Quantity &B,
                                   const Quantity &C) {
  if (Op == Micro::Move || Op == Micro::Add || Op == Micro::Sub)
    return evaluate(Op, A.Base, B.Base, 0);
  if ((Op == Micro::Mul || Op == Micro::Shl) && isConstant(B))
    return evaluate(Op, A.Base, B.in(0), 0);
  if (Op == Micro::Mul && isConstant(A))
    return A.in(0) * B.Base;
  if (Op == Micro::Select && A.isKnown() && B.Base == C.Base)
    return B.Base;
  return std::nullopt;
}

uint32_t possibleBitsOf(Micro Op, const Quantity &A, const Quantity &B) {
  switch (Op) {
  case Micro::And:
    return A.possibleBits() & B.possibleBits();
  case Micro::AndNot:
    return A.possibleBits() & (B.isKnown() ? ~B.in(0) : ~0U);
  case Micro::Or:
  case Micro::Xor:
    return A.possibleBits() | B.possibleBits();
  default:
    return ~0U;
  }
}

} // namespace

uint32_t Quantity::hash() const {
  if (Numbers.size() == 1)
    return hashOf(Base, Numbers[0], 0, 1);
  return Base + llvm::xxh3_64bits(llvm::ArrayRef(reinterpret_cast<const uint8_t *>(Numbers.data()),
                                                 Numbers.size_in_bytes()));
}

Quantity apply(Micro Op, const Quantity &A, const Quantity &B, const Quantity &C) {
  if (Op == Micro::Select && isConstant(A))
    return A.in(0) ? B : C;
  bool IsInterpreted = Op < Micro::Hash && !A.IsOpaque && !B.IsOpaque && !C.IsOpaque;
  if (IsInterpreted && A.isKnown() && B.isKnown() && C.isKnown())
    return inEachLane(Op, A, B, C);
  if (std::optional<uint32_t> Base = IsInterpreted ? linearBase(Op, A, B, C) : std::nullopt) {
    Quantity Result = inEachLane(Op, A, B, C);
    Result.Base = *Base;
    return Result;
  }
  Quantity Result =
      Quantity::unknown(hashOf(A.hash(), B.hash(), C.hash(), static_cast<uint32_t>(Op)),
                        !A.isUniform() || !B.isUniform() || !C.isUniform());
  if (Result.IsOpaque)
    return Result;
  Result.Possible = possibleBitsOf(Op, A, B);
  // This is how `exec` is restored after a region that an unknown condition has narrowed.
  for (const Quantity *Side : {&A, &B})
    if (Op == Micro::Or && Side->isKnown() && Side->in(0) == Result.Possible)
      return *Side;
  return Result.Possible ? Result : Quantity::known(0);
}

Quantity blend(uint64_t Mask, unsigned Lanes, const Quantity &New, const Quantity &Old) {
  if (!Mask)
    return Old;
  // Lanes that are off seldom go on to use an old value of another kind.
  if (New.IsOpaque || Old.IsOpaque || New.Base != Old.Base || Mask == ~0ULL >> (64 - Lanes))
    return New;
  Quantity Result{.Base = New.Base};
  Result.Numbers.resize(Lanes);
  for (unsigned Lane : llvm::seq(Lanes))
    Result.Numbers[Lane] = (Mask >> Lane & 1 ? New : Old).in(Lane);
  return Result;
}

} // namespace amdgpulint::lds
