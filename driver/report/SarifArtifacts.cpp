#include "driver/report/SarifArtifacts.h"

#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr const char *SourceRoot = "SRCROOT";
/// GitHub takes 10 MB after gzip, which shrinks listings about ten times.
constexpr size_t MostEmbeddedBytes = 48 << 20;

std::string uriPath(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += llvm::isAlnum(C) || StringRef("/-._~").contains(C)
                   ? std::string(1, C)
                   : "%" + llvm::toHex(StringRef(&C, 1));
  return Encoded;
}

Json locationOfFile(const std::string &Path) {
  if (isBelow(Path, "."))
    return {{"uri", uriPath(relativePath(Path, "."))}, {"uriBaseId", SourceRoot}};
  return {{"uri", "file://" + uriPath(absolutePath(Path).string())}};
}

} // namespace

Json SarifArtifacts::locate(const std::string &File, const Input &In, const Check *From) {
  if (From)
    if (auto Listing = From->Result.Listings.find(File); Listing != From->Result.Listings.end()) {
      size_t Number = CheckNumbers.try_emplace(From, CheckNumbers.size() + 1).first->second;
      std::string Name = File;
      llvm::replace(Name, '/', '_');
      return add({{"uri", "listings/" + llvm::utostr(Number) + "/" + uriPath(Name)}},
                 Listing->second);
    }
  // `--fix` and `--diff` hold the text of a real file too.
  if (File != In.Path || !In.HeldBytes ||
      (File != "-" && File != "/dev/stdin" && llvm::sys::fs::is_regular_file(File)))
    return add(locationOfFile(File), "");
  StringRef Bytes = In.HeldBytes->getBuffer();
  return add({{"uri", File == "-" ? "stdin" : "pipes/" + uriPath(llvm::sys::path::filename(File))}},
             Bytes.take_front(16).contains('\0') ? "" : Bytes);
}

Json SarifArtifacts::add(Json Location, StringRef Contents) {
  auto [Entry, IsNew] = IndexOfUri.try_emplace(Location["uri"], Artifacts.size());
  if (IsNew) {
    Artifacts.push_back({{"location", Location}});
    if (!Contents.empty() && Embedded + Contents.size() <= MostEmbeddedBytes) {
      Embedded += Contents.size();
      Artifacts.back()["contents"] = {{"text", Contents.str()}};
    }
  }
  Location["index"] = Entry->second;
  return Location;
}

Json SarifArtifacts::bases() {
  std::string Root = StringRef(absolutePath(".").string()).rtrim('/').str();
  return {{SourceRoot, {{"uri", "file://" + uriPath(Root) + "/"}}}};
}

} // namespace amdgpulint
