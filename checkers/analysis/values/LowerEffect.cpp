/// \file
/// Instructions whose work is not interpreted: those that are hashed whole, and those that the
/// world outside sees, such as calls, returns, barriers and exports.
#include "checkers/analysis/values/Lowering.h"
#include "checkers/model/Access.h"
#include "checkers/model/InlineAsm.h"
#include "checkers/model/WaveEffects.h"
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint::values {
namespace {

using enum Micro;

/// An image's opcode has the sizes of its operands in its name, and passes change those.
uint32_t seedOfOpcode(const Opcode &Op) {
  static const OpcodeTable<uint32_t> Table([](const Opcode &Op) {
    llvm::StringRef Stem = Op.Stem;
    while (Op.is(Unit::Image) && Stem.rtrim("0123456789").ends_with("_V"))
      Stem = Stem.rsplit('_').first;
    return seedOf(Op.is(Unit::Export) ? "EXP" : Stem.split("_SADDR").first);
  });
  return Table[Op];
}

void show(Emitter &E, Showing What, uint32_t Seed, Slot Event, unsigned Part = 0,
          Slot Value = slot::Zero) {
  E.act(Action::Show, {.Detail = static_cast<uint16_t>(What),
                       .A = Event,
                       .B = Value,
                       .D = E.constant(Part),
                       .Constant = Seed});
}

bool isValue(const Operand &O) {
  return O.Reg.Count && !O.IsDef && !O.Reg.contains(cell::Exec) && !O.Reg.contains(cell::Mode) &&
         !O.Reg.contains(cell::FlatScratch);
}

/// Shows each cell of each register among \p Operands, numbered by its place.
void showRegisters(Emitter &E, Showing What, uint32_t Seed, Slot Event,
                   llvm::ArrayRef<Operand> Operands) {
  unsigned Part = 0;
  for (const Operand &O : llvm::make_filter_range(Operands, isValue)) {
    for (auto [Index, Value] : llvm::enumerate(E.readAll(O))) {
      Slot Shown = O.part() == Half::Both ? Value : E.emit(And, Value, E.constant(0xffff));
      show(E, What, Seed, Event, Part + Index + 1, Shown);
      if (What == Showing::Argument)
        E.act(Action::Lend, {.A = Value, .B = Event, .Constant = Part + unsigned(Index)});
    }
    Part += cell::PerVirtual;
  }
}

llvm::ArrayRef<Operand> implicitOperands(const Instruction &I) {
  return I.Operands.drop_front(I.results().size() + I.sources().size());
}

Slot hashOfSources(Emitter &E, const Instruction &I, llvm::ArrayRef<Operand> Sources) {
  Slot All = E.constant(seedOfOpcode(*I.Op));
  // LLVM gives these one half of a constant whose halves are the same.
  bool TakesHalves = I.Op->Stem.starts_with("V_CVT_SCALEF32_") && I.Op->Stem.ends_with("F16");
  for (const Operand &O : Sources) {
    bool IsLong = O.isImmediate() && I.Op->Stem.ends_with("F64");
    Slot Value = IsLong ? E.digest({E.read(O, 0), E.read(O, 1)}) : E.digest(O);
    if (TakesHalves) {
      Slot High = E.emit(Shr, Value, E.constant(16));
      Value =
          E.emit(Select, E.emit(Equal, High, E.emit(And, Value, E.constant(0xffff))), High, Value);
    }
    All = E.emit(Hash, All, Value);
  }
  return All;
}

/// The same for memory instructions, whose registers passes regroup and whose cache bits they set.
Slot hashOfCells(Emitter &E, const Instruction &I, llvm::ArrayRef<Operand> Sources) {
  Slot All = E.constant(seedOfOpcode(*I.Op));
  for (auto [Index, O] : llvm::enumerate(Sources))
    // The offset that follows a buffer's descriptor may become a constant.
    if (O.Reg.Count || (I.is(Unit::Buffer) && Index && Sources[Index - 1].Reg.Count == 4 &&
                        Sources[Index - 1].Reg.isScalar()))
      for (Slot Part : E.readAll(O))
        All = E.emit(Hash, All, Part);
  // The first immediate after those is an offset, or the channels that an image store writes.
  size_t Last = Sources.size();
  while (Last && !Sources[Last - 1].Reg.Count)
    --Last;
  Last += I.is(Unit::Buffer) && Last && Sources[Last - 1].Reg.Count == 4;
  if (Last < Sources.size() && behaviourOf(*I.Op) == Behaviour::Effect)
    All = E.emit(Hash, All, E.read(Sources[Last]));
  if (I.has(Trait::LdsDma) && I.reads(cell::M0))
    All = E.emit(Hash, All, E.slotOf(cell::M0));
  return All;
}

/// Each channel is made by itself, since passes merge reads of one texel.
void lowerImageRead(Emitter &E, const Instruction &I) {
  const Operand *Channels = I.find(Operand::Kind::Immediate);
  // Such a sample only warms the cache.
  if (I.results().empty())
    return;
  if (!Channels)
    return E.refuse(I);
  Slot Texel = hashOfCells(E, I, I.sources());
  const Operand &Result = I.Operands.front();
  uint64_t Left = Channels->Value & 15;
  if (Result.Reg.Count < llvm::popcount(Left) || I.Op->Stem.contains("GATHER") ||
      I.results().size() > 1)
    return E.writeHashes(I.results(), E.emit(Hash, Texel, E.read(*Channels)));
  for (unsigned Index : llvm::seq<unsigned>(Result.Reg.Count)) {
    E.write(Result, Index, E.emit(Hash, Texel, E.constant(Left ? Left & -Left : 16 + Index)));
    Left &= Left - 1;
  }
}

void lowerInlineAsm(Emitter &E, const Instruction &I) {
  const Operand *Text = I.find(Operand::Kind::Symbol);
  if (!Text || I.Operands.size() < 2)
    return E.refuse(I);
  uint32_t Seed = seedOf(E.F.Symbols[Text->Value]);
  // Each register that a constraint names follows a word of flags. Passes add others at the end.
  llvm::SmallVector<Operand> Results, Inputs;
  for (auto [Previous, O] : llvm::zip(I.Operands, I.Operands.drop_front()))
    if (O.Reg.Count && (!O.IsImplicit || !Previous.isRegister()) && !O.Reg.contains(cell::Exec))
      (O.IsDef ? Results : Inputs).push_back(O);
  uint32_t Numbers = 0;
  for (const Operand *Number : asmValuesOf(I))
    if (Number[-1].isImmediate() && Number[-1].Value == ImmediateFlag)
      Numbers = Numbers * 0x9e3779b1U + (Number->isImmediate() ? Number->Value : 0);
  Slot Value = E.constant(Seed + Numbers);
  if (I.Operands[1].Value & 1) {
    Value = E.emit(Action::Fresh, {.Constant = Seed});
    show(E, Showing::Event, Seed, Value);
    show(E, Showing::Operand, Seed + 1, Value, 0, E.constant(Numbers));
    showRegisters(E, Showing::Operand, Seed, Value, Inputs);
  } else {
    for (const Operand &O : Inputs)
      Value = E.emit(Hash, Value, E.digest(O));
  }
  E.writeHashes(Results, Value);
}

void lowerSetMode(Emitter &E, const Instruction &I) {
  constexpr uint8_t Denormals = mode::Denorm32 | mode::DenormWide;
  std::optional<ModeWrite> Write = modeWriteOf(I);
  if (I.sources().empty() || !Write || !(Write->Bits & Denormals))
    return;
  Slot Value = Write->Value ? E.constant(*Write->Value)
                            : E.emit(Shl, E.read(I.sources().front()),
                                     E.constant(llvm::countr_zero(Write->Bits)));
  E.act(Action::SetMode, {.A = Value, .Constant = static_cast<uint32_t>(Write->Bits & Denormals)});
}

/// A test keeps values alive, and makes some up, with implicit operands.
void lowerPlaceholder(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Operands = implicitOperands(I);
  if (Operands.empty())
    return;
  uint32_t Seed = seedOfOpcode(*I.Op);
  llvm::SmallVector<Operand> Results;
  llvm::copy_if(Operands, std::back_inserter(Results),
                [](const Operand &O) { return O.isWrite() && !O.Reg.contains(cell::Exec); });
  Slot Event = E.emit(Action::Fresh, {.Constant = Seed});
  showRegisters(E, Showing::Operand, Seed, Event, Operands);
  E.writeHashes(Results, Event);
}

void lowerExport(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Given = I.sources();
  if (Given.size() < 5)
    return E.refuse(I);
  // The target comes first.
  for (unsigned Index : llvm::seq(4U))
    if (exportsSource(I, Index))
      show(E, Showing::Export, seedOfOpcode(*I.Op), E.read(Given[0]), Index,
           E.read(Given[1 + Index]));
}

} // namespace

void lowerOpaque(Emitter &E, const Instruction &I, Behaviour Kind) {
  if (Kind == Behaviour::ImageRead)
    return lowerImageRead(E, I);
  llvm::ArrayRef<Operand> Given = I.sources();
  // Up to release 15 the apertures are read from the two halves of `SH_MEM_BASES`.
  constexpr int64_t PrivateBase = 0x780f, SharedBase = 0x7c0f;
  if (int64_t Which = I.Op->Stem == "S_GETREG_B32" && !Given.empty() ? Given[0].Value : 0;
      (Which == PrivateBase || Which == SharedBase) && !I.results().empty())
    return E.write(I.Operands.front(), 0,
                   E.constant((Which == PrivateBase ? PrivateAperture : SharedAperture) >> 16));
  // What a permutation leaves in the lanes that it does not write is mostly undefined.
  if (I.Op->Stem.starts_with("V_PERMLANE") && Given.size() > 4 && Given.end()[-2].Reg.isPerLane())
    Given = Given.drop_back(2);
  // The last operand of these is a wait.
  if (I.Op->Name.contains("_inreg") && !Given.empty())
    Given = Given.drop_back();
  // A short encoding has no modifiers, which is as if they were 0.
  while (I.Op->Stem.contains("_SWAP_") && !Given.empty() && Given.back().isImmediate() &&
         !Given.back().Value)
    Given = Given.drop_back();
  Slot Value = I.has(Trait::Load) ? hashOfCells(E, I, Given) : hashOfSources(E, I, Given);
  if (Kind == Behaviour::OpaqueAcrossLanes) {
    Lanes Neighbours = E.Shape.Numbers;
    for (uint32_t &Number : Neighbours)
      Number ^= 1;
    Value = E.emit(Hash, Value, E.emit(Action::Gather, {.A = Value, .B = E.constant(Neighbours)}));
  }
  E.writeHashes(I.results(), Value);
}

void lowerEffect(Emitter &E, const Instruction &I, Behaviour Kind) {
  uint32_t Seed = seedOfOpcode(*I.Op);
  if (E.isEarlier() && E.Stack.hasCaller() && !E.Stack.objects().empty() &&
      I.writes(abi::StackPointer))
    return E.refuse("its own code overwrites the stack pointer");
  switch (Kind) {
  case Behaviour::InlineAsm:
    return lowerInlineAsm(E, I);
  case Behaviour::SetMode:
    return lowerSetMode(E, I);
  case Behaviour::Placeholder:
    return lowerPlaceholder(E, I);
  case Behaviour::Export:
    return lowerExport(E, I);
  case Behaviour::Barrier: {
    Slot Event = E.emit(Action::Fresh, {.Constant = Seed});
    show(E, Showing::Event, Seed, Event);
    if (!I.sources().empty())
      show(E, Showing::Operand, Seed, Event, 1, E.read(I.sources().front()));
    E.act(Action::Synchronize);
    if (I.Op->Stem.contains("ISFIRST"))
      E.writeSlot(E.slotOf(cell::Scc), E.emit(And, Event, E.constant(1)));
    return;
  }
  default:
    break;
  }
  if (releasesVgprs(I, E.F.Chip))
    return;
  // Passes may reorder these, so each is known by its operands.
  bool IsMemory = !I.is(Unit::Salu);
  Slot Event = IsMemory ? hashOfCells(E, I, I.sources()) : hashOfSources(E, I, I.sources());
  bool Writes = I.has(Trait::Store) || I.has(Trait::LdsDma);
  show(E, Writes ? Showing::Write : Showing::Effect, Seed, Event, 0,
       sendsM0(*I.Op) ? E.slotOf(cell::M0) : slot::Zero);
  // Whatever their operands hold, no pass adds one of these.
  if (I.has(Trait::Store))
    show(E, Showing::Count, Seed + 1, slot::Zero);
  if (!I.results().empty())
    E.writeHashes(I.results(),
                  I.Op->isVector() ? Event : E.emit(Action::Fresh, {.Constant = Seed}));
}

void lowerCall(Emitter &E, const Instruction &I, const CalleeWrites &Callees) {
  if (I.sources().empty())
    return E.refuse(I);
  uint32_t Seed = seedOf("call");
  // A chain call names the lanes that its callee starts with. Those that were off have no
  // arguments.
  bool IsChain = I.Op->Stem.starts_with("SI_CS_CHAIN_TC") && I.sources().size() > 3;
  SlotPair Wanted = IsChain ? E.readMask(I.sources()[3]) : SlotPair();
  SlotPair Callers{E.emit(And, Wanted.Low, E.exec().Low), E.emit(And, Wanted.High, E.exec().High)};
  auto Enable = [&](SlotPair Mask) {
    if (IsChain)
      E.writeExec(Mask);
    E.commit();
  };
  Enable(Wanted);
  Slot Event = E.emit(Action::Fresh, {.Constant = Seed});
  show(E, Showing::Event, Seed, Event);
  Enable(Callers);
  SlotPair Target = E.readPair(I.sources().front());
  show(E, Showing::Argument, Seed + 1, Event, 0, Target.Low);
  show(E, Showing::Argument, Seed + 1, Event, 1, Target.High);
  showRegisters(E, Showing::Argument, Seed, Event, implicitOperands(I));
  E.act(Action::PassStack, {.A = slot::StackPointer, .B = Event});
  E.act(Action::Synchronize);
  if (I.is(Role::TailCall))
    return E.act(Action::Stop);

  const CellSet *Kept = E.F.keptBy(I);
  CellSet Lost = Kept ? ~*Kept : CellSet();
  const Operand *Name = I.find(Operand::Kind::Symbol);
  auto Known = Callees.find(Name ? E.F.Symbols[Name->Value] : "");
  ChangedHalves Seen = Known == Callees.end() || E.isEarlier() ? ChangedHalves() : Known->second;
  for (const Operand &O : I.results())
    if (!O.Reg.isVirtual())
      for (Cell C : O.Reg.cells())
        Lost.set(C);
  // The scratch descriptor and the registers of the stack are no part of any mask.
  for (Cell C : {cell::Sgpr, cell::Sgpr + 1, cell::Sgpr + 2, cell::Sgpr + 3, abi::StackPointer,
                 abi::FramePointer})
    Lost[C] = Seen.Low[C] = Seen.High[C] = false;
  for (Cell C : E.namedCells()) {
    bool LosesLow = Lost[C] || Seen.Low[C], LosesHigh = Lost[C] || Seen.High[C];
    if ((!LosesLow && !LosesHigh) ||
        (C >= cell::Ttmp && C != cell::M0 && C != cell::Scc && C < cell::Vgpr))
      continue;
    Slot Left = LosesLow && LosesHigh ? slot::Undefined
                                      : E.emit(Merge, E.constant(LosesLow ? 0xffff : 0xffff0000),
                                               slot::Undefined, E.slotOf(C));
    E.writeSlot(E.slotOf(C), Left, /*IsMasked=*/C >= cell::Vgpr);
    E.commit();
  }
  for (const Operand &O : implicitOperands(I))
    if (O.IsDef && (O.Reg.isPerLane() || O.Reg.First < abi::ReturnAddress))
      for (unsigned Index : llvm::seq<unsigned>(O.Reg.Count)) {
        E.write(O, Index,
                E.emit(Hash, Event, E.constant(O.Reg.First + Index),
                       O.Reg.isPerLane() ? slot::Identity : slot::Zero));
        E.commit();
      }
}

void lowerReturn(Emitter &E, const Instruction &I) {
  uint32_t Seed = seedOf("return");
  bool Ends = I.is(Role::EndProgram);
  if (I.Op->Stem == "SI_WHOLE_WAVE_FUNC_RETURN" && !I.sources().empty()) {
    E.writeExec(E.readMask(I.sources().front()));
    E.commit();
  }
  if (!Ends)
    show(E, Showing::Result, Seed, slot::Zero);
  // A shader's results are explicit.
  showRegisters(E, Ends ? Showing::Remainder : Showing::Result, Seed, slot::Zero,
                I.Op->Stem.ends_with("_EPILOG") ? I.Operands : implicitOperands(I));
  E.act(Action::Stop);
}

} // namespace amdgpulint::values
