#include "checkers/model/Access.h"
#include "driver/input/mc/Machine.h"

#include <gtest/gtest.h>

namespace amdgpulint {
namespace {

/// An instruction with the implicit operands that LLVM lists for an opcode, and no others.
struct Described {
  Described(const Machine &Mc, unsigned Number) : Op(Opcode::named(Mc.Opcodes->getName(Number))) {
    const llvm::MCInstrDesc &Desc = Mc.Opcodes->get(Number);
    for (llvm::MCPhysReg R : Desc.implicit_defs())
      Operands.push_back(Operand::def(Register::named(Mc.Registers->getName(R))));
    for (llvm::MCPhysReg R : Desc.implicit_uses())
      Operands.push_back(Operand::use(Register::named(Mc.Registers->getName(R))));
    for (Operand &O : Operands)
      O.IsImplicit = true;
  }
  Instruction instruction() const { return {.Op = &Op, .Operands = Operands}; }

  const Opcode &Op;
  std::vector<Operand> Operands;
};

TEST(Access, ImpliesNothingThatLlvmDoesNot) {
  Machine Mc(Target::named("gfx900"), "");
  for (unsigned Number : llvm::seq(Mc.Opcodes->getNumOpcodes())) {
    Described Each(Mc, Number);
    if (Mc.Opcodes->get(Number).isPseudo() &&
        !Each.Op.matches("SI_KILL_* SI_DEMOTE_* SI_INIT_EXEC_FROM_INPUT"))
      EXPECT_TRUE(correctedOperands(Each.instruction()).empty()) << Each.Op.Name.str();
  }
}

TEST(Access, KnowsEveryScalarInstructionThatWritesOrReadsScc) {
  Machine Mc(Target::named("gfx900"), "");
  auto UsesOfScc = [](llvm::ArrayRef<Operand> Operands) {
    return llvm::count_if(Operands, [](const Operand &O) { return O.Reg.contains(cell::Scc); });
  };
  for (unsigned Number : llvm::seq(Mc.Opcodes->getNumOpcodes())) {
    Described Each(Mc, Number);
    if (Each.Op.is(Unit::Salu) && !Each.Op.matches("*_PSEUDO S_BARRIER_* S_ALLOC_VGPR S_SETVSKIP"))
      EXPECT_EQ(UsesOfScc(correctedOperands({.Op = &Each.Op})), UsesOfScc(Each.Operands))
          << Each.Op.Name.str();
  }
}

TEST(Access, IgnoresNoWriteThatLlvmLists) {
  Target Chip = Target::named("gfx900");
  Machine Mc(Chip, "");
  for (unsigned Number : llvm::seq(Mc.Opcodes->getNumOpcodes())) {
    Described Each(Mc, Number);
    for (const Operand &O : Each.Operands)
      if (O.IsDef && !Each.Op.is(Unit::Meta))
        EXPECT_EQ(accessOf(Each.instruction(), O, Chip), O.Reg) << Each.Op.Name.str();
  }
}

} // namespace
} // namespace amdgpulint
