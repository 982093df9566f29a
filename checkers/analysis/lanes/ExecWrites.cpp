#include "checkers/analysis/lanes/ExecWrites.h"

#include "checkers/analysis/Witness.h"

namespace amdgpulint {
namespace {

bool hasConstantSource(const Instruction &I) {
  return !I.sources().empty() && I.sources().front().isImmediate();
}

bool invertsExec(const Instruction &I) {
  return I.is(Role::Bitwise) && I.Op->Truth == truth::NotA && I.reads(cell::Exec);
}

/// The register in which \p I leaves the mask that it found, if any.
Register savedMask(const Instruction &I) {
  bool Saves = I.is(Role::SaveExec) || (I.is(Role::Copy) && !I.sources().empty() &&
                                        I.sources()[0].Reg.contains(cell::Exec));
  return Saves && !I.results().empty() ? I.results().front().Reg : Register();
}

bool mayOpen(const Instruction &I, Register Saved) {
  if (I.is(Role::EnterWholeWave) || I.is(Role::EnterWholeQuad) || invertsExec(I))
    return true;
  return Saved.Count && (I.is(Role::WholeQuad) ||
                         ((I.is(Role::SaveExec) || I.is(Role::Copy)) && hasConstantSource(I)));
}

bool closes(const Instruction &Open, Register Saved, const Instruction &I) {
  if (invertsExec(Open))
    return invertsExec(I);
  return I.is(Role::LeaveWholeWave) || (I.is(Role::Copy) && I.reads(Saved.First));
}

} // namespace

ExecWrites::ExecWrites(Context &Ctx)
    : Writes(Ctx.function().Instructions.size()), Inside(Writes.size() + 1) {
  const Function &F = Ctx.function();
  for (InstrId I : F.ids())
    if (F[I].writes(cell::Exec) && !F[I].is(Unit::Meta))
      Writes.set(I);
  for (const Block &B : F.Blocks)
    if (Writes.find_first_in(B.Begin, B.End) >= 0)
      findWindows(F, B);
}

bool ExecWrites::followsSteering(const Function &F, InstrId I) const {
  auto Guide = [&](auto &On) { return steers(F.idOf(On)) ? Search::Found : Search::Continue; };
  return !shortestPathTo(F, I, Guide).empty();
}

void ExecWrites::findWindows(const Function &F, const Block &B) {
  std::optional<InstrId> Open;
  Register Saved;
  for (InstrId Id : B.ids()) {
    const Instruction &I = F[Id];
    if (!Writes[Id]) {
      if (!Open && I.is(Role::Copy) && savedMask(I).isScalar())
        Saved = savedMask(I);
      continue;
    }
    if (Open && closes(F[*Open], Saved, I)) {
      Inside.set(*Open + 1, Id + 1);
    } else if (Open && (invertsExec(I) || hasConstantSource(I) || I.is(Role::WholeQuad))) {
      // One window may try several masks in turn.
      continue;
    } else {
      Saved = I.is(Role::SaveExec) ? savedMask(I) : Open ? Register() : Saved;
      if (mayOpen(I, Saved)) {
        Open = Id;
        continue;
      }
    }
    Open.reset();
    Saved = {};
  }
}

} // namespace amdgpulint
