/// \file
/// Decodes machine code for one chip and wave size. Most encodings repeat, so each is decoded once
/// and all its occurrences share their operands.
#pragma once

#include "driver/input/mc/VgprBanks.h"

#include "llvm/Support/Error.h"

namespace amdgpulint {

/// Where control goes after an instruction.
enum class Flow : uint8_t {
  Next,
  /// On to the next too, once the callee returns.
  Call,
  /// To its target or to the next.
  Fork,
  Branch,
  /// To an address in a register.
  Jump,
  Stop,
  /// The bytes are no instruction.
  Undecodable,
};

struct Decoded {
  Instruction Model;
  uint8_t Size = 4;
  Flow Goes = Flow::Undecodable;
  /// What assemblers and linkers put between functions.
  bool IsPadding = false;
  /// 32 or 64 if it handles `exec` as a mask of that many lanes, else 0.
  uint8_t MaskWidth = 0;
  /// For a direct branch: the bytes from its end to its target.
  std::optional<int32_t> Displacement;
  BankSlots Banked = {};

  bool fallsThrough() const { return Goes <= Flow::Fork; }
};

/// One occurrence of an encoding.
struct Slot {
  const Decoded *What;
  /// From the start of the section.
  uint32_t Offset;

  const Instruction &model() const { return What->Model; }
  uint32_t end() const { return Offset + What->Size; }
};

/// Fails, with advice, unless LLVM can decode code for \p Chip.
llvm::Error checkDecodable(const Target &Chip);

class Decoder {
public:
  /// \p Chip must pass `checkDecodable`.
  explicit Decoder(const Target &Chip);
  ~Decoder();

  /// The instructions in \p Bytes, which lie at \p Offset. They last until the next call, and
  /// their operands as long as `arena`.
  std::vector<Slot> decode(llvm::ArrayRef<uint8_t> Bytes, uint32_t Offset);
  std::shared_ptr<llvm::BumpPtrAllocator> arena() const;

  /// The instruction that \p Bytes start with, as assembly.
  std::string print(llvm::ArrayRef<uint8_t> Bytes) const;

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace amdgpulint
