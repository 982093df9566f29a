/// \file
/// The flat, immutable view of one function that every checker sees, whatever it was read from.
#pragma once

#include "checkers/model/Abi.h"
#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace amdgpulint {

constexpr BlockId NoBlock = ~0U;

/// Only the last few instructions of a block branch. Block 0 is the entry, and ids follow layout.
struct Block {
  BlockId Id = 0;
  InstrId Begin = 0, End = 0;
  llvm::SmallVector<BlockId, 2> Successors, Predecessors;
  /// The IR block that it is or was made from, if that is known and has a name.
  llvm::StringRef IrName;
  /// Its place in `Function::Order`; `NoBlock` if nothing reaches it.
  unsigned Rank = NoBlock;

  auto ids() const { return llvm::seq(Begin, End); }
  bool empty() const { return Begin == End; }
  bool isReached() const { return Rank != NoBlock; }
};

enum class Form : uint8_t {
  Ir,
  Mir,
  /// Assembly or a binary: no flags on operands, no memory operands, and perhaps no compiler.
  Encoded,
};

enum class Convention : uint8_t {
  Unknown,
  /// Started by the hardware: a kernel or a shader.
  Entry,
  /// Called, and returns through `s[30:31]`.
  Callable,
  /// `amdgpu_cs_chain`: jumped to, and never returns.
  Chain,
};

/// The late passes that have run. Code that lacks their work is unfinished, not wrong.
struct Progress {
  /// Prologue, epilogue and whole-wave saves.
  bool Frame = false;
  bool Waits = false;
  bool WaitStates = false;
  /// The waits of fences and atomics, which come before the others and may still be soft.
  bool Fences = false;
  /// gfx12's waits for rewritten SGPRs, which later releases place in a pass of their own.
  bool SgprWaits = false;

  static Progress complete() { return {true, true, true, true, true}; }
  /// The union and the intersection.
  Progress operator|(Progress Other) const;
  Progress operator&(Progress Other) const;
};

/// Which address a symbol operand stands for.
struct Relocation {
  int64_t Offset = 0;
  /// It is the upper 32 bits.
  bool IsHigh = false;
  /// It is the address of the symbol's entry in the global offset table.
  bool IsTableEntry = false;

  /// Reads one of LLVM's target flags: `amdgpu-gotprel32-hi`.
  void addFlag(llvm::StringRef Name) {
    IsHigh |= Name.contains("-hi");
    IsTableEntry |= Name.contains("gotp");
  }
};

struct KernelDescriptor;

struct Function {
  std::string Name;
  Target Chip;
  Form WrittenAs = Form::Mir;
  Convention CalledAs = Convention::Unknown;
  /// For a callable function.
  SavedSet Saves = SavedSet::Unknown;
  /// Only its own file can call it, so its callers may know what it overwrites.
  bool IsLocal = false;
  /// Nothing shows that a compiler made its frame and chose its registers.
  bool IsHandWritten = false;
  /// Of a kernel, where the input or the assembly printer gives one.
  std::shared_ptr<const KernelDescriptor> Descriptor;
  Progress Done;
  /// The passes of `Done` that are only guessed to have run, since MIR does not state its stage.
  Progress InDoubt;
  /// It is from a MIR file that is checked as it stands, so no later snapshot will follow.
  bool StandsAlone = false;
  /// False if it is known that no argument is `noalias`.
  bool MayHaveNoAliasArguments = true;
  /// It is known that no generic address of its own lies in scratch.
  bool FlatAvoidsScratch = false;
  /// The IR that it was made from is at hand, and has a fence.
  bool HadFences = false;
  /// The IR that it was made from is at hand, and says `amdgpu_ps`.
  bool IsPixelShader = false;

  /// Why its inline assembly could not be turned into instructions; empty if it could.
  std::string UnreadAssembly;
  /// The `module asm` of its module has instructions, which belong to no function.
  bool ModuleHasCode = false;

  /// The registers that hold a value at entry, in MIR that tracks liveness.
  std::optional<llvm::SmallVector<Register, 0>> LiveIns;

  std::vector<Block> Blocks;
  /// In layout order. Bundles are flattened, without their headers.
  std::vector<Instruction> Instructions;
  std::vector<llvm::StringRef> Symbols;
  /// One for each of `Symbols`.
  std::vector<Relocation> Relocations;
  std::vector<CellSet> CallMasks;
  /// For encoded code, where it can be told: what a call does whose address is \p Added plus
  /// the result of the instruction with that origin: an `s_getpc`, or the move of a symbol.
  std::function<const CallEffect &(uint32_t Origin, int32_t Added)> FindCallee;
  /// The objects on its stack that are in use, if it is MIR.
  std::vector<FrameObject> Frame;
  /// For the virtual registers that the text calls by a name, by their number.
  std::map<unsigned, llvm::StringRef> VirtualNames;
  /// Owns operands and names. A reader may share one among functions.
  std::shared_ptr<llvm::BumpPtrAllocator> Arena = std::make_shared<llvm::BumpPtrAllocator>();

  /// \name Derived by `finish`.
  /// @{
  /// The blocks that the entry reaches, in reverse post-order.
  std::vector<BlockId> Order;
  /// One more than the highest virtual register number; 0 if there is none.
  unsigned VirtualRegisterCount = 0;
  /// It still has phis or pseudos such as `SI_IF`, so not all control flow shows in `exec`.
  bool HasStructuredControlFlow = false;
  /// The first instruction of no known family.
  std::optional<InstrId> FirstUnknown;
  /// @}

  const Instruction &operator[](InstrId I) const { return Instructions[I]; }
  InstrId idOf(const Instruction &I) const { return &I - Instructions.data(); }
  auto ids() const { return llvm::seq<InstrId>(0, Instructions.size()); }
  llvm::ArrayRef<Instruction> body(BlockId B) const {
    return llvm::ArrayRef(Instructions).slice(Blocks[B].Begin, Blocks[B].End - Blocks[B].Begin);
  }
  /// The parts of its block that come before \p I, and after it.
  llvm::ArrayRef<Instruction> before(const Instruction &I) const {
    return {body(I.Block).begin(), &I};
  }
  llvm::ArrayRef<Instruction> after(const Instruction &I) const {
    return {&I + 1, body(I.Block).end()};
  }
  /// Whether the edge leads back in reverse post-order.
  bool isBackEdge(BlockId From, BlockId To) const {
    return Blocks[From].isReached() && Blocks[To].Rank <= Blocks[From].Rank;
  }
  /// Machine code whose control flow is spelled out in masks.
  bool hasExplicitMasks() const { return WrittenAs != Form::Ir && !HasStructuredControlFlow; }
  /// Whether the first block only loads a kernel's preloaded arguments, for firmware that does not.
  /// Other firmware starts in the empty block after it.
  bool hasPreloadProlog() const;
  bool isReturn(const Instruction &I) const {
    return I.is(Role::Return) || (I.is(Role::IndirectJump) && Blocks[I.Block].Successors.empty());
  }
  /// The cells that the callee keeps, by the mask of \p Call; null if it has none.
  const CellSet *keptBy(const Instruction &Call) const {
    const Operand *Mask = Call.find(Operand::Kind::CallMask);
    return Mask ? &CallMasks[Mask->Value] : nullptr;
  }
  /// A return, or a call that does not come back here.
  bool leaves(const Instruction &I) const { return isReturn(I) || I.is(Role::TailCall); }

  /// \name For readers: open blocks and append instructions in layout order, then `finish`.
  /// @{
  Block &openBlock();
  /// Copies \p Operands into the arena.
  Instruction &append(const Opcode &Op, llvm::ArrayRef<Operand> Operands, uint32_t Origin);
  /// Keeps the operands of \p Shared where they are, which must be in the arena.
  Instruction &append(const Instruction &Shared);
  Operand symbol(llvm::StringRef Text, Relocation Which = {});
  Operand callMask(const CellSet &Kept);
  void finish();
  /// @}
};

} // namespace amdgpulint
