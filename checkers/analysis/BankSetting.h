/// \file
/// gfx1250 has 1,024 VGPRs, and an encoding has room for the numbers of 256. MODE gives the bank of
/// each of four operand slots. This follows it, as a problem for `ForwardFlow`.
///
/// Lattice: each bit is 0, 1 or unknown. Meet: a bit stays known where all paths agree. A function
/// starts with 0, and a call is taken to keep what it finds.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

constexpr unsigned VgprsPerBank = 256;

/// In the order of the fields of `s_set_vgpr_msb`.
enum class BankSlot : uint8_t { Source0, Source1, Source2, Destination, NoSlot };

class BankSetting {
public:
  struct State {
    uint8_t Bits = 0, Known = 0xff;

    std::optional<unsigned> bankOf(BankSlot Slot) const {
      unsigned Shift = 2 * static_cast<unsigned>(Slot);
      return (Known >> Shift & 3) == 3 ? std::optional(Bits >> Shift & 3U) : std::nullopt;
    }
  };

  explicit BankSetting(const Target &Chip) : Chip(Chip) {}

  /// Whether \p I is an `s_set_vgpr_msb`.
  static bool isSwitch(const Instruction &I);

  State entry() const { return {}; }
  void step(State &Now, const Instruction &I) const;
  bool join(State &Into, const State &From) const;

private:
  const Target &Chip;
};

/// An operand of \p I that \p Banks cannot give the register that it names, or null. In the longer
/// encodings it misses a source whose bank is that of another source's slot.
const Operand *operandInWrongBank(const Instruction &I, BankSetting::State Banks);

} // namespace amdgpulint
