/// \file
/// The registers and the stack that code needs its kernel to ask for. Every figure is a lower
/// bound: what cannot be worked out counts for nothing.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct Demand {
  uint64_t Amount = 0;
  /// The instruction that needs the most, or the call that leads to it.
  InstrId At = 0;
  bool IsOfCallee = false;

  void raise(Demand Other) { *this = Other.Amount > Amount ? Other : *this; }
};

struct Footprint {
  /// One more than the highest register.
  Demand Vgprs, Agprs, Sgprs;
  /// In bytes for each lane, from where the stack pointer stood at entry.
  Demand Stack;
  /// 1 if it uses that register.
  Demand Vcc, FlatScratch;
  /// 1 if it allocates an amount of stack that is known only as it runs.
  Demand DynamicStack;

  struct Call {
    InstrId At;
    /// Where the callee's stack starts.
    uint64_t StackBelow;
    /// Empty unless MIR names the callee.
    std::string Callee;
  };
  std::vector<Call> Calls;

  void addCallee(const Call &Site, const Footprint &Callee);
};

/// Whether MIR lists an object on its stack that is allocated as it runs.
bool hasVariableObject(const Function &F);

/// Of the function's own code.
struct OwnFootprint : Footprint {
  explicit OwnFootprint(Context &Ctx);
};

/// With that of the callees in the same file, or in the same compile as far as they were noted.
Footprint wholeFootprint(Context &Ctx);

/// Keeps the footprint of a function of a compile for its callers.
void noteFootprint(Context &Ctx);

} // namespace amdgpulint
