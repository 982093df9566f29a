/// \file
/// One snapshot of a function, with the analyses that have been asked for so far.
#pragma once

#include "checkers/model/Function.h"

#include <memory>

namespace amdgpulint {

class Context {
public:
  explicit Context(Function Code) : Code(std::move(Code)) {}
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;

  const Function &function() const { return Code; }

  /// An analysis is any class that can be built from a `Context &`. It is built on first use.
  template <typename Analysis> Analysis &get() {
    static const char Key = 0;
    for (auto &[Id, Result] : Results)
      if (Id == &Key)
        return *static_cast<Analysis *>(Result.get());
    auto Result = std::make_shared<Analysis>(*this);
    Results.emplace_back(&Key, Result);
    return *Result;
  }

private:
  Function Code;
  llvm::SmallVector<std::pair<const void *, std::shared_ptr<void>>> Results;
};

} // namespace amdgpulint
