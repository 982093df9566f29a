/// \file
/// `.amdgpu-lint.yaml`: a project's rules, levels and arguments, for all files and for some.
#pragma once

#include "driver/gate/KnownCauses.h"

#include "llvm/Support/Error.h"

#include <map>

namespace amdgpulint {

struct Settings {
  /// Empty for all rules.
  std::vector<std::string> Select;
  std::vector<std::string> Ignore;
  std::map<std::string, Level> Levels;
  std::optional<bool> Strict;
  std::optional<unsigned> Effort;
  /// As `--mcpu`, but it leaves `RUN:` lines in force.
  std::string Cpu;
  std::vector<std::string> LlcArguments;
  /// Left out of a directory's files.
  std::optional<bool> Exclude;
  /// The same for all files of a project. Null outside a project.
  std::shared_ptr<const KnownCauses> Known;
};

struct ProjectFile {
  struct Override {
    /// A glob for a file, or for a directory above it.
    std::string Match;
    Settings Changes;
  };
  Settings Defaults;
  std::vector<Override> Paths;
  KnownCauses Known;

  /// \p Path is relative to the project file's directory. Later overrides win.
  Settings settingsFor(llvm::StringRef Path) const;
};

llvm::Expected<ProjectFile> parseProjectFile(llvm::StringRef Text, const std::string &Path = "");

/// Fails for the first of \p Names that is no `RULE` or `RULE/KIND`, and suggests one that is.
llvm::Error checkRuleNames(llvm::ArrayRef<std::string> Names);

/// Finds the project file of each input, and reads each only once.
class ProjectFiles {
public:
  /// With no \p Chosen file, an input's is the nearest in its directory or above.
  explicit ProjectFiles(std::string Chosen) : Chosen(std::move(Chosen)) {}

  llvm::Expected<Settings> settingsFor(const std::string &InputPath);

private:
  std::string Chosen;
  std::map<std::string, ProjectFile> Loaded;
};

} // namespace amdgpulint
