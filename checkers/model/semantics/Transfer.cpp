/// \file
/// Sources: LLVM's BUFInstructions.td, DSInstructions.td, FLATInstructions.td and
/// SMInstructions.td.
#include "checkers/model/semantics/Transfer.h"

#include "checkers/model/Access.h"
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

void readSize(StringRef Word, Transfer &Into) {
  unsigned Number = 0;
  if (Word.ends_with("BYTE") || Word.ends_with("SHORT")) {
    Into.Bytes = Word.ends_with("BYTE") ? 1 : 2;
    Into.SignExtends = Word == "SBYTE" || Word == "SSHORT";
  } else if (Word.consume_front("DWORD")) {
    Into.Bytes = 4 * (Word.consume_front("X") && !Word.getAsInteger(10, Number) ? Number : 1);
  } else if (StringRef("BUI").contains(Word.front()) &&
             !Word.drop_front().getAsInteger(10, Number)) {
    Into.Bytes = Number / 8;
    Into.SignExtends = Word.front() == 'I';
  }
}

std::optional<Transfer> describe(const Opcode &Op) {
  bool IsAtomic = Op.has(Trait::Atomic);
  if (!Op.accessesMemory() || Op.is(Unit::Image) || Op.is(Unit::LdsParam) ||
      (Op.is(Unit::Smem) && (IsAtomic || Op.has(Trait::Store))) ||
      Op.matches("*_LDS* *_ADDTID* *_TR* *_BLOCK* *_TFE* *_SRC2_* *_GS_REG_* *_BARRIER_* *_BVH_* "
                 "CLUSTER_* S_SCRATCH_* DS_APPEND DS_CONSUME DS_ORDERED_* DS_WRXCHG2*"))
    return std::nullopt;
  Transfer Made;
  Made.Does = IsAtomic              ? Transfer::Kind::Atomic
              : Op.has(Trait::Load) ? Transfer::Kind::Load
                                    : Transfer::Kind::Store;
  Made.IsFormatted = Op.matches("*_FORMAT_*");
  Made.HasIndex = Op.matches("*_IDXEN* *_BOTHEN*");
  Made.HasOffset = Op.matches("*_OFFEN* *_BOTHEN*");
  Made.HasPointer = Op.matches("*_ADDR64*");
  constexpr StringRef Forms[] = {"RTN",   "SADDR",  "OFFSET", "OFFEN",
                                 "IDXEN", "BOTHEN", "ADDR64", "VBUFFER"};
  llvm::SmallVector<StringRef> Words(llvm::drop_begin(llvm::split(Op.Stem, '_')));
  llvm::erase_if(Words,
                 [&](StringRef Word) { return Word.empty() || llvm::is_contained(Forms, Word); });
  Made.Seed = seedOf(llvm::join(Words, "_"));
  if (IsAtomic || Made.IsFormatted)
    return Made;
  for (StringRef Word : Words)
    readSize(Word, Made);
  Made.Part = dataHalfOf(Op);
  if (Op.matches("DS_READ2* DS_WRITE2*"))
    Made.PairStride = Made.Bytes * (Op.matches("*ST64*") ? 64 : 1);
  return Made.Bytes ? std::optional(Made) : std::nullopt;
}

} // namespace

const Transfer *Transfer::of(const Opcode &Op) {
  static const OpcodeTable<std::optional<Transfer>> Table(describe);
  const std::optional<Transfer> &Found = Table[Op];
  return Found ? &*Found : nullptr;
}

} // namespace amdgpulint
