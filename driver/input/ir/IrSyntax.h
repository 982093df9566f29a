/// \file
/// Just enough of the syntax of `.ll`, in any release, to find and rewrite a statement. Every
/// result is a slice of the text that was given.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

/// Takes the next word: up to a space or a comma outside brackets and quotes. A comma, an `=` and a
/// closing bracket that nothing opened are words of their own. Empty at the end of the text.
llvm::StringRef takeIrWord(llvm::StringRef &Text);

llvm::SmallVector<llvm::StringRef> irWordsOf(llvm::StringRef Text);

/// Calls \p Each with every `%name` outside strings and comments, the `%` included.
void forEachLocal(llvm::StringRef Text, llvm::function_ref<void(llvm::StringRef)> Each);

/// The name at the start of \p Text, bare or quoted with LLVM's `\5C` escapes.
std::string readLlvmName(llvm::StringRef Text);

/// From the start of \p First to the end of \p Last.
inline llvm::StringRef spanning(llvm::StringRef First, llvm::StringRef Last) {
  return {First.begin(), static_cast<size_t>(Last.end() - First.begin())};
}

struct IrStatement {
  /// Without comment; it may run over several lines.
  llvm::StringRef Whole;
  /// `%name`, if it has one.
  llvm::StringRef Result;
  /// What follows the `=`, or all of it.
  llvm::StringRef Operation;
};

struct IrBlock {
  /// Without its colon. Empty if the block has none.
  llvm::StringRef Label;
  /// Debug records and calls of debug intrinsics are left out, as LLVM's parser leaves them out.
  llvm::SmallVector<IrStatement, 0> Statements;
};

struct IrDefinition {
  /// From `define` to the opening brace, and from there to the closing one.
  llvm::StringRef Header, Body;
  llvm::SmallVector<IrBlock, 0> Blocks;
};

/// For both, \p Text starts at a `define`.
llvm::StringRef headerOf(llvm::StringRef Text);
IrDefinition splitDefinition(llvm::StringRef Text);

struct IrOperand {
  llvm::StringRef Type, Value;
  bool IsInreg = false;
};

struct IrCall {
  llvm::StringRef ResultType;
  /// Without its `@`; empty for inline assembly and an indirect call.
  std::string Callee;
  /// The text of inline assembly.
  llvm::StringRef Assembly;
  llvm::SmallVector<IrOperand> Arguments;
};

std::optional<IrCall> splitCall(const IrStatement &Statement);
llvm::SmallVector<IrOperand> parametersOf(llvm::StringRef Header);

/// The type that leads \p Words, of which a typed pointer takes several.
llvm::StringRef leadingType(llvm::ArrayRef<llvm::StringRef> Words);

/// For a keyword of another release: overwrites the one at \p Offset with spaces, with its
/// argument, wherever it stands in \p Text. With \p LacksArgument it is the keyword before \p
/// Offset, and only where it has no argument. Returns false if there is no such keyword.
bool blankForeignWord(std::string &Text, size_t Offset, bool LacksArgument);

} // namespace amdgpulint
