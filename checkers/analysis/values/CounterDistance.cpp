#include "checkers/analysis/values/CounterDistance.h"

#include "checkers/model/semantics/Behaviour.h"

#include <set>

namespace amdgpulint::values {

int64_t distanceFromCounter(const Function &F, InstrId Adder) {
  constexpr InstrId LongestBundle = 6;
  if (!F[Adder].Op->Stem.starts_with("S_ADD"))
    return 0;
  for (InstrId Back = 1; Back <= std::min(Adder, LongestBundle); ++Back)
    if (const Instruction &I = F[Adder - Back];
        behaviourOf(*I.Op) == Behaviour::ProgramCounter && !I.Operands.empty() &&
        I.Operands.front().Reg.overlaps(F[Adder].Operands.front().Reg))
      return 4 * Back;
  return 0;
}

int64_t distanceInPseudos(const Function &Earlier, const Function &Later) {
  constexpr int64_t Distance = 4;
  std::set<std::pair<llvm::StringRef, int64_t>> Added;
  for (const Instruction &I : Later.Instructions)
    if (const Operand *Symbol = I.is(Unit::Salu) ? I.find(Operand::Kind::Symbol) : nullptr;
        Symbol && !Later.Relocations[Symbol->Value].IsHigh)
      Added.emplace(Later.Symbols[Symbol->Value], Later.Relocations[Symbol->Value].Offset -
                                                      distanceFromCounter(Later, Later.idOf(I)));
  int Votes = 0;
  for (const Instruction &I : Earlier.Instructions)
    if (const Operand *Symbol = behaviourOf(*I.Op) == Behaviour::SymbolAddress
                                    ? I.find(Operand::Kind::Symbol)
                                    : nullptr) {
      llvm::StringRef Name = Earlier.Symbols[Symbol->Value];
      int64_t Offset = Earlier.Relocations[Symbol->Value].Offset;
      Votes += Added.contains({Name, Offset - Distance}) - Added.contains({Name, Offset});
    }
  return Votes > 0 ? Distance : 0;
}

} // namespace amdgpulint::values
