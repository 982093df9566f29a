#include "driver/support/Paths.h"

#include <algorithm>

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
  // Links are followed as far down as gives the way that climbs least.
  auto Climbs = [](const path &Way) { return std::ranges::count(Way, ".."); };
  path Best = Whole.lexically_relative(Home), Above;
  for (const path &Step : Whole.parent_path()) {
    Above /= Step;
    path Way = (realPath(Above) / Whole.lexically_relative(Above)).lexically_relative(Home);
    if (Climbs(Way) <= Climbs(Best))
      Best = Way;
  }
  return Best;
}

std::string relativePath(const path &Path, const path &Directory) {
  path Spelt = absolutePath(Path).lexically_relative(absolutePath(Directory));
  return leadsDown(Spelt) ? Spelt.string() : realRelativePath(Path, Directory);
}

bool isBelow(const path &Path, const path &Directory) {
  return leadsDown(relativePath(Path, Directory));
}

} // namespace amdgpulint
