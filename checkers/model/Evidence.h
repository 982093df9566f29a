/// \file
/// How well a fact about the hardware is established.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace amdgpulint {

enum class Grade : uint8_t {
  /// AMD's ISA manual, an erratum, or a public report of wrong results. A breach is an error.
  Documented,
  /// Compilers respect it, and nothing speaks against them. A breach is a warning.
  Believed,
  /// The manual says that it is not needed, or shipped kernels omit it wholesale. A breach is a
  /// warning that is given only on request.
  Cautious,
};

struct Evidence {
  Grade Strength = Grade::Documented;
  /// Where to read it: "CDNA3 ISA manual, table 11".
  llvm::StringRef Source;
};

constexpr Evidence documented(llvm::StringRef Source) { return {Grade::Documented, Source}; }
constexpr Evidence believed(llvm::StringRef Source) { return {Grade::Believed, Source}; }
constexpr Evidence cautious(llvm::StringRef Source) { return {Grade::Cautious, Source}; }

inline llvm::StringRef nameOf(Grade Strength) {
  return Strength == Grade::Documented ? "documented"
         : Strength == Grade::Believed ? "believed"
                                       : "cautious";
}

} // namespace amdgpulint
