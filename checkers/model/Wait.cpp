#include "checkers/model/Wait.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Where a count sits in a wait's immediate. vmcnt outgrew its place on gfx9, and has two parts.
struct Field {
  Counter Counts;
  uint8_t Shift, Width, HighShift = 0, HighWidth = 0;

  unsigned capacity() const { return (1U << (Width + HighWidth)) - 1; }
  unsigned read(uint64_t Bits) const {
    return (Bits >> Shift & ((1U << Width) - 1)) | (Bits >> HighShift & ((1U << HighWidth) - 1))
                                                       << Width;
  }
  unsigned write(unsigned Count) const {
    return (Count & ((1U << Width) - 1)) << Shift | (Count >> Width) << HighShift;
  }
};

struct WaitOpcode {
  StringRef Stem;
  /// The generations that have it in this layout.
  unsigned First, Last;
  llvm::SmallVector<Field, 3> Fields;
  /// It adds a scalar register, usually `null`, to its count.
  bool TakesRegister = false;

  bool existsOn(const Target &Chip) const { return First <= Chip.Major && Chip.Major <= Last; }
};

using enum Counter;
constexpr unsigned Newest = ~0U;

/// Source: LLVM's AMDGPUBaseInfo.cpp. Where two rows can spell a wait, the earlier is preferred.
const WaitOpcode WaitOpcodes[] = {
    {"S_WAITCNT", 0, 8, {{Load, 0, 4}, {Export, 4, 3}, {Ds, 8, 4}}},
    {"S_WAITCNT", 9, 9, {{Load, 0, 4, 14, 2}, {Export, 4, 3}, {Ds, 8, 4}}},
    {"S_WAITCNT", 10, 10, {{Load, 0, 4, 14, 2}, {Export, 4, 3}, {Ds, 8, 6}}},
    {"S_WAITCNT", 11, 11, {{Load, 10, 6}, {Export, 0, 3}, {Ds, 4, 6}}},
    {"S_WAITCNT_VSCNT", 10, 11, {{Store, 0, 6}}, true},
    {"S_WAITCNT_VMCNT", 10, 11, {{Load, 0, 6}}, true},
    {"S_WAITCNT_EXPCNT", 10, 11, {{Export, 0, 3}}, true},
    {"S_WAITCNT_LGKMCNT", 10, 11, {{Ds, 0, 6}}, true},
    {"S_WAIT_LOADCNT_DSCNT", 12, Newest, {{Load, 8, 6}, {Ds, 0, 6}}},
    {"S_WAIT_STORECNT_DSCNT", 12, Newest, {{Store, 8, 6}, {Ds, 0, 6}}},
    {"S_WAIT_LOADCNT", 12, Newest, {{Load, 0, 6}}},
    {"S_WAIT_STORECNT", 12, Newest, {{Store, 0, 6}}},
    {"S_WAIT_SAMPLECNT", 12, Newest, {{Sample, 0, 6}}},
    {"S_WAIT_BVHCNT", 12, Newest, {{Bvh, 0, 3}}},
    {"S_WAIT_EXPCNT", 12, Newest, {{Export, 0, 3}}},
    {"S_WAIT_DSCNT", 12, Newest, {{Ds, 0, 6}}},
    {"S_WAIT_KMCNT", 12, Newest, {{Scalar, 0, 5}}},
};

llvm::SmallVector<const WaitOpcode *, 4> layoutsOf(const Opcode &Op) {
  llvm::SmallVector<const WaitOpcode *, 4> Layouts;
  for (const WaitOpcode &Row : WaitOpcodes)
    if (Row.Stem == Op.Stem)
      Layouts.push_back(&Row);
  return Layouts;
}

/// gfx12 keeps `s_waitcnt` only as another name for `s_wait_idle`.
bool waitsUntilIdle(const Opcode &Op, const Target &Chip) {
  return Op.Stem == "S_WAIT_IDLE" || (Chip.Major >= 12 && Op.Stem == "S_WAITCNT");
}

Spelling spellOne(const WaitOpcode &Row, const Wait &W, const Target &Chip) {
  unsigned Bits = 0;
  std::string Named;
  for (const Field &F : Row.Fields) {
    unsigned Limit = W.waitsOn(F.Counts) ? std::min(W[F.Counts], F.capacity() - 1) : F.capacity();
    Bits |= F.write(Limit);
    if (W.waitsOn(F.Counts))
      Named += llvm::formatv(" {0}({1})", nameOf(Chip, F.Counts), Limit);
  }
  std::string Operands = Row.Stem == "S_WAITCNT"
                             ? Named
                             : llvm::formatv(Row.TakesRegister ? " null, {0:x}" : " {0:x}", Bits);
  return {
      Row.Stem.lower() + Operands,
      llvm::formatv("{0} {1}{2}", Row.Stem, Row.TakesRegister ? "undef $sgpr_null, " : "", Bits)};
}

} // namespace

Counter counterOn(const Target &Chip, Counter C) {
  if (Chip.Major >= 12)
    return C;
  if (C == Sample || C == Bvh || (C == Store && Chip.Major < 10))
    return Load;
  return C == Scalar ? Ds : C;
}

unsigned capacityOf(const Target &Chip, Counter C) {
  for (const WaitOpcode &Row : WaitOpcodes)
    if (Row.existsOn(Chip))
      for (const Field &F : Row.Fields)
        if (F.Counts == C)
          return F.capacity();
  return 0;
}

StringRef nameOf(const Target &Chip, Counter C) {
  static constexpr StringRef Names[][2] = {
      {"vmcnt", "loadcnt"}, {"vscnt", "storecnt"}, {"vmcnt", "samplecnt"}, {"vmcnt", "bvhcnt"},
      {"expcnt", "expcnt"}, {"lgkmcnt", "dscnt"},  {"lgkmcnt", "kmcnt"}};
  return Names[static_cast<size_t>(counterOn(Chip, C))][Chip.Major >= 12];
}

Wait Wait::of(const Instruction &I, const Target &Chip) {
  if (!I.is(Role::Wait))
    return {};
  static const OpcodeTable<llvm::SmallVector<const WaitOpcode *, 4>> Layouts(layoutsOf);
  const auto &Known = Layouts[*I.Op];
  const auto *Row = llvm::find_if(Known, [&](const WaitOpcode *R) { return R->existsOn(Chip); });
  if (Row == Known.end())
    return waitsUntilIdle(*I.Op, Chip) ? forAll(Chip) : Wait();
  const Operand *Bits = I.find(Operand::Kind::Immediate);
  // A count that comes from a register promises nothing that can be known here.
  if (!Bits || I.Operands.front().Reg.Count)
    return {};
  Wait Result;
  for (const Field &F : (*Row)->Fields)
    if (unsigned Limit = F.read(Bits->Value); Limit != F.capacity())
      Result.tighten(F.Counts, Limit);
  return Result;
}

Wait Wait::forAll(const Target &Chip) {
  Wait Result;
  for (Counter C : AllCounters)
    Result.tighten(counterOn(Chip, C), 0);
  return Result;
}

Wait &Wait::tighten(Counter C, unsigned Limit) {
  Limits[static_cast<size_t>(C)] = std::min((*this)[C], Limit);
  return *this;
}

Wait &Wait::tighten(const Wait &Other) {
  for (Counter C : AllCounters)
    tighten(C, Other[C]);
  return *this;
}

llvm::SmallVector<Spelling, 2> Wait::spell(const Target &Chip) const {
  llvm::SmallVector<Spelling, 2> Lines;
  Wait Left = *this;
  auto IsLeft = [&](const Field &F) { return Left.waitsOn(F.Counts); };
  for (const WaitOpcode &Row : WaitOpcodes) {
    // gfx12's pairs are worth using only for both of their counters.
    bool Fits =
        Chip.Major >= 12 ? llvm::all_of(Row.Fields, IsLeft) : llvm::any_of(Row.Fields, IsLeft);
    if (!Row.existsOn(Chip) || !Fits)
      continue;
    Lines.push_back(spellOne(Row, Left, Chip));
    for (const Field &F : Row.Fields)
      Left.Limits[static_cast<size_t>(F.Counts)] = NoLimit;
  }
  return Lines;
}

} // namespace amdgpulint
