#include "driver/check/Lint.h"

namespace amdgpulint {
namespace {

llvm::Error dispatch(const Source &Input, Inspector &Rules) {
  bool IsCompared = !Rules.job().ComparedWith.empty();
  if (!IsCompared &&
      llvm::is_contained({InputKind::Ir, InputKind::Bitcode, InputKind::Mir, InputKind::PassLog},
                         Input.kind()))
    return checkLlcInput(Input, Rules);
  if (llvm::Error Mistake = checkUnusedArguments(Rules.job()))
    return Mistake;
  return IsCompared ? compareFiles(Input, Rules) : checkEncoded(Input, Rules);
}

} // namespace

Outcome lint(const Job &Task, const Source &Input) {
  Outcome Result;
  Inspector Rules(Task, Input, Result);
  Rules.recordFailure(dispatch(Input, Rules));
  return Result;
}

} // namespace amdgpulint
