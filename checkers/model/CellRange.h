/// \file
/// A run of physical cells as a set.
#pragma once

#include "checkers/model/Abi.h"

namespace amdgpulint {

inline CellSet cellsBetween(Cell First, Cell End) {
  return ~CellSet() >> (cell::PhysicalEnd - (End - First)) << First;
}

} // namespace amdgpulint
