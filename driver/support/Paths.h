/// \file
/// Spells paths so that they mean the same on another machine. Links are not followed.
#pragma once

#include <filesystem>

namespace amdgpulint {

inline std::filesystem::path absolutePath(const std::filesystem::path &Path) {
  std::error_code NoCurrentDirectory;
  return std::filesystem::absolute(Path, NoCurrentDirectory).lexically_normal();
}

/// The way from \p Directory to \p Path.
inline std::string relativePath(const std::filesystem::path &Path,
                                const std::filesystem::path &Directory) {
  return absolutePath(Path).lexically_relative(absolutePath(Directory));
}

inline bool isBelow(const std::filesystem::path &Path, const std::filesystem::path &Directory) {
  return !(relativePath(Path, Directory) + "/").starts_with("../");
}

} // namespace amdgpulint
