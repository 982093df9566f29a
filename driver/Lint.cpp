#include "driver/Lint.h"

#include "driver/inspect/Encoded.h"
#include "driver/inspect/Inspector.h"
#include "driver/pipeline/Compare.h"
#include "driver/pipeline/Pipeline.h"

namespace amdgpulint {
namespace {

llvm::Error dispatch(const Source &Input, Inspector &Rules) {
  if (!Rules.job().ComparedWith.empty())
    return compareFiles(Input, Rules);
  switch (Input.kind()) {
  case InputKind::Ir:
  case InputKind::Bitcode:
  case InputKind::Mir:
  case InputKind::PassLog:
    return checkLlcInput(Input, Rules);

  case InputKind::Assembly:
  case InputKind::Disassembly:
  case InputKind::Binary:
    return checkEncoded(Input, Rules);
  }
  return llvm::createStringError("this kind of input cannot be checked");
}

} // namespace

Outcome lint(const Job &Task, const Source &Input) {
  Outcome Result;
  Inspector Rules(Task, Input, Result);
  llvm::handleAllErrors(dispatch(Input, Rules),
                        [&](const llvm::ErrorInfoBase &E) { Rules.notChecked({E.message()}); });
  return Result;
}

} // namespace amdgpulint
