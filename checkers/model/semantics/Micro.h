/// \file
/// The operations on 32 bits that the meaning of every instruction is made of.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

/// Each with the name that formulas call it by.
// clang-format off
#define AMDGPULINT_MICROS(X) \
  X(Move, "move") X(Add, "add") X(Sub, "sub") X(Mul, "mul") X(MulHigh, "mulhi") \
  X(MulHighSigned, "smulhi") X(And, "and") X(Or, "or") X(Xor, "xor") X(AndNot, "andn") \
  X(Merge, "merge") X(Shl, "shl") X(Shr, "shr") X(Sar, "sar") X(ShlLow, "shllo") \
  X(ShlHigh, "shlhi") X(ShrLow, "shrlo") X(ShrHigh, "shrhi") X(SarLow, "sarlo") \
  X(SarHigh, "sarhi") X(Field, "field") X(SignedField, "sfield") X(Permute, "perm") \
  X(Reverse, "reverse") X(Count, "count") X(LeadingZeros, "clz") X(TrailingZeros, "ctz") \
  X(Quads, "quads") X(Min, "min") X(Max, "max") X(SignedMin, "smin") X(SignedMax, "smax") \
  X(Equal, "eq") X(Below, "lt") X(SignedBelow, "slt") X(Select, "select") X(Hash, "hash") \
  X(HashPair, "pair") X(HashSum, "sum") X(HashGap, "gap")
// clang-format on

namespace amdgpulint {

enum class Micro : uint8_t {
#define AMDGPULINT_ENUMERATOR(Name, Word) Name,
  AMDGPULINT_MICROS(AMDGPULINT_ENUMERATOR)
#undef AMDGPULINT_ENUMERATOR
};
constexpr unsigned MicroCount = static_cast<unsigned>(Micro::HashGap) + 1;

/// One to one, and takes 0 to 0.
[[gnu::always_inline]] constexpr uint32_t scramble(uint32_t X) {
  X = (X ^ X >> 16) * 0x7feb352dU;
  X = (X ^ X >> 15) * 0x846ca68bU;
  return X ^ X >> 16;
}

[[gnu::always_inline]] constexpr uint32_t stir(uint32_t X, uint32_t Odd) {
  X *= Odd;
  return X ^ X >> 15;
}

[[gnu::always_inline]] constexpr uint32_t hashOf(uint32_t A, uint32_t B, uint32_t C,
                                                 uint32_t Seed) {
  return scramble((stir(A ^ Seed, 0x9e3779b1U) + stir(B + Seed, 0x85ebca77U)) ^
                  stir(C, 0xc2b2ae3dU));
}

/// The same whichever way round \p A and \p B come.
[[gnu::always_inline]] constexpr uint32_t hashPair(uint32_t A, uint32_t B, uint32_t C,
                                                   uint32_t Seed) {
  return hashOf(std::min(A, B), std::max(A, B), C, Seed);
}

/// `v_perm_b32`: each byte of \p Choice picks a byte of \p High and \p Low, a sign, or a constant.
constexpr uint32_t permute(uint32_t High, uint32_t Low, uint32_t Choice) {
  uint64_t Both = uint64_t{High} << 32 | Low;
  uint32_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    unsigned Pick = Choice >> Shift & 0xff;
    uint32_t Byte = Pick < 8    ? Both >> 8 * Pick
                    : Pick < 12 ? -(Both >> (16 * (Pick - 8) + 15) & 1)
                                : -uint32_t{Pick > 12};
    Result |= (Byte & 0xff) << Shift;
  }
  return Result;
}

/// The shifts of 64 bits take the low half, the high half and the amount. The hashes stand for
/// operations that are not interpreted, which \p Seed tells apart.
[[gnu::always_inline]] constexpr uint32_t evaluate(Micro Op, uint32_t A, uint32_t B, uint32_t C,
                                                   uint32_t Seed = 0) {
  auto SignedA = static_cast<int32_t>(A), SignedB = static_cast<int32_t>(B);
  uint64_t Wide = uint64_t{B} << 32 | A;
  uint32_t Width = C & 31, FieldBits = (1U << Width) - 1;
  switch (Op) {
    using enum Micro;
  case Move:
    return A;
  case Add:
    return A + B;
  case Sub:
    return A - B;
  case Mul:
    return A * B;
  case MulHigh:
    return uint64_t{A} * B >> 32;
  case MulHighSigned:
    return int64_t{SignedA} * SignedB >> 32;
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case AndNot:
    return A & ~B;
  case Merge:
    return (A & B) | (~A & C);
  case Shl:
    return A << (B & 31);
  case Shr:
    return A >> (B & 31);
  case Sar:
    return SignedA >> (B & 31);
  case ShlLow:
    return Wide << (C & 63);
  case ShlHigh:
    return Wide << (C & 63) >> 32;
  case ShrLow:
    return Wide >> (C & 63);
  case ShrHigh:
    return Wide >> (C & 63) >> 32;
  case SarLow:
    return static_cast<int64_t>(Wide) >> (C & 63);
  case SarHigh:
    return static_cast<int64_t>(Wide) >> (C & 63) >> 32;
  case Field:
    return A >> (B & 31) & FieldBits;
  case SignedField: {
    uint32_t Sign = (FieldBits + 1) >> 1;
    return ((SignedA >> (B & 31) & FieldBits) ^ Sign) - Sign;
  }
  case Permute:
    return permute(A, B, C);
  case Reverse:
    return __builtin_bitreverse32(A);
  case Count:
    return std::popcount(A);
  case LeadingZeros:
    return A ? std::countl_zero(A) : -1;
  case TrailingZeros:
    return A ? std::countr_zero(A) : -1;
  case Quads:
    return ((A | A >> 1 | A >> 2 | A >> 3) & 0x11111111) * 15;
  case Min:
    return std::min(A, B);
  case Max:
    return std::max(A, B);
  case SignedMin:
    return std::min(SignedA, SignedB);
  case SignedMax:
    return std::max(SignedA, SignedB);
  case Equal:
    return A == B;
  case Below:
    return A < B;
  case SignedBelow:
    return SignedA < SignedB;
  case Select:
    return A ? B : C;
  case Hash:
    return hashOf(A, B, C, Seed);
  case HashPair:
    return hashPair(A, B, C, Seed);
  case HashSum:
    // C is 2.0, and the seed is that of multiplication, since x + x is folded as x * 2.0 is.
    return hashPair(A, A == B ? C : B, A != B, Seed);
  case HashGap:
    // A itself, as long as B and C are the same.
    return A + scramble(B ^ C) * (Seed | 1);
  }
  return 0;
}

/// The bits of the result that may depend on the bits \p UA, \p UB and \p UC of the operands.
[[gnu::always_inline]] constexpr uint32_t undefinedIn(Micro Op, uint32_t A, uint32_t B, uint32_t C,
                                                      uint32_t UA, uint32_t UB, uint32_t UC) {
  auto AllIf = [](uint32_t Any) { return Any ? ~0U : 0U; };
  uint32_t Either = UA | UB;
  switch (Op) {
    using enum Micro;
  case Move:
  case Xor:
    return Either;
  case Add:
  case Sub:
  case Mul:
    return Either | -Either;
  case And:
    return Either & (A | UA) & (B | UB);
  case Or:
    return Either & (~A | UA) & (~B | UB);
  case AndNot:
    return Either & (A | UA) & (~B | UB);
  case Merge:
    return ((A | UA) & UB) | ((~A | UA) & UC) | (UA & (B ^ C));
  case Shl:
  case Shr:
  case Sar:
  case Reverse:
  case Quads:
    return evaluate(Op, UA, B, 0) | AllIf(UB & 31);
  case Field:
  case SignedField:
    return evaluate(Op, UA, B, C) | AllIf((UB | UC) & 31);
  case ShlLow:
  case ShlHigh:
  case ShrLow:
  case ShrHigh:
  case SarLow:
  case SarHigh:
    return evaluate(Op, UA, UB, C) | AllIf(UC & 63);
  case Permute:
    return (permute(UA, UB, C) & ~permute(0, 0, C)) | AllIf(UC);
  case Equal:
  case Below:
  case SignedBelow:
    return Either != 0;
  case Select:
    return UA ? UB | UC | (B ^ C) : A ? UB : UC;
  default:
    return AllIf(Either | UC);
  }
}

} // namespace amdgpulint
