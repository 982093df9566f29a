/// \file
/// One snapshot of a function, with the analyses that have been asked for so far.
#pragma once

#include "checkers/model/Function.h"

#include <memory>

namespace amdgpulint {

/// Holds one value of each type that has been asked for.
class Store {
public:
  /// On first use the value is built from \p Arguments.
  template <typename T, typename... Args> T &get(Args &...Arguments) {
    static const char Key = 0;
    for (auto &[Id, Value] : Values)
      if (Id == &Key)
        return *static_cast<T *>(Value.get());
    auto Value = std::make_shared<T>(Arguments...);
    Values.emplace_back(&Key, Value);
    return *Value;
  }

private:
  llvm::SmallVector<std::pair<const void *, std::shared_ptr<void>>> Values;
};

class Context {
public:
  explicit Context(Function Code) : Code(std::move(Code)) {}
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;

  const Function &function() const { return Code; }

  /// An analysis is any class that can be built from a `Context &`. It is built on first use.
  template <typename Analysis> Analysis &get() { return Analyses.get<Analysis>(*this); }

  /// What rules keep about the functions of this compile. Functions reach a rule callees first,
  /// where the input tells that order. Blame then shows it some again, as they were after earlier
  /// passes, so a rule should keep the first fact that it has about each.
  Store &module() {
    if (!Module)
      Module = std::make_shared<Store>();
    return *Module;
  }
  void joinModule(std::shared_ptr<Store> Shared) { Module = std::move(Shared); }

private:
  Function Code;
  Store Analyses;
  std::shared_ptr<Store> Module;
};

} // namespace amdgpulint
