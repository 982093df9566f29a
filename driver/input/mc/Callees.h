/// \file
/// Finds the function of a code object that a call goes to, and what it does to the registers. Few
/// calls are ever asked about, so a callee is read again when one is.
#pragma once

#include "checkers/core/Context.h"
#include "driver/input/mc/CodeObject.h"

namespace amdgpulint {

class Callees {
public:
  using Functions = std::vector<std::shared_ptr<Context>>;
  using SpanReader = std::function<Functions(const CodeSection &, const Span &)>;

  Callees(const CodeObject &Object, SpanReader Read) : Object(Object), Read(std::move(Read)) {}

  /// See `Function::FindCallee`.
  const CallEffect &find(const CodeSection &From, uint32_t Origin, int32_t Added);

private:
  struct Callee {
    std::shared_ptr<Context> Code;
    std::optional<CallEffect> Effect;
  };

  const CallEffect &at(const CodeSection &Section, uint32_t Offset);

  const CodeObject &Object;
  SpanReader Read;
  /// By the offset of their first instruction.
  std::map<const Span *, std::map<uint32_t, Callee>> Known;
  unsigned Depth = 0;
};

} // namespace amdgpulint
