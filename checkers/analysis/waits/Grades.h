/// \file
/// The kinds of missing wait, each with the evidence that the hardware needs it. The first few
/// are what the counters are for, and need none.
#pragma once

#include "checkers/core/Finding.h"

namespace amdgpulint::wait_kind {

constexpr FindingKind graded(FindingKind Kind, Grade Strength, llvm::StringRef Source) {
  Kind.Ground = Evidence{Strength, Source};
  return Kind;
}

// clang-format off
inline constexpr FindingKind Result = {
    "result", "a register is used while a load, a message or a barrier may still write it"};
inline constexpr FindingKind LateSource = {
    "late-source", "a source is overwritten that an export, GDS or a store on gfx6 has yet to read"};
inline constexpr FindingKind LdsTransfer = {
    "lds-transfer", "LDS is accessed while a load into it is outstanding"};
inline constexpr FindingKind LdsSource = {
    "lds-source", "on gfx1250, LDS is overwritten that an async store has yet to read"};
inline constexpr FindingKind Call = {
    "call", "a function does not wait for its caller's loads, or for its own before it returns"};
inline constexpr FindingKind Ordering = {
    "ordering", "a release or an acquire does not wait for what it orders"};

inline constexpr FindingKind Replay = {
    "replay", "on gfx1250, a source is overwritten while a page fault may replay its access",
    {{Grade::Documented, "AMD's CDNA5 ISA guide, table 25, in a third party's summary"}}};
inline constexpr FindingKind ReplayInUnknownMode = graded(Replay, Grade::Believed,
    "LLVM waits for it, and this code does not show whether bit 25 of MODE is set");
inline constexpr FindingKind ReplayOfTransfer = graded(Replay, Grade::Believed,
    "LLVM after 22 waits for async transfers too");
inline constexpr FindingKind ReplayInFirstMode = graded(Replay, Grade::Cautious,
    "AMD's StinkyTofu assembler says that the hardware waits until bit 25 of MODE is set");
inline constexpr FindingKind RepeatedAtomic = {
    "repeated-atomic", "on gfx1250, a replay may repeat an atomic or volatile access",
    {{Grade::Believed, "LLVM's SIMemoryLegalizer.cpp, and AMD's StinkyTofu assembler"}}};

inline constexpr FindingKind ValuResult = {
    "valu-result", "in expert mode, an access uses a VGPR that an ALU has yet to write",
    {{Grade::Documented, "https://github.com/ROCm/aiter/pull/5402"}}};
inline constexpr FindingKind AccessSource = {
    "access-source", "in expert mode, a VGPR is overwritten that an access has yet to read",
    ValuResult.Ground};
inline constexpr FindingKind CallInExpertMode = graded(Call, Grade::Believed,
    "in expert mode, LLVM waits for va_vdst and vm_vsrc before a return");
inline constexpr FindingKind MatrixSource = {
    "valu-source", "in expert mode, a load overwrites a VGPR that an ALU has yet to read",
    {{Grade::Documented, "https://github.com/ROCm/llvm-project/pull/1793"}}};
inline constexpr FindingKind ValuSource = graded(MatrixSource, Grade::Cautious,
    "LLVM after 22 waits for it; LLVM 22 and AMD's tuned kernels do not");
inline constexpr FindingKind LongPast = {
    "long-past", "a wait of those kinds is missing for an instruction that many have followed",
    {{Grade::Cautious, "LLVM waits for it; AMD's tuned kernels do not"}}};
inline constexpr FindingKind Prefetch = {
    "prefetch", "a wait of those kinds is missing for the address of a prefetch",
    {{Grade::Cautious, "LLVM after 22 waits for it; AMD's tuned kernels do not"}}};

inline constexpr FindingKind FlatWithoutLds = {
    "flat-lds", "a generic access is not waited for in LDS, in a kernel that has no LDS",
    {{Grade::Cautious, "compilers wait for both sides; ROCr's blit kernels do not"}}};
inline constexpr FindingKind ReleaseInCuMode = {
    "cu-mode-release", "in CU mode, a work-group release does not wait for vector memory",
    {{Grade::Believed, "LLVM's SIMemoryLegalizer.cpp, from release 22 on"}}};
inline constexpr FindingKind CacheOrder = {
    "cache-order", "on gfx1250, a write-back or an invalidate is not kept in order with accesses",
    {{Grade::Cautious, "LLVM after 22 waits for it; LLVM 22 does not"}}};
inline constexpr FindingKind SystemStore = {
    "system-store", "on gfx12.0, a plain store at system scope does not wait for earlier accesses",
    {{Grade::Believed, "LLVM's SIMemoryLegalizer.cpp, from release 19 on"}}};
inline constexpr FindingKind OvertakenLoad = {
    "overtaken-load", "a store may pass a scalar load of the same address",
    {{Grade::Believed, "LLVM's SIInsertWaitcnts.cpp"}}};
inline constexpr FindingKind GeometryDone = {
    "gs-done", "a geometry shader says that it is done with vmcnt above 0",
    {{Grade::Believed, "LLVM's SIInsertWaitcnts.cpp"}}};

inline constexpr FindingKind All[] = {
    Result, LateSource, LdsTransfer, LdsSource, Call, Ordering, Replay, ReplayInUnknownMode,
    ReplayOfTransfer, ReplayInFirstMode, RepeatedAtomic, ValuResult, AccessSource, CallInExpertMode,
    MatrixSource, ValuSource, LongPast, Prefetch, FlatWithoutLds, ReleaseInCuMode, CacheOrder,
    SystemStore, OvertakenLoad, GeometryDone};
// clang-format on

} // namespace amdgpulint::wait_kind
