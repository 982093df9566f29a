/// \file
/// The evidence that several hazards share. An erratum is a fault that AMD, or Mesa's list of
/// hardware bugs, describes as one.
#pragma once

#include "checkers/model/Evidence.h"

namespace amdgpulint::hazard {

inline constexpr Evidence WaitStateTable =
    documented("AMD's ISA manuals, 4.5: Required Software-inserted Wait States");
inline constexpr Evidence MatrixTable =
    documented("AMD's CDNA ISA manuals, chapter 7: Opcodes Required NOPs");
inline constexpr Evidence MesaErrata = documented("Mesa's README-ISA.md: Hardware Bugs");
inline constexpr Evidence LlvmPads = believed("LLVM's GCNHazardRecognizer.cpp");
inline constexpr Evidence NewerLlvmPads =
    believed("LLVM's GCNHazardRecognizer.cpp, after release 22");

} // namespace amdgpulint::hazard
