/// \file
/// What a reader hands over: the model of a function, and the way back from it to text.
#pragma once

#include "checkers/core/Context.h"
#include "driver/support/Outcome.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace amdgpulint {

/// A place in the original source, as debug information gives it; nothing without a line or a file.
inline std::optional<Region> sourceRegion(llvm::StringRef Folder, llvm::StringRef File,
                                          unsigned Line, unsigned Column) {
  if (!Line || File.empty())
    return std::nullopt;
  llvm::SmallString<128> Path(File);
  llvm::sys::path::make_absolute(Folder, Path);
  llvm::sys::path::remove_dots(Path);
  return Region{Path.str().str(), Line, Column};
}

/// Whether \p Where is in a library that was installed. Code that is inlined from there is shown
/// at its call.
inline bool isInLibrary(const Region &Where) {
  llvm::StringRef File = Where.File;
  return File.contains("-packages/") ||
         llvm::any_of(std::array{"/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/bin/",
                                 "/opt/rocm"},
                      [&](llvm::StringRef Root) { return File.starts_with(Root); });
}

/// Turns places into lines. It is asked only when there is a finding, so it may be slow to start.
class Listing {
public:
  virtual ~Listing() = default;

  /// Everything but `Step::Text`. If the code is not in the input, its text goes into \p Into.
  virtual Step locate(const Function &F, Place At, Outcome &Into) const = 0;

  /// The line of the input that best stands for \p At, if `locate` points outside the input.
  virtual std::optional<Region> locateInInput(const Function & /*F*/, Place /*At*/) const {
    return std::nullopt;
  }

  /// Who wrote \p I, apart from what `Instruction::IsFromInlineAsm` says.
  virtual FaultOrigin writerOf(const Function & /*F*/, InstrId /*I*/) const {
    return FaultOrigin::Compiler;
  }

  /// Empty if editing the line of \p I edits it and nothing else. Otherwise, what is wrong with
  /// that line: "also holds a label".
  virtual llvm::StringRef whyNotEditable(const Function & /*F*/, InstrId /*I*/) const { return ""; }

  /// The lines that open and close the MIR bundle that holds \p I, if one does.
  virtual std::vector<unsigned> bundleLines(const Function & /*F*/, InstrId /*I*/) const {
    return {};
  }
};

struct Snapshot {
  Snapshot(Function Code, std::shared_ptr<const Listing> Text)
      : Analyses(std::make_shared<Context>(std::move(Code))), Text(std::move(Text)) {}

  const Function &function() const { return Analyses->function(); }

  std::shared_ptr<Context> Analyses;
  std::shared_ptr<const Listing> Text;
};

} // namespace amdgpulint
