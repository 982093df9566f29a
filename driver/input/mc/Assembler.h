/// \file
/// Assembles text with LLVM's own assembler, macros and all, and remembers the line that each
/// instruction came from. Assembly and binaries then share everything else, and so get the same
/// findings.
#pragma once

#include "driver/input/mc/CodeObject.h"
#include "driver/support/AssemblerOptions.h"

namespace amdgpulint {

class Expansions;

/// An instruction, or data among instructions.
struct Statement {
  uint32_t Offset = 0;
  /// In the text itself: for an expansion, the line that asked for it.
  uint32_t Line = 0;
  /// In bytes from 0.
  uint32_t Column : 29 = 0;
  /// From a macro, a repetition or an included file.
  uint32_t IsExpanded : 1 = false;
  /// The size of the lane mask that it names, in registers; 0 if it names none.
  uint32_t MaskCells : 2 = 0;
  /// As `.loc` gave them. The file indexes `Assembled::SourceFiles`.
  uint32_t SourceFile = 0, SourceLine = 0, SourceColumn = 0;
  /// If it is expanded, its place in `Assembled::Texts`.
  const char *ExpandedAt = nullptr;
};

/// An origin with this bit is not an offset: the rest indexes `AssembledSection::RemarkStatements`.
constexpr uint32_t FirstRemarkOrigin = 1U << 31;

struct AssembledSection {
  /// By offset.
  std::vector<Statement> Statements;
  std::vector<Remark> Remarks;
  std::vector<Statement> RemarkStatements;
};

struct Assembled {
  /// A relocatable object, without metadata, descriptors or debug information.
  llvm::SmallVector<char, 0> Elf;
  llvm::StringMap<Kernel> Kernels;
  /// By index in the object.
  std::map<unsigned, AssembledSection> Sections;
  std::vector<std::string> SourceFiles;
  std::shared_ptr<Expansions> Texts;
  /// Those written as such, and whether any may be written as data.
  size_t InstructionCount = 0;
  bool HasDataInCode = false;
  /// Statements that do not assemble. Each has left bytes that do not decode.
  std::vector<std::string> Errors;
};

/// \p Chip must pass `checkDecodable`. `.include` looks last in the folder of \p Path.
llvm::Expected<Assembled> assemble(llvm::StringRef Text, llvm::StringRef Path, const Target &Chip,
                                   const AssemblerOptions &Options = {});

/// What may name the chip among all that the assembler meets: past comments and conditionals, and
/// through macros and included files. Nothing if it fails before it has met any.
std::optional<std::string> liveDeclarations(llvm::StringRef Text, llvm::StringRef Path,
                                            const Target &Chip, const AssemblerOptions &Options);

} // namespace amdgpulint
