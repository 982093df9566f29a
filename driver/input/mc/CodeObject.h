/// \file
/// The code in an AMDGPU ELF file, and what its symbols and kernel descriptors say about it.
#pragma once

#include "checkers/model/Function.h"
#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>

namespace amdgpulint {

/// What a kernel descriptor says.
struct Kernel {
  /// 0 if it does not say.
  unsigned WaveSize = 0;
  bool CuMode = false, TgSplit = false;
  bool LacksScratch = false;
  /// Null for a fragment, and for code object version 2.
  std::shared_ptr<KernelDescriptor> Resources;
};

/// A stretch of a section that holds one function, or several if no symbol tells them apart.
struct Span {
  /// Empty for code that no function symbol covers.
  llvm::StringRef Name;
  uint32_t Begin = 0, End = 0;
  /// A symbol gave its size, as compilers do.
  bool IsSized = false;
  std::optional<Kernel> Descriptor;
  /// What lies ahead of the code, in a kernel of code object version 2.
  uint32_t HeaderBytes = 0;
  /// Compilers let code run into its end where that is unreachable, or where a shader's epilog
  /// follows.
  bool MayBeCompiled = false;
  /// It is assembly with no sign of a compiler, so not even a branch may lead to its end.
  bool IsHandWritten = false;
  /// As the lane masks in its text show it; 0 if they do not.
  unsigned WaveSize = 0;
  /// Its symbol is or was seen by other files.
  bool IsExported = false;
};

/// A comment or directive of assembly that stands for a meta instruction.
struct Remark {
  /// The offset of the instruction that follows.
  uint32_t Offset = 0;
  const Opcode *Op = nullptr;
  Register Defines;
  uint32_t Origin = 0;
  /// A label lies between it and that instruction, so a branch to the label skips it.
  bool PrecedesLabel = false;
};

struct CodeSection {
  unsigned Index = 0;
  llvm::StringRef Name;
  uint64_t Address = 0;
  llvm::ArrayRef<uint8_t> Bytes;
  /// In order, and covering all of `Bytes`.
  std::vector<Span> Spans;
  /// Every symbol, by offset.
  std::map<uint32_t, llvm::StringRef> Labels;
  /// By the offset of the field to patch: the offset that it refers to, if in this section.
  std::map<uint32_t, std::optional<uint32_t>> Relocations;
  /// The same for any section: its index, which is 0 for another file, and the offset in it.
  std::map<uint32_t, std::pair<unsigned, uint32_t>> Referents;
  /// By offset.
  std::vector<Remark> Remarks;
  /// The offsets, in order, of the branches that are known to lead nowhere.
  std::vector<uint32_t> DeadEnds;

  /// The relocation that patches the bytes from \p Begin to \p End, or null.
  const decltype(Relocations)::value_type *relocationIn(uint32_t Begin, uint32_t End) const {
    auto Found = Relocations.lower_bound(Begin);
    return Found != Relocations.end() && Found->first < End ? &*Found : nullptr;
  }
};

struct CodeObject {
  /// Its `Cpu` is empty if the file names none.
  Target Chip;
  std::vector<CodeSection> Sections;
  /// Its text shows the wave size of `Chip`, which is otherwise only the default.
  bool ShowsWaveSize = false;
  /// It is a binary that lacks what compilers put into every one.
  bool IsHandWritten = false;
  /// Its functions then follow the usual convention.
  bool IsForHsa = false;
  /// It is for PAL or Mesa, or of code object version 2, so it has no kernel descriptors.
  bool HasOtherSettings = false;
};

/// \p Elf must outlive the result. \p Kernels are known beside those that it has descriptors for.
llvm::Expected<CodeObject> readCodeObject(llvm::StringRef Elf,
                                          llvm::StringMap<Kernel> Kernels = {});

} // namespace amdgpulint
