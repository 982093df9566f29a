/// \file
/// The files that a SARIF run points into: the user's by URI, and ours with their text embedded.
#pragma once

#include "driver/report/Report.h"
#include "driver/support/Json.h"

namespace amdgpulint {

class SarifArtifacts {
public:
  /// An `artifactLocation` for the input, a source file, or a listing of \p From.
  Json locate(const std::string &File, const Input &In, const Check *From = nullptr);

  /// The run's `artifacts`, which the locations index.
  Json takeAll() { return std::move(Artifacts); }
  /// The run's `originalUriBaseIds`.
  static Json bases();

private:
  Json add(Json Location, llvm::StringRef Contents);

  Json Artifacts = Json::array();
  std::map<std::string, size_t> IndexOfUri;
  /// Two checks may give their listings the same name.
  std::map<const Check *, size_t> CheckNumbers;
  size_t Embedded = 0;
};

} // namespace amdgpulint
