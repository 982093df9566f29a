/// \file
/// Rewrites an IR input for llc, in ways that leave the code of the functions that we look at
/// alone.
#pragma once

#include "driver/input/Source.h"

namespace amdgpulint {

/// \p Module with no body but those of \p Names and of the functions that they use. Nothing if that
/// would leave out no function, or the module is not IR that we can rewrite.
std::optional<Source> cutModule(const Source &Module, llvm::ArrayRef<llvm::StringRef> Names);

/// \p Module with names for its unnamed values, as `nameValues` gives them, if it can be rewritten.
Source withNamedValues(const Source &Module);

} // namespace amdgpulint
