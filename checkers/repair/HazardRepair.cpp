#include "checkers/repair/Repairs.h"

#include "checkers/model/Wait.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace amdgpulint::hazard {
namespace {

using Lines = llvm::SmallVector<Spelling, 2>;

/// The most that one `s_nop` provides on every chip.
constexpr unsigned LongestNop = 8;

Spelling nop(unsigned WaitStates) {
  return {formatv("s_nop {0}", WaitStates - 1), formatv("S_NOP {0}", WaitStates - 1)};
}

Spelling priority(unsigned Level) {
  return {formatv("s_setprio {0}", Level), formatv("S_SETPRIO {0}", Level)};
}

Lines nops(unsigned WaitStates) {
  Lines Result(WaitStates / LongestNop, nop(LongestNop));
  if (WaitStates % LongestNop)
    Result.push_back(nop(WaitStates % LongestNop));
  return Result;
}

const DependencyCounter &counterOf(const Hazard &H) {
  return *llvm::find_if(DependencyCounters, [&](auto &C) { return C.Drained & H.ClearedBy; });
}

llvm::StringRef dependencyWaitOn(const Target &Chip) {
  return Chip.has(feature::WaitAlu) ? "s_wait_alu" : "s_waitcnt_depctr";
}

Lines dependencyWait(const Hazard &H, const Target &Chip) {
  unsigned Bits = 0xffff & ~counterOf(H).Bits;
  return {
      {formatv("{0} {1:x4}", dependencyWaitOn(Chip), Bits), formatv("S_WAITCNT_DEPCTR {0}", Bits)}};
}

/// Takes a source of the consumer, as that is allocated and no load into it is under way.
Lines moveToItself(const Instruction &Consumer) {
  for (const Operand &O : Consumer.sources())
    if (O.Reg.File == Bank::Vector)
      return {
          {formatv("v_mov_b32_e32 v{0}, v{0}", O.Reg.First - cell::Vgpr),
           formatv("$vgpr{0} = V_MOV_B32_e32 $vgpr{0}, implicit $exec", O.Reg.First - cell::Vgpr)}};
  return {};
}

Lines exportPause(const Instruction &Next, const Target &Chip) {
  Lines Result{priority(0)};
  bool GoesOn = !Next.is(Role::EndProgram);
  if (GoesOn)
    Result.append(Wait().tighten(Counter::Export, 0).spell(Chip));
  Result.append(2, nop(1));
  if (GoesOn)
    Result.push_back(priority(2));
  return Result;
}

Lines rewriteVcc(Lines Before) {
  Before.push_back({"s_mov_b64 vcc, vcc", "$vcc = S_MOV_B64 $vcc"});
  return Before;
}

Lines spellCure(const Breach &B, const Function &F) {
  switch (B.Of->CuredBy) {
  case Cure::None:
  case Cure::Prefetch:
    return {};
  case Cure::WaitStates:
    return nops(B.missing());
  case Cure::DependencyWait:
    return dependencyWait(*B.Of, F.Chip);
  case Cure::StoreWait:
    return Wait().tighten(Counter::Store, 0).spell(F.Chip);
  case Cure::ScalarMove:
    return {{"s_mov_b32 null, 0", "$sgpr_null = S_MOV_B32 0"}};
  case Cure::VectorMove:
    return moveToItself(F[B.consumer()]);
  case Cure::VectorNop:
  case Cure::Valus:
    return Lines(std::max(B.missing(), 1U), {"v_nop", "V_NOP_e32 implicit $exec"});
  case Cure::AluIdle:
    return {{"s_wait_alu 0", "S_WAITCNT_DEPCTR 0"}};
  case Cure::TensorWait:
    return {{formatv("s_wait_tensorcnt {0}", MostTensors),
             formatv("S_WAIT_TENSORCNT {0}", MostTensors)}};
  case Cure::RewriteVcc:
    return rewriteVcc({});
  case Cure::WaitAndRewriteVcc:
    return rewriteVcc(Wait().tighten(Counter::Ds, 0).spell(F.Chip));
  case Cure::ExportPause:
    return exportPause(F[B.consumer()], F.Chip);
  }
  llvm_unreachable("every cure is handled");
}

/// The additions that follow `s_getpc` hold their own distance from it as a constant.
bool splitsPcRelativeAddress(const Function &F, InstrId Before) {
  constexpr unsigned LongestChain = 8;
  const Block &Home = F.Blocks[F[Before].Block];
  for (InstrId At = Before; At > Home.Begin && Before - At < LongestChain;) {
    if (F[--At].Op->matches("S_ADDC_U32"))
      return false;
    if (F[At].Op->matches("S_GETPC_B64"))
      return true;
  }
  return false;
}

/// Makes an `s_nop` that stands directly before the consumer longer, if one is enough.
std::optional<Repair> lengthenNop(const Breach &B, const Function &F) {
  InstrId Previous = B.consumer() - 1;
  if (B.Of->CuredBy != Cure::WaitStates || B.consumer() == F.Blocks[F[B.consumer()].Block].Begin ||
      !F[Previous].is(Role::Nop) || F[Previous].IsFromInlineAsm)
    return std::nullopt;
  unsigned Total = Profile::of(F[Previous], F).WaitStates + B.missing();
  if (Total > LongestNop)
    return std::nullopt;
  return Repair{formatv("lengthen the s_nop to `{0}`", nop(Total).Assembly),
                {{CodeEdit::Kind::Replace, Previous, nop(Total)}}};
}

} // namespace

std::string nameOfCure(const Breach &B, const Function &F) {
  if (B.Of->CuredBy == Cure::DependencyWait)
    return formatv("{0} for {1}", dependencyWaitOn(F.Chip), counterOf(*B.Of).Name);
  if (B.Of->CuredBy == Cure::ExportPause)
    return "pause at priority 0";
  if (B.Of->CuredBy == Cure::Prefetch)
    return "v_nop and global_prefetch_b8";
  Lines Cure = spellCure(B, F);
  return Cure.empty() ? "" : Cure.back().Assembly;
}

std::optional<Repair> repairOf(const Breach &B, const Function &F) {
  if (std::optional<Repair> Longer = lengthenNop(B, F))
    return Longer;
  Lines Cure = spellCure(B, F);
  if (Cure.empty() || splitsPcRelativeAddress(F, B.consumer()))
    return std::nullopt;
  // Ahead of a statement of inline assembly is ahead of its first instruction.
  InstrId At = B.consumer();
  At -= F[At].IsFromInlineAsm && F[At - 1].is(Unit::InlineAsm) && F[At - 1].Block == F[At].Block;
  Repair Result{"insert"};
  bool IsRepeated = B.Of->CuredBy == Cure::Valus && Cure.size() > 1;
  if (IsRepeated)
    Result.Description += formatv(" {0} times `{1}`", Cure.size(), Cure.front().Assembly);
  for (Spelling &Line : Cure) {
    if (!IsRepeated)
      Result.Description += formatv("{0} `{1}`", Result.Code.empty() ? "" : ",", Line.Assembly);
    Result.Code.push_back({CodeEdit::Kind::InsertBefore, At, std::move(Line)});
  }
  Result.Description += " before it";
  return Result;
}

} // namespace amdgpulint::hazard
