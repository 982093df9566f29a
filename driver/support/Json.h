/// \file
/// What the writers of JSON share. It is slow to compile.
#pragma once

#include "llvm/Support/JSON.h"

#include <nlohmann/json.hpp>

namespace amdgpulint {

using Json = nlohmann::ordered_json;

Json arrayOf(const auto &Items, const auto &Convert) {
  Json Array = Json::array();
  for (const auto &Item : Items)
    Array.push_back(Convert(Item));
  return Array;
}

/// Writes a document one value at a time, as a tree of thousands of findings takes ten times the
/// memory of their text.
class JsonStream : public llvm::json::OStream {
public:
  explicit JsonStream(llvm::raw_ostream &Out) : OStream(Out, /*IndentSize=*/2) {}

  void members(const Json &Object) {
    for (const auto &Member : Object.items()) {
      attributeBegin(Member.key());
      write(Member.value());
      attributeEnd();
    }
  }
  void list(llvm::StringRef Key, const auto &Items, const auto &Convert, bool OneALine = false) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        OneALine ? writeLine(Convert(Item)) : write(Convert(Item));
    });
  }

private:
  void write(const Json &Value) {
    if (Value.is_object())
      object([&] { members(Value); });
    else if (Value.is_array())
      array([&] { llvm::for_each(Value, [&](const Json &Item) { write(Item); }); });
    else
      writeLine(Value);
  }
  /// Bytes that are not UTF-8 become U+FFFD.
  void writeLine(const Json &Value) {
    rawValue(Value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace));
  }
};

/// Writes an object, whose members \p Write writes.
inline void writeJsonDocument(llvm::raw_ostream &Out,
                              llvm::function_ref<void(JsonStream &)> Write) {
  JsonStream Stream(Out);
  Stream.object([&] { Write(Stream); });
  Out << '\n';
}

} // namespace amdgpulint
