/// \file
/// What the writers of JSON share. It is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

namespace amdgpulint {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD. With an \p Indent of -1 the result is one line.
inline std::string serialize(const Json &Document, int Indent = 2) {
  return Document.dump(Indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

Json arrayOf(const auto &Items, const auto &Convert) {
  Json Array = Json::array();
  for (const auto &Item : Items)
    Array.push_back(Convert(Item));
  return Array;
}

} // namespace amdgpulint
