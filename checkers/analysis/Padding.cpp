/// \file
/// Follows the bits forward. An instruction that is not modelled here uses all that it reads.
#include "checkers/analysis/Padding.h"

#include "checkers/analysis/Origins.h"
#include "checkers/model/CrossLane.h"
#include "checkers/model/Modifiers.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr uint32_t All = ~0U, Low = 0xffff, High = ~Low;

uint32_t bitsOf(Half Part) { return Part == Half::Both ? All : Part == Half::Low ? Low : High; }

/// The bits of the result of `v_perm_b32` that are picked from \p Bits of its two sources.
uint32_t permuted(uint64_t Bits, uint32_t Selector) {
  uint32_t Result = 0;
  for (unsigned Shift : {0, 8, 16, 24})
    if (unsigned Byte = Selector >> Shift & 0xff; Byte < 8 ? Bits >> 8 * Byte & 0xff : Byte < 12)
      Result |= 0xffU << Shift;
  return Result;
}

/// The bits of its result that \p I makes from \p Bits of \p O; nothing if that is not known.
std::optional<uint32_t> bitsReached(Context &Ctx, const Instruction &I, const Operand &O,
                                    uint32_t Bits) {
  llvm::ArrayRef<Operand> From = I.sources();
  if (!I.is(Unit::Valu) || O.IsImplicit || O.Reg.Count != 1 || readsAsLaneMask(I, O))
    return std::nullopt;
  // In the long forms, each source follows its modifiers.
  bool HasModifiers = From.size() > 4;
  unsigned Index = (&O - From.data()) >> HasModifiers;
  int64_t Modifiers = HasModifiers && &O != From.data() ? (&O)[-1].Value : 0;
  auto Constant = [&](unsigned N) -> std::optional<uint32_t> {
    size_t At = HasModifiers ? 2 * N + 1 : N;
    if (At >= From.size() || !From[At].isRegister())
      return At < From.size() && From[At].isImmediate() ? std::optional(From[At].Value)
                                                        : std::nullopt;
    Origins::Set Found = Ctx.get<Origins>().before(I, {From[At].Reg.First});
    bool IsKnown = Found.size() == 1 && Found.front().Is == ValueOrigin::Kind::Constant;
    return IsKnown ? std::optional(Found.front().Offset) : std::nullopt;
  };
  auto Is = [&](llvm::StringRef Patterns) { return I.Op->matches(Patterns); };
  uint64_t OfPair = uint64_t{Bits} << (Index ? 0 : 32);
  bool InPicked = Bits & (O.Reg.Part != Half::Both      ? All
                          : Modifiers & modifier::OpSel ? High
                                                        : Low);

  if (I.has(Trait::Sdwa)) {
    // The list ends with a selector for each source: a byte, a half, or all.
    int64_t Pick = From.end()[From.size() >= 9 && !Index ? -2 : -1].Value & 7;
    auto [Start, Width] = sdwa::extentOf(Pick);
    bool IsPicked = Pick >= sdwa::WholeDword || Bits >> Start & ((1U << Width) - 1);
    return IsPicked ? std::nullopt : std::optional(0U);
  }
  if (Is("V_PK_*16"))
    return (InPicked ? Low : 0) | (Bits & (Modifiers & modifier::OpSelHi ? High : Low) ? High : 0);
  if (Is("V_PACK_B32_F16"))
    return !InPicked ? 0 : Index ? High : Low;
  if (Is("*_U16 *_I16 *_B16 *_F16") && !Is("V_DOT* V_CVT_* V_MAD_*32* *_MIX* *MMA* *MFMA*"))
    return !InPicked ? std::optional(0U)
           : I.results().empty() || !I.results().front().Reg.isPerLane()
               ? std::nullopt
               : std::optional(bitsOf(I.results().front().Reg.Part));
  if (Is("V_AND_B32 V_AND_OR_B32") && Index < 2)
    return Bits & Constant(1 - Index).value_or(All);
  if (Is("V_BFI_B32") && Index && Constant(0))
    return Bits & (Index == 1 ? *Constant(0) : ~*Constant(0));
  if (Is("V_PERM_B32") && Index < 2 && Constant(2))
    return permuted(OfPair, *Constant(2));
  if (Is("V_ALIGNBIT_B32 V_ALIGNBYTE_B32") && Index < 2 && Constant(2))
    return OfPair >> (*Constant(2) * (Is("*BYTE*") ? 8 : 1) & 31);
  if (Is("V_LSHLREV_B32 V_LSHRREV_B32") && Index == 1 && Constant(0))
    return Is("V_LSHL*") ? Bits << (*Constant(0) & 31) : Bits >> (*Constant(0) & 31);
  if (Is("V_LSHL_OR_B32") && Index != 1 && Constant(1))
    return Bits << (Index ? 0 : *Constant(1) & 31);
  if (Is("V_MOV_B32 V_OR_B32 V_OR3_B32 V_XOR_B32 V_XOR3_B32 V_NOT_B32 V_AND_OR_B32 V_BFI_B32 "
         "V_CNDMASK_B32"))
    return Bits;
  return std::nullopt;
}

} // namespace

bool isOnlyPadding(Context &Ctx, const Instruction &Reader, const Operand &Source) {
  const Function &F = Ctx.function();
  // From where, in which block, which bits of which cell.
  using Item = std::tuple<InstrId, BlockId, Cell, uint32_t>;
  llvm::SmallVector<Item> Pending;
  llvm::DenseSet<Item> Seen;
  bool IsNarrowed = false;
  auto Enqueue = [&](Item Next) {
    if (std::get<3>(Next) && Seen.insert(Next).second)
      Pending.push_back(Next);
  };
  auto IsUse = [&](const Instruction &I, const Operand &O, uint32_t Bits) {
    Bits &= bitsOf(accessOf(I, O, F.Chip).Part);
    // A move passes the bits on, unless the other half of a dual instruction reads them too.
    auto ReadsIt = [&](const Operand &Other) { return Other.Reg.overlaps(O.Reg); };
    if (O.Reg.Count == 1 && llvm::count_if(I.reads(), ReadsIt) == 1)
      for (const Move &M : movesOf(Ctx, I))
        if (M.Is == Move::Kind::Copy && M.From == Home{O.Reg.First} && M.To.Where < cell::Stack) {
          Enqueue({F.idOf(I) + 1, I.Block, M.To.Where, Bits});
          return false;
        }
    std::optional<uint32_t> Reached = Bits ? bitsReached(Ctx, I, O, Bits) : 0;
    IsNarrowed |= Reached != All;
    if (Reached && !I.results().empty())
      Enqueue({F.idOf(I) + 1, I.Block, I.results().front().Reg.First, *Reached});
    return !Reached;
  };
  if (IsUse(Reader, Source, All))
    return false;
  while (!Pending.empty()) {
    auto [From, B, Holder, Bits] = Pending.pop_back_val();
    for (InstrId Id = From; Bits && Id < F.Blocks[B].End; ++Id) {
      const Instruction &I = F[Id];
      // An argument or a result may be a packed value with an undefined part.
      bool HandsOver = I.isCall() || F.isReturn(I);
      if (HandsOver ? Bits == All && Holder - cell::Vgpr < abi::ArgumentVgprs
                    : llvm::any_of(
                          I.reads(),
                          [&](const Operand &O) {
                            return accessOf(I, O, F.Chip).contains(Holder) && IsUse(I, O, Bits);
                          }))
        return false;
      if (const Operand *Written = operandWriting(I, Holder, F.Chip))
        Bits &= ~bitsOf(Written->Reg.Part);
    }
    for (BlockId Next : F.Blocks[B].Successors)
      Enqueue({F.Blocks[Next].Begin, Next, Holder, Bits});
  }
  return IsNarrowed;
}

} // namespace amdgpulint
