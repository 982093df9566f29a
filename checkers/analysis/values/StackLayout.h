/// \file
/// One place on the stack for each object, in both snapshots, so that addresses agree.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::values {

class StackLayout {
public:
  struct Object {
    uint32_t Address = 0, Size = 0;
    /// It is no argument, so a callee that is given its address may write it.
    bool IsVariable = false;
  };
  /// An object is unplaced if the later code has dropped it or merged it with another, so that its
  /// address there is not known. Those lie from here on, far apart.
  static constexpr uint32_t UnplacedStart = 0x51000000, UnplacedEnd = 0x59000000;
  static bool isUnplaced(uint32_t Address) {
    return Address >= UnplacedStart && Address < UnplacedEnd;
  }

  /// \p Shift moves the unplaced objects.
  StackLayout(const Function &Before, const Function &After, uint32_t Shift = 0);

  /// Of an operand of \p F, which is one of the two.
  std::optional<uint32_t> addressOf(const Function &F, int64_t Number) const;
  /// These are the earlier code's, in the order of their addresses.
  llvm::ArrayRef<Object> objects() const { return Objects; }
  std::optional<unsigned> objectAt(uint32_t Address) const;
  bool hasUnplaced() const { return HasUnplaced; }

  /// Whether the address is of the function's own stack, as against its caller's.
  bool isOwn(uint32_t Address) const;
  /// Whether the earlier code has no business there, and the later code may keep something there.
  bool isOutOfBounds(uint32_t Address) const;

  bool hasCaller() const { return HasCaller; }
  /// The stack pointer at the entry of \p F, as its register holds it; nothing if it has none.
  std::optional<uint32_t> stackPointerOf(const Function &F) const;
  /// The stack pointer counts the bytes of all lanes, unless scratch is addressed flat.
  unsigned scaleShift() const { return ScaleShift; }

private:
  void placeEarlier(bool IsLaidOut, uint32_t Shift);
  void placeLater();

  const Function &Before, &After;
  bool HasCaller;
  uint32_t Base, ArgumentsEnd, FrameEnd, NextFree;
  unsigned ScaleShift;
  /// What the later code's prologue adds to the stack pointer, if the earlier code has none.
  std::optional<uint32_t> Growth;
  bool ChecksBounds = false, HasUnplaced = false;
  std::vector<Object> Objects;
  llvm::DenseMap<int64_t, uint32_t> Earlier, Later;
};

} // namespace amdgpulint::values
