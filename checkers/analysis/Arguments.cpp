#include "checkers/analysis/Arguments.h"

#include "checkers/model/Access.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {
namespace {

using Cells = llvm::SmallVector<Cell, 0>;

struct ArgumentsByFunction : llvm::StringMap<Cells> {};

/// A register that is only saved for the caller is live at entry too, so the first use decides.
Cells argumentsOf(const Function &F, llvm::ArrayRef<Register> LiveIns) {
  Cells Open, Taken;
  for (Register R : LiveIns)
    for (Cell C : R.cells())
      if (C < abi::ReturnAddress || C - cell::Vgpr < abi::ArgumentVgprs)
        Open.push_back(C);
  for (const Instruction &I : F.Instructions) {
    if (Open.empty())
      break;
    bool Saves = I.is(Role::WriteLane) || I.is(Role::ReadLane) || I.accesses(AddressSpace::Private);
    bool Uses = !Saves && !I.isCall() && !F.isReturn(I);
    if (!I.is(Unit::Meta))
      llvm::erase_if(Open, [&](Cell C) {
        bool Reads = operandReading(I, C, F.Chip);
        if (Reads && Uses)
          Taken.push_back(C);
        return Reads || I.writes(C);
      });
  }
  return Taken;
}

} // namespace

std::vector<MissingArgument> findMissingArguments(Context &Ctx) {
  const Function &F = Ctx.function();
  auto &Known = Ctx.module().get<ArgumentsByFunction>();
  if (F.CalledAs == Convention::Callable && F.LiveIns && !F.Name.empty() && !Known.contains(F.Name))
    Known[F.Name] = argumentsOf(F, *F.LiveIns);
  std::vector<MissingArgument> Found;
  for (const Instruction &I : F.Instructions) {
    const Operand *Name = I.isCall() ? I.find(Operand::Kind::Symbol) : nullptr;
    auto Callee = Name ? Known.find(F.Symbols[Name->Value]) : Known.end();
    if (Callee == Known.end())
      continue;
    // The call may pass an undefined value, if the source does.
    const Cell *Missing = llvm::find_if(Callee->second, [&](Cell C) {
      return llvm::none_of(I.Operands, [C](const Operand &O) {
        return O.IsImplicit && !O.IsDef && O.Reg.contains(C);
      });
    });
    if (Missing != Callee->second.end())
      Found.push_back({F.idOf(I), Callee->first(), *Missing});
  }
  return Found;
}

} // namespace amdgpulint
