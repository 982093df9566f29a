/// \file
/// Writes the steps of one program: gives out slots, and reads and writes operands.
///
/// The earlier snapshot is the specification, so what LLVM leaves undefined is undefined in it. The
/// later one is taken as the hardware would run it.
#pragma once

#include "checkers/analysis/values/Program.h"
#include "checkers/analysis/values/StackLayout.h"

#include "llvm/ADT/Twine.h"

namespace amdgpulint::values {

/// A lane mask, an address or a wide operand.
struct SlotPair {
  Slot Low = slot::Zero, High = slot::Zero;
};
using Slots = llvm::SmallVector<Slot, 4>;

/// The two that are compared, and where their stack objects lie.
struct Snapshots {
  const Function &Earlier, &Later;
  const StackLayout &Stack;
};

class Emitter {
public:
  /// \p F is one of the two.
  Emitter(const Function &F, const Snapshots &Both);

  const Function &F, &Earlier, &Later;
  const StackLayout &Stack;
  const Wave Shape;
  Program Made;

  bool isEarlier() const { return &F == &Earlier; }
  bool isWave64() const { return Shape.Size == 64; }
  /// Keeps the first reason.
  void refuse(const llvm::Twine &Reason);
  /// For an instruction whose operands are not as its opcode needs them.
  void refuse(const Instruction &I) { refuse("the operands of " + I.Op->Stem + " are not known"); }

  /// Steps from here on are of \p I.
  void begin(InstrId I);
  /// Makes the writes since `begin` or the last call take effect, all at once.
  void commit();

  Slot constant(uint32_t Value);
  Slot constant(const Lanes &Values);
  /// Its value, if the slot is a constant that is the same in all lanes.
  std::optional<uint32_t> valueOf(Slot S) const;
  /// Whether it is a constant, or a virtual register that only ever gets one.
  bool holdsConstant(Slot S) const;
  Slot slotOf(Cell C);
  /// A slot that outlives the instruction, and is no register.
  Slot variable() { return newSlot(Program::Variable); }
  /// The physical registers that the code names.
  llvm::ArrayRef<Cell> namedCells() const { return Named; }
  /// Of the whole virtual register that \p R is a part of.
  Register wholeOf(Register R) const;

  Slot emit(Micro Op, Slot A, Slot B = slot::Zero, Slot C = slot::Zero, uint32_t Seed = 0);
  /// `Code` and `To` are filled in.
  Slot emit(Action Op, Step S);
  /// The same for one that has no result.
  void act(Action Op, Step S = {});
  /// The hashes that follow in this instruction depend on the floating-point mode.
  void useMode() { UsesMode = true; }

  /// Cell \p Index of an operand. An immediate has two.
  Slot read(const Operand &O, unsigned Index = 0);
  SlotPair readPair(const Operand &O) { return {read(O, 0), read(O, 1)}; }
  SlotPair readMask(const Operand &O) { return {read(O, 0), isWave64() ? read(O, 1) : slot::Zero}; }
  Slots readAll(const Operand &O);
  /// One value for all of them, which is that of the first if they are all the same.
  Slot digest(llvm::ArrayRef<Slot> Parts);
  /// The same for an operand, so that an immediate agrees with a register that is filled with it.
  Slot digest(const Operand &O);
  /// \p Rest, with the low 16 bits of \p Value in one of its halves.
  Slot mergeHalf(Slot Value, bool ToHigh, Slot Rest);
  SlotPair add(SlotPair A, SlotPair B);
  SlotPair exec() const { return {slot::ExecLow, isWave64() ? slot::ExecHigh : slot::Zero}; }
  Operand maskRegister(Cell First) const;
  Slot laneBit(SlotPair Mask) { return emit(Action::LaneBit, {.A = Mask.Low, .B = Mask.High}); }
  SlotPair ballot(Slot Bit);

  /// A vector register is written in the active lanes alone, unless \p InAllLanes.
  void write(const Operand &O, unsigned Index, Slot Value, bool InAllLanes = false);
  void writeAll(const Operand &O, llvm::ArrayRef<Slot> Values, bool InAllLanes = false);
  void writeMask(const Operand &O, SlotPair Mask);
  void writeExec(SlotPair Mask) { writeMask(maskRegister(cell::Exec), Mask); }
  /// Takes effect at once, and returns the mask to go back to before the instruction ends.
  SlotPair enableAllLanes();
  void writeSlot(Slot To, Slot Value, bool IsMasked = false);
  /// Gives each cell of each result a hash of \p Value.
  void writeHashes(llvm::ArrayRef<Operand> Results, Slot Value);
  /// What the rest of a register holds after a write to 16 bits of it.
  Slot restOf(const Operand &Result);

private:
  struct Write {
    Slot To, Value;
    bool IsMasked;
  };

  void measureRegisters();
  Slot newSlot(Cell Stands);
  Slot append(Step S);
  Slot readSpecial(Cell C);
  Slot readSymbol(const Operand &O, unsigned Index);
  bool writeInPlace(size_t Index);

  std::vector<Slot> OfPhysical;
  /// By virtual register: its first slot, or 0, and how many it has.
  std::vector<std::pair<Slot, uint8_t>> OfVirtual;
  std::vector<Cell> Named;
  llvm::DenseMap<uint64_t, Slot> OfValue;
  std::map<std::array<uint32_t, LaneCount>, Slot> OfValues;
  /// By slot: for a constant, its place in `Program::Constants`; else what has been written to it.
  std::vector<uint32_t> Notes;
  std::vector<Slot> Temporaries;
  unsigned TemporariesUsed = 0;
  llvm::SmallVector<Write, 8> Writes;
  InstrId Current = 0;
  size_t FirstStep = 0;
  bool UsesMode = false;
  std::optional<int64_t> PseudoDistance;
};

} // namespace amdgpulint::values
