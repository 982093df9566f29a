/// \file
/// Sees each directive before LLVM does. It takes those of AMDGPU itself, which LLVM accepts only
/// in the dialect of its own release, and keeps the others from asking for unbounded work.
#pragma once

#include "driver/input/mc/Metadata.h"
#include "driver/input/mc/StatementLog.h"

#include "llvm/MC/MCParser/MCTargetAsmParser.h"

namespace amdgpulint {

/// For all that macros, repetitions and included files add to the text, and for the object.
constexpr uint64_t MaxExpansionBytes = 128 << 20;

class Directives final : public llvm::AsmCommentConsumer {
public:
  Directives(llvm::MCAsmParser &Parser, StatementLog &Log, llvm::StringMap<Kernel> &Kernels)
      : Parser(Parser), Log(Log), Kernels(Kernels) {}

  /// `NoMatch` leaves the directive to LLVM.
  llvm::ParseStatus parse(const llvm::AsmToken &Directive);

  /// Ends the assembly at the next directive, which every expansion ends in.
  void stop(llvm::SMLoc At, const llvm::Twine &Reason);
  const std::optional<std::string> &stoppedFor() const { return Stopped; }

  /// Fills in what the descriptors ask for, once every symbol has its value.
  void finishKernels(const Target &Chip);

  /// Copies into \p Into what may name the chip, and stops at a directive that does.
  void seekTarget(std::string &Into) { Declarations = &Into; }

  bool isInCode() const;
  bool hasPutDataInCode() const { return HasPutDataInCode; }

private:
  /// Called at the end of every line.
  void HandleComment(llvm::SMLoc At, llvm::StringRef Comment) override;
  llvm::ParseStatus parseAmdgpu(llvm::StringRef Name, llvm::SMLoc At);
  llvm::ParseStatus parseField(llvm::StringRef Name);
  llvm::ParseStatus skipBlock(llvm::StringRef Name, llvm::SMLoc At);
  llvm::ParseStatus skipStatement();
  llvm::ParseStatus checkCount(llvm::SMLoc At, uint64_t BytesEach);
  llvm::ParseStatus checkInclude(llvm::SMLoc At, bool IsText);
  /// Whether the budget has room for \p Count times \p BytesEach more. If not, it stops.
  bool hasRoomFor(llvm::SMLoc At, uint64_t Count, uint64_t BytesEach);

  llvm::MCAsmParser &Parser;
  StatementLog &Log;
  llvm::StringMap<Kernel> &Kernels;
  Kernel *Current = nullptr;
  std::string *Declarations = nullptr;
  /// The `.amdhsa_` directives of each kernel, by the rest of their names.
  std::map<const Kernel *, llvm::StringMap<const llvm::MCExpr *>> Fields;
  MetadataByKernel Metadata;
  std::optional<std::string> Stopped;
  std::vector<std::string> Macros;
  unsigned CountedBuffers = 1, Includes = 0;
  uint64_t Spent = 0;
  bool HasPutDataInCode = false;
};

} // namespace amdgpulint
