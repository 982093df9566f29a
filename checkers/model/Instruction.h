/// \file
/// Instructions and their operands, in the order that LLVM's MIR and MC layers both use:
/// explicit destinations, explicit sources and modifiers, then implicit registers.
#pragma once

#include "checkers/model/Opcode.h"
#include "checkers/model/Register.h"
#include "checkers/model/Synchronization.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace amdgpulint {

using BlockId = uint32_t;
using InstrId = uint32_t;

struct Operand {
  enum class Kind : uint8_t {
    Other,
    Register,
    Immediate,
    Block,     ///< `Value` is a BlockId.
    StackSlot, ///< `Value` is the number of a frame object; a fixed one is negative.
    Symbol,    ///< `Value` indexes `Function::Symbols`: a global, an intrinsic, inline assembly.
    CallMask,  ///< See `Function::keptBy`.
  };

  Kind Is = Kind::Other;
  bool IsDef : 1 = false;
  bool IsImplicit : 1 = false;
  /// On a source, that any value will do. On part of a virtual register, that the rest is
  /// undefined.
  bool IsUndef : 1 = false;
  /// The compiler meant nothing to read this result: evidence of its intent, never of safety.
  bool IsDead : 1 = false;
  /// It is a whole virtual register of 16 bits.
  bool IsNarrow : 1 = false;
  /// Empty unless this is a register, so `Reg.overlaps` needs no test of the kind.
  Register Reg;
  int64_t Value = 0;

  static Operand use(Register R) { return {.Is = Kind::Register, .Reg = R}; }
  static Operand def(Register R) { return {.Is = Kind::Register, .IsDef = true, .Reg = R}; }
  static Operand of(Kind K, int64_t Value) { return {.Is = K, .Value = Value}; }

  Half part() const { return IsNarrow ? Half::Low : Reg.Part; }
  bool isRegister() const { return Is == Kind::Register; }
  bool isImmediate() const { return Is == Kind::Immediate; }
  bool isWrite() const { return Reg.Count && IsDef; }
  bool isRead() const { return Reg.Count && !IsDef && !IsUndef; }
};

/// LLVM's AMDGPU address spaces.
enum class AddressSpace : uint8_t {
  Generic,
  Global,
  Region,
  Local,
  Constant,
  Private,
  Constant32,
  BufferPointer,
  BufferResource,
  StridedBufferPointer,
};

/// Whether other waves may write the address space of that number, through caches of their own.
inline bool isCached(unsigned Space) {
  return Space <= static_cast<unsigned>(AddressSpace::Global) ||
         (Space >= static_cast<unsigned>(AddressSpace::BufferPointer) &&
          Space <= static_cast<unsigned>(AddressSpace::StridedBufferPointer));
}

/// Whether a memory operand in the address space of that number may be in LDS.
inline bool mayBeLds(unsigned Space) {
  return Space == static_cast<unsigned>(AddressSpace::Generic) ||
         Space == static_cast<unsigned>(AddressSpace::Local);
}

/// What the memory operands of an instruction let the compiler assume.
struct AccessFacts {
  /// Its `!tbaa`, numbered from 1 within the function.
  uint16_t Type = 0;
  /// It has `!alias.scope` or `!noalias`.
  bool HasScopes : 1 = false;
  bool IsVolatile : 1 = false;
  /// Nothing writes the memory while the function runs.
  bool IsInvariant : 1 = false;
  /// It names a value of the IR, from which the compiler may know the object that it lies in.
  bool NamesValue : 1 = false;
  /// It is aligned to less than its size, so it may cross a page.
  bool IsUnderAligned : 1 = false;

  bool operator==(const AccessFacts &) const = default;
};

struct Instruction {
  const Opcode *Op = nullptr;
  llvm::ArrayRef<Operand> Operands;
  BlockId Block = 0;
  /// Where it came from, in the terms of the reader that made it: a line, or a byte offset.
  uint32_t Origin = 0;
  /// Bit N is set if a memory operand names address space N; 0 if there is none, as in a binary.
  uint16_t AddressSpaces = 0;
  /// The `!alias.scope` of its operand in LDS or generic memory, numbered from `FirstAliasScope`
  /// within the function.
  uint16_t AliasScope = NoAliasFacts;
  /// Of a fence, or of an atomic memory operand.
  Synchronization Sync;
  AccessFacts Access;
  /// It has `!noalias.addrspace`, which says of a generic address that it is not in scratch.
  bool AvoidsScratch = false;
  /// It was assembled from the text of the nearest `INLINEASM` before it, which emits nothing
  /// itself.
  bool IsFromInlineAsm = false;

  /// `OtherAliasFacts` stands for `!tbaa` or `!noalias` without a scope.
  static constexpr uint16_t NoAliasFacts = 0, OtherAliasFacts = 1, FirstAliasScope = 2;

  template <typename RoleOrUnit> bool is(RoleOrUnit What) const { return Op->is(What); }
  bool has(Trait T) const { return Op->has(T); }
  /// A tail call counts.
  bool isCall() const { return is(Role::Call) || is(Role::TailCall); }
  bool readsOneLane() const { return is(Role::ReadLane) || is(Role::ReadFirstLane); }
  bool accesses(AddressSpace Space) const {
    return AddressSpaces >> static_cast<unsigned>(Space) & 1;
  }
  bool accessesOnly(AddressSpace Space) const {
    return AddressSpaces == 1U << static_cast<unsigned>(Space);
  }
  /// Its memory operand promises that nothing writes there.
  bool accessesConstant() const { return Access.IsInvariant || accesses(AddressSpace::Constant); }

  auto writes() const { return llvm::make_filter_range(Operands, std::mem_fn(&Operand::isWrite)); }
  auto reads() const { return llvm::make_filter_range(Operands, std::mem_fn(&Operand::isRead)); }
  bool writes(Cell C) const {
    return llvm::any_of(Operands, [C](const Operand &O) { return O.IsDef && O.Reg.contains(C); });
  }
  bool reads(Cell C) const {
    return llvm::any_of(Operands,
                        [C](const Operand &O) { return O.isRead() && O.Reg.contains(C); });
  }

  /// The explicit destinations.
  llvm::ArrayRef<Operand> results() const {
    return Operands.take_while([](const Operand &O) { return O.IsDef && !O.IsImplicit; });
  }
  /// The explicit operands that follow them.
  llvm::ArrayRef<Operand> sources() const {
    return Operands.drop_front(results().size()).take_while([](const Operand &O) {
      return !O.IsImplicit;
    });
  }
  /// Null if it has too few.
  const Operand *source(size_t Index) const {
    llvm::ArrayRef<Operand> All = sources();
    return Index < All.size() ? &All[Index] : nullptr;
  }
  /// The first operand of that kind, or null. Input is not verified, so any may be missing.
  const Operand *find(Operand::Kind K) const {
    const Operand *Found = llvm::find_if(Operands, [K](const Operand &O) { return O.Is == K; });
    return Found == Operands.end() ? nullptr : Found;
  }
};

} // namespace amdgpulint
