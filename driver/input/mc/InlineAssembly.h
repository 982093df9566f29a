/// \file
/// Reads inline assembly with LLVM's assembler, so that rules see the instructions in it.
#pragma once

#include "checkers/core/Finding.h"
#include "checkers/model/Function.h"

namespace amdgpulint {

/// The text of the `INLINEASM` \p Asm with its operands filled in, as llc would print it. \p Number
/// stands for `${:uid}`. Nothing if it names an operand that cannot be printed.
std::optional<std::string> printInlineAsm(const Function &F, const Instruction &Asm,
                                          unsigned Number);

/// Puts after each `INLINEASM` the instructions that it assembles to, with its `Origin`, and splits
/// its block where they branch. If it cannot, it sets `F.UnreadAssembly` and changes nothing else.
/// Code that has yet to get its waits is left alone, so `F.Done` must be set.
///
/// \p ModuleAssembly may define macros and symbols. Code in it sets `F.ModuleHasCode`.
void expandInlineAsm(Function &F, llvm::StringRef ModuleAssembly);

/// For a place that was assembled from an `INLINEASM`, that instruction, and its operand for the
/// same register if it has one. Any other place is returned as it is.
Place placeInStatement(const Function &F, Place At);

} // namespace amdgpulint
