/// \file
/// What an opcode means, decided from its name alone. One classification therefore serves MIR of
/// any release and encoded instructions, and does not rely on the flags of the compiler under test.
/// `Access` says which registers an instruction reads and writes.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace amdgpulint {

/// The part of the machine that runs an instruction.
enum class Unit : uint8_t {
  Unknown, ///< Of no known family: a function that has one cannot be checked.
  Meta,    ///< Emits no code: CFI, labels, `DBG_VALUE`, `KILL`, `IMPLICIT_DEF`, scheduling hints.
  Pseudo,  ///< Expanded by a later pass: `COPY`, `PHI`, `SI_IF`, spills, GlobalISel's `G_*`.
  InlineAsm,
  Ir, ///< An LLVM IR instruction.
  Salu,
  Smem,
  Valu,
  Buffer, ///< Typed and untyped.
  Image,
  Flat, ///< Generic addresses only; global and scratch are below.
  Global,
  Scratch,
  Lds,      ///< `ds_*`, GDS included.
  LdsParam, ///< gfx11's parameter and direct loads.
  Export,
};

/// What an instruction does, as far as the analyses need to know.
enum class Role : uint8_t {
  Other,
  Copy,  ///< Each destination takes the source in the same position: `COPY`, `s_mov`, `v_mov`.
  Swap,  ///< `v_swap_b32`.
  Phi,   ///< Pairs of value and block.
  Undef, ///< `IMPLICIT_DEF`: the destination holds no particular value.
  Spill,
  Reload,
  ReadLane,
  WriteLane,
  ReadFirstLane,
  Compare,     ///< `v_cmp`: a lane mask, with 0 for each inactive lane.
  CompareExec, ///< `v_cmpx`.
  Bitwise,     ///< Scalar logic; see `Opcode::Truth`.
  SaveExec,    ///< The destination takes `exec`, and `exec` takes `Truth(source, exec)`.
  WriteExec,   ///< `exec` and the destination both take `Truth(source, exec)`.
  Select,      ///< `s_cselect`, and `s_cmov`, whose other choice is the old destination.
  WholeQuad,   ///< `s_wqm`.
  EnterWholeWave,
  EnterWholeQuad,
  LeaveWholeWave,
  If, ///< This and the next four are structured control flow, before it becomes masks.
  Else,
  Loop,
  IfBreak,
  EndIf,
  KillLanes, ///< A kill or a demote that is not lowered yet.
  Branch,
  BranchExecZero,
  BranchExecNonZero,
  BranchVccZero,
  BranchVccNonZero,
  BranchScc,
  BranchOther,
  IndirectJump, ///< `s_setpc`: a long branch if its block has a successor, else a return.
  Call,
  TailCall,
  Return,
  EndProgram,
  Wait, ///< On a memory counter. `s_waitcnt_depctr` is not one.
  Nop,
  Fence,
};

enum class Trait : uint16_t {
  Load = 1 << 0,
  Store = 1 << 1,
  /// Read-modify-write. It returns a value if the instruction has a destination.
  Atomic = 1 << 2,
  /// A vector memory load whose data goes to LDS.
  LdsDma = 1 << 3,
  Dpp = 1 << 4,
  Sdwa = 1 << 5,
  /// A wait that the compiler may still weaken or drop.
  Soft = 1 << 6,
  /// A pseudo that runs on every lane, whatever `exec` holds.
  WholeWave = 1 << 7,
  /// Two operations in one instruction (`v_dual_*`), each with its own destination.
  Dual = 1 << 8,
  /// MFMA, SMFMAC, WMMA and SWMMAC.
  Matrix = 1 << 9,
  /// One of gfx1250's transfers between LDS and memory, counted on asynccnt or tensorcnt.
  Async = 1 << 10,
};

/// Truth tables of scalar logic: bit `2 * A + B` is the result for source bits A and B.
namespace truth {
constexpr uint8_t A = 0b1100, B = 0b1010, NotA = A ^ 0b1111, NotB = B ^ 0b1111;
constexpr uint8_t And = A & B, Or = A | B, Xor = A ^ B, AndNotA = NotA & B, AndNotB = A & NotB;
} // namespace truth

struct Opcode {
  /// LLVM's name, for MIR or for an encoding: `V_ADD_U32_e32_vi`.
  llvm::StringRef Name;
  /// The name without its lower-case parts, which only pick a form or a chip: `V_ADD_U32`.
  llvm::StringRef Stem;
  /// Dense, in order of first use.
  unsigned Id = 0;
  Unit RunsOn = Unit::Unknown;
  Role Does = Role::Other;
  uint16_t Traits = 0;
  /// For scalar logic.
  uint8_t Truth = 0;

  /// The opcode of that name, which lives as long as the program.
  static const Opcode &named(llvm::StringRef Name);
  /// The same for IR: `phi`, `br`, `add`, or an intrinsic's name without its type suffixes.
  static const Opcode &ofIr(llvm::StringRef Name);

  /// Whether the stem fits one of these words, in which a `*` at either end stands for any text.
  /// This is string work: keep the answer in an `OpcodeTable`.
  bool matches(llvm::StringRef Patterns) const;

  bool is(Role R) const { return Does == R; }
  bool is(Unit U) const { return RunsOn == U; }
  bool has(Trait T) const { return Traits & static_cast<uint16_t>(T); }
  bool isVmem() const { return RunsOn >= Unit::Buffer && RunsOn <= Unit::Scratch; }
  bool accessesMemory() const {
    return has(Trait::Load) || has(Trait::Store) || has(Trait::Atomic);
  }
  /// A real instruction that works lane by lane.
  bool isVector() const { return RunsOn >= Unit::Valu; }
  /// A direct branch, conditional or not.
  bool isBranch() const { return Does >= Role::Branch && Does <= Role::BranchOther; }
  /// A branch that is taken if the `exec`, VCC or SCC that it tests is 0.
  bool branchesIfZero() const {
    return is(Role::BranchExecZero) || is(Role::BranchVccZero) ||
           (is(Role::BranchScc) && Stem.ends_with("0"));
  }
  /// One of GlobalISel's, before selection.
  bool isGeneric() const { return is(Unit::Pseudo) && Stem.starts_with("G_"); }
  bool isStructuredControlFlow() const { return Does >= Role::If && Does <= Role::EndIf; }
};

/// Facts that one analysis needs about each opcode, worked out once from its name.
template <typename Facts> class OpcodeTable {
public:
  explicit OpcodeTable(Facts (*Describe)(const Opcode &)) : Describe(Describe) {}

  const Facts &operator[](const Opcode &Op) const {
    return Op.Id < ById.size() && ById[Op.Id] ? *ById[Op.Id] : add(Op);
  }

private:
  [[gnu::noinline]] const Facts &add(const Opcode &Op) const {
    const Facts &New = Known.emplace_back(Describe(Op));
    ById.resize(std::max<size_t>(ById.size(), Op.Id + 1));
    return *(ById[Op.Id] = &New);
  }

  Facts (*Describe)(const Opcode &);
  mutable std::deque<Facts> Known;
  mutable std::vector<const Facts *> ById;
};

} // namespace amdgpulint
