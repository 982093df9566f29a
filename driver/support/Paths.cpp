#include "driver/support/Paths.h"

using std::filesystem::path;

namespace amdgpulint {
namespace {

bool leadsDown(const path &Way) { return Way.empty() || *Way.begin() != ".."; }

} // namespace

path absolutePath(const path &Path) {
  std::error_code NoCurrentDirectory;
  return std::filesystem::absolute(Path, NoCurrentDirectory).lexically_normal();
}

path realPath(const path &Path) {
  std::error_code Failure;
  path Real = std::filesystem::weakly_canonical(std::filesystem::absolute(Path, Failure), Failure);
  return Failure ? absolutePath(Path) : Real;
}

std::string realRelativePath(const path &Path, const path &Directory) {
  path Home = realPath(Directory), Whole = absolutePath(Path);
  // After a link, `..` goes elsewhere than its spelling says.
  if (realPath(Whole) != realPath(Path))
    Whole = realPath(Path);
  for (path Above = Whole.parent_path(); Above.has_relative_path(); Above = Above.parent_path())
    if (path Real = realPath(Above);
        leadsDown(Real.lexically_relative(Home)) || leadsDown(Home.lexically_relative(Real)))
      return (Real / Whole.lexically_relative(Above)).lexically_relative(Home);
  return Whole.lexically_relative(Home);
}

std::string relativePath(const path &Path, const path &Directory) {
  path Spelt = absolutePath(Path).lexically_relative(absolutePath(Directory));
  return leadsDown(Spelt) ? Spelt.string() : realRelativePath(Path, Directory);
}

bool isBelow(const path &Path, const path &Directory) {
  return leadsDown(relativePath(Path, Directory));
}

} // namespace amdgpulint
