#include "driver/Lint.h"

#include "driver/input/mir/MirReader.h"
#include "driver/inspect/Inspector.h"

namespace amdgpulint {
namespace {

llvm::Error dispatch(const Source &Input, Inspector &Rules) {
  switch (Input.kind()) {
  case InputKind::Mir:
    return readMir({.Name = Input.path(), .Text = Input.text(), .Cpu = Rules.job().Cpu},
                   [&](const Snapshot &Code) { Rules.inspect(Code); });
  case InputKind::Ir:
  case InputKind::Bitcode:
  case InputKind::PassLog:
    break;

  case InputKind::Assembly:
  case InputKind::Disassembly:
  case InputKind::Binary:
    break;
  }
  return llvm::createStringError("this kind of input cannot be checked");
}

} // namespace

Outcome lint(const Job &Task, const Source &Input) {
  Outcome Result;
  Inspector Rules(Task, Result);
  llvm::handleAllErrors(dispatch(Input, Rules),
                        [&](const llvm::ErrorInfoBase &E) { Rules.notChecked({E.message()}); });
  return Result;
}

} // namespace amdgpulint
