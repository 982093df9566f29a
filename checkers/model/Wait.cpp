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
  /// The sets that have it in this layout.
  WaitSet First, Last;
  llvm::SmallVector<Field, 3> Fields;
  /// It adds a scalar register, usually `null`, to its count.
  bool TakesRegister = false;

  bool existsOn(const Target &Chip) const { return First <= Chip.Waits && Chip.Waits <= Last; }
};

using enum Counter;
using enum WaitSet;

struct CounterRow {
  StringRef Name;
  /// The first set that has it, and the counter that does its job in earlier ones.
  WaitSet Since;
  Counter Before;
  StringRef NameBeforeGfx12;
};

/// By `Counter`.
constexpr CounterRow CounterRows[] = {
    {"loadcnt", Gfx6, Load, "vmcnt"},
    {"storecnt", Gfx10, Load, "vscnt"},
    {"samplecnt", Gfx12, Load},
    {"bvhcnt", Gfx12, Load},
    {"expcnt", Gfx6, Export, "expcnt"},
    {"dscnt", Gfx6, Ds, "lgkmcnt"},
    {"kmcnt", Gfx12, Ds},
    {"asynccnt", Gfx1250, Async},
    {"tensorcnt", Gfx1250, Tensor},
    {"xcnt", Gfx1250, Replay},
    {"va_vdst", Gfx12, Valu},
    {"vm_vsrc", Gfx12, Sources},
};
static_assert(std::size(CounterRows) == AllCounters.size());

constexpr StringRef AluWait = "S_WAITCNT_DEPCTR";
/// The other fields of `s_wait_alu`, when they wait for nothing.
constexpr unsigned IdleAluFields = 0x0f83;

/// Source: LLVM's AMDGPUBaseInfo.cpp. Where two rows can spell a wait, the earlier is preferred.
const WaitOpcode WaitOpcodes[] = {
    {"S_WAITCNT", Gfx6, Gfx6, {{Load, 0, 4}, {Export, 4, 3}, {Ds, 8, 4}}},
    {"S_WAITCNT", Gfx9, Gfx9, {{Load, 0, 4, 14, 2}, {Export, 4, 3}, {Ds, 8, 4}}},
    {"S_WAITCNT", Gfx10, Gfx10, {{Load, 0, 4, 14, 2}, {Export, 4, 3}, {Ds, 8, 6}}},
    {"S_WAITCNT", Gfx11, Gfx11, {{Load, 10, 6}, {Export, 0, 3}, {Ds, 4, 6}}},
    {"S_WAITCNT_VSCNT", Gfx10, Gfx11, {{Store, 0, 6}}, true},
    {"S_WAITCNT_VMCNT", Gfx10, Gfx11, {{Load, 0, 6}}, true},
    {"S_WAITCNT_EXPCNT", Gfx10, Gfx11, {{Export, 0, 3}}, true},
    {"S_WAITCNT_LGKMCNT", Gfx10, Gfx11, {{Ds, 0, 6}}, true},
    {"S_WAIT_LOADCNT_DSCNT", Gfx12, Gfx1250, {{Load, 8, 6}, {Ds, 0, 6}}},
    {"S_WAIT_STORECNT_DSCNT", Gfx12, Gfx1250, {{Store, 8, 6}, {Ds, 0, 6}}},
    {"S_WAIT_LOADCNT", Gfx12, Gfx1250, {{Load, 0, 6}}},
    {"S_WAIT_STORECNT", Gfx12, Gfx1250, {{Store, 0, 6}}},
    {"S_WAIT_SAMPLECNT", Gfx12, Gfx12, {{Sample, 0, 6}}},
    {"S_WAIT_BVHCNT", Gfx12, Gfx12, {{Bvh, 0, 3}}},
    {"S_WAIT_EXPCNT", Gfx12, Gfx12, {{Export, 0, 3}}},
    {"S_WAIT_DSCNT", Gfx12, Gfx1250, {{Ds, 0, 6}}},
    {"S_WAIT_KMCNT", Gfx12, Gfx1250, {{Scalar, 0, 5}}},
    {"S_WAIT_ASYNCCNT", Gfx1250, Gfx1250, {{Async, 0, 6}}},
    {"S_WAIT_TENSORCNT", Gfx1250, Gfx1250, {{Tensor, 0, 6}}},
    {"S_WAIT_XCNT", Gfx1250, Gfx1250, {{Replay, 0, 6}}},
    {AluWait, Gfx12, Gfx1250, {{Valu, 12, 4}, {Sources, 2, 3}}},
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
  return Op.Stem == "S_WAIT_IDLE" || (Chip.Waits >= WaitSet::Gfx12 && Op.Stem == "S_WAITCNT");
}

Spelling spellOne(const WaitOpcode &Row, const Wait &W, const Target &Chip) {
  bool IsAlu = Row.Stem == AluWait;
  unsigned Bits = IsAlu ? IdleAluFields : 0;
  std::string Named;
  for (const Field &F : Row.Fields) {
    unsigned Limit = W.waitsOn(F.Counts) ? std::min(W[F.Counts], F.capacity() - 1) : F.capacity();
    Bits |= F.write(Limit);
    if (W.waitsOn(F.Counts))
      Named += llvm::formatv(" {0}{1}({2})", IsAlu ? "depctr_" : "", nameOf(Chip, F.Counts), Limit);
  }
  if (IsAlu)
    return {"s_wait_alu" + Named, llvm::formatv("{0} {1}", Row.Stem, Bits)};
  std::string Operands = Row.Stem == "S_WAITCNT"
                             ? Named
                             : llvm::formatv(Row.TakesRegister ? " null, {0:x}" : " {0:x}", Bits);
  return {
      Row.Stem.lower() + Operands,
      llvm::formatv("{0} {1}{2}", Row.Stem, Row.TakesRegister ? "undef $sgpr_null, " : "", Bits)};
}

Wait drainOf(const Target &Chip, Counter Last) {
  Wait Result;
  for (Counter C : AllCounters)
    if (C <= Last && capacityOf(Chip, C))
      Result.tighten(C, 0);
  return Result;
}

Wait read(const Instruction &I, const Target &Chip) {
  static const OpcodeTable<llvm::SmallVector<const WaitOpcode *, 4>> Layouts(layoutsOf);
  const auto &Known = Layouts[*I.Op];
  const auto *Row = llvm::find_if(Known, [&](const WaitOpcode *R) { return R->existsOn(Chip); });
  if (Row == Known.end())
    return I.is(Role::Wait) && waitsUntilIdle(*I.Op, Chip) ? drainOf(Chip, AllCounters.back())
                                                           : Wait();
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

} // namespace

Counter counterOn(const Target &Chip, Counter C) {
  const CounterRow &Row = CounterRows[static_cast<size_t>(C)];
  return Chip.Waits >= Row.Since ? C : Row.Before;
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
  const CounterRow &Row = CounterRows[static_cast<size_t>(counterOn(Chip, C))];
  return Chip.Waits >= WaitSet::Gfx12 ? Row.Name : Row.NameBeforeGfx12;
}

Wait Wait::of(const Instruction &I, const Target &Chip) {
  return I.is(Role::Wait) ? read(I, Chip) : Wait();
}

Wait Wait::ofAlu(const Instruction &I, const Target &Chip) {
  return I.is(Unit::Salu) && !I.is(Role::Wait) ? read(I, Chip) : Wait();
}

Wait Wait::forAll(const Target &Chip) { return drainOf(Chip, Scalar); }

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
    bool Fits = Row.First >= WaitSet::Gfx12 && Row.Stem != AluWait
                    ? llvm::all_of(Row.Fields, IsLeft)
                    : llvm::any_of(Row.Fields, IsLeft);
    if (!Row.existsOn(Chip) || !Fits)
      continue;
    Lines.push_back(spellOne(Row, Left, Chip));
    for (const Field &F : Row.Fields)
      Left.Limits[static_cast<size_t>(F.Counts)] = NoLimit;
  }
  return Lines;
}

} // namespace amdgpulint
