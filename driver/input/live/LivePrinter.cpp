#include "driver/input/live/LivePrinter.h"

#include "checkers/model/Register.h"

#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"

#include <deque>

namespace amdgpulint {
namespace {

using Mask = std::vector<uint32_t>;

Mask singleRegisters(const llvm::TargetRegisterInfo &Registers) {
  Mask Bits(llvm::MachineOperand::getRegMaskSize(Registers.getNumRegs()));
  for (unsigned Id = 1; Id < Registers.getNumRegs(); ++Id)
    if (Register R = Register::named(Registers.getName(Id)); R.Count == 1 && R.Part == Half::Both)
      Bits[Id / 32] |= 1U << Id % 32;
  return Bits;
}

/// Swaps a call's mask for a shorter one, for as long as it lives.
class ShortMask {
public:
  ShortMask(const llvm::MachineOperand &Shown, Mask Listed)
      : Holder(const_cast<llvm::MachineOperand &>(Shown)), Whole(Shown.getRegMask()),
        Short(std::move(Listed)) {
    for (auto [Index, Word] : llvm::enumerate(Short))
      Word &= Whole[Index];
    Holder.setRegMask(Short.data());
  }
  ~ShortMask() { Holder.setRegMask(Whole); }
  ShortMask(const ShortMask &) = delete;
  ShortMask &operator=(const ShortMask &) = delete;

private:
  llvm::MachineOperand &Holder;
  const uint32_t *Whole;
  Mask Short;
};

} // namespace

std::string printLive(const llvm::MachineModuleInfo &Module, const llvm::MachineFunction &Code) {
  const llvm::TargetRegisterInfo &Registers = *Code.getSubtarget().getRegisterInfo();
  std::deque<ShortMask> Shortened;
  for (const llvm::MachineBasicBlock &B : Code)
    for (const llvm::MachineInstr &I : B.instrs())
      for (const llvm::MachineOperand &O : I.operands())
        // A convention's mask is printed by name.
        if (O.isRegMask() && !llvm::is_contained(Registers.getRegMasks(), O.getRegMask())) {
          static const Mask Singles = singleRegisters(Registers);
          Shortened.emplace_back(O, Singles);
        }
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::printMIR(Out, Module, Code);
  return Text;
}

// LLVM's printer first numbers all the metadata of a function's module, so the function spends
// that time in an empty one.
std::string printAlone(const llvm::MachineModuleInfo &Module, const llvm::MachineFunction &Code) {
  auto &F = const_cast<llvm::Function &>(Code.getFunction());
  llvm::Module &Home = *F.getParent();
  llvm::Module Empty("", F.getContext());
  Empty.setDataLayout(Home.getDataLayout());
  auto Next = std::next(F.getIterator());
  Empty.getFunctionList().splice(Empty.end(), Home.getFunctionList(), F.getIterator());
  std::string Text = printLive(Module, Code);
  Home.getFunctionList().splice(Next, Empty.getFunctionList(), F.getIterator());
  // Only its own module can number an unnamed variable.
  return llvm::StringRef(Text).contains("<badref>") ? printLive(Module, Code) : Text;
}

} // namespace amdgpulint
