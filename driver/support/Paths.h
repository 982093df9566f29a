/// \file
/// Compares paths, and spells them so that they mean the same on another machine.
#pragma once

#include <filesystem>

namespace amdgpulint {

/// Links are not followed.
std::filesystem::path absolutePath(const std::filesystem::path &Path);
/// With every link followed, as far as the path exists.
std::filesystem::path realPath(const std::filesystem::path &Path);

/// The way from where \p Directory really is to \p Path. A link that leads out of the tree, as to a
/// library that each machine keeps elsewhere, stays in it.
std::string realRelativePath(const std::filesystem::path &Path,
                             const std::filesystem::path &Directory);
/// The same, but a path that is spelt as lying below \p Directory keeps its spelling.
std::string relativePath(const std::filesystem::path &Path, const std::filesystem::path &Directory);
bool isBelow(const std::filesystem::path &Path, const std::filesystem::path &Directory);

} // namespace amdgpulint
