#include "checkers/model/InlineAsm.h"

namespace amdgpulint {

/// The text and its options come first, then for each value a flag and the value's registers. Logs
/// print flags as words, of which only `ImmediateFlag` is turned back into its number.
llvm::SmallVector<const Operand *> asmValuesOf(const Instruction &Asm) {
  llvm::ArrayRef<Operand> All = Asm.Operands;
  llvm::SmallVector<const Operand *> Values;
  for (size_t Flag = 2; Flag + 1 < All.size();) {
    Values.push_back(&All[Flag + 1]);
    if (All[Flag].isImmediate())
      Flag += 1 + (All[Flag].Value >> 3 & 0x1fff);
    else
      for (Flag += 2; Flag < All.size() && All[Flag].isRegister();)
        ++Flag;
  }
  return Values;
}

bool isUntiedInput(const Operand &Value) {
  constexpr int64_t TiedBit = 1U << 31;
  const Operand &Flag = (&Value)[-1];
  return Value.isRead() && Flag.isImmediate() && !(Flag.Value & TiedBit);
}

llvm::ArrayRef<Instruction> expansionOf(const Function &F, const Instruction &Asm) {
  return llvm::ArrayRef(F.Instructions)
      .drop_front(F.idOf(Asm) + 1)
      .take_while([](const Instruction &I) { return I.IsFromInlineAsm; });
}

} // namespace amdgpulint
