#include "checkers/analysis/ssa/LaneDependence.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ssa/Values.h"

namespace amdgpulint {
namespace {

/// Marks the instructions in \p Pending, and those behind each marked one that \p LooksBehind.
std::vector<bool> markBackwards(const Function &F, const Values &Uses,
                                std::vector<const Instruction *> Pending,
                                llvm::function_ref<bool(const Instruction &)> LooksBehind) {
  std::vector<bool> Marked(F.Instructions.size());
  while (!Pending.empty()) {
    const Instruction *I = Pending.back();
    Pending.pop_back();
    if (!I || Marked[F.idOf(*I)])
      continue;
    Marked[F.idOf(*I)] = true;
    if (LooksBehind(*I))
      for (const Operand &O : virtualReads(*I))
        Pending.push_back(Uses.definitionOf(O.Reg));
  }
  return Marked;
}

/// Each bit of the result comes from the same bit of the operands.
bool worksBitByBit(const Instruction &I) {
  return (I.is(Role::Bitwise) || I.is(Role::Copy) || I.is(Role::Phi)) && resultOf(I).isScalar();
}

/// The instructions whose scalar result is read as a number, so that the bits of inactive lanes
/// count.
std::vector<bool> readAsData(const Function &F, const Values &Uses) {
  std::vector<const Instruction *> Read;
  for (const Instruction &I : F.Instructions)
    if (!worksBitByBit(I) && !I.is(Unit::Meta) && !(I.is(Role::Bitwise) && I.reads(cell::Exec)))
      for (const Operand &O : virtualReads(I))
        if (O.Reg.isScalar() && !readsAsLaneMask(I, O))
          Read.push_back(Uses.definitionOf(O.Reg));
  return markBackwards(F, Uses, std::move(Read), [](const Instruction &I) {
    return worksBitByBit(I) && !I.reads(cell::Exec);
  });
}

} // namespace

LaneDependence::LaneDependence(Context &Ctx) {
  const Function &F = Ctx.function();
  std::vector<const Instruction *> WholeWaveResults;
  for (const Instruction &I : F.Instructions)
    if (CrossLane Cross = crossLaneOf(F, I)) {
      Operations.push_back({F.idOf(I), Cross});
      if (Cross.Family == "wwm")
        WholeWaveResults.push_back(&I);
    }
  if (Operations.empty())
    return;

  const Values &Uses = Ctx.get<Values>();
  std::vector<bool> IsData = F.WrittenAs == Form::Mir ? readAsData(F, Uses) : std::vector<bool>();
  llvm::erase_if(Operations, [&](const Operation &Op) {
    return !Uses.isUsed(F[Op.Id]) || Ctx.get<Loops>().rankOf(F[Op.Id].Block) == NoBlock ||
           (F[Op.Id].is(Role::Compare) && !IsData[Op.Id]);
  });

  // What feeds a `wwm` runs on every lane wherever it stands, back to the `set.inactive`.
  auto IsInside = [&](const Instruction &I) { return crossLaneOf(F, I).Family != "set.inactive"; };
  std::vector<bool> FeedsWholeWave = markBackwards(F, Uses, std::move(WholeWaveResults), IsInside);
  for (Operation &Op : Operations)
    if (FeedsWholeWave[Op.Id] && IsInside(F[Op.Id]))
      Op.Is.Depends = Dependence::None;
}

} // namespace amdgpulint
