/// \file
/// Makes the findings on what a compiler has made of a source file point at the user's own files.
#pragma once

#include "driver/compile/clang/Preprocessed.h"
#include "driver/input/Source.h"
#include "driver/support/LineTable.h"
#include "driver/support/Outcome.h"

#include <filesystem>

namespace amdgpulint {

class SourcePlaces {
public:
  /// Paths in findings are to hold in the directory that is the working one now.
  explicit SourcePlaces(const Source &Input);

  /// \p Part is the outcome for \p Ir. The names of its listings get \p Prefix.
  void relocateCompiled(Outcome &Part, const Source &Ir, const std::string &Prefix);
  /// \p Part is the outcome for the first of \p Files.
  void relocatePreprocessed(Outcome &Part, llvm::ArrayRef<PreprocessedFile> Files);

private:
  /// Spells the file as the user would, and quotes the line if \p Where has no text.
  void relocate(Region &Where);

  struct OpenFile {
    std::string Name, Text;
    LineTable Lines;
  };
  const Source &Input;
  std::filesystem::path WorkingDirectory, RealInput;
  std::map<std::string, OpenFile> Opened;
};

} // namespace amdgpulint
