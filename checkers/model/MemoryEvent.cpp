/// \file
/// Sources: the comments of LLVM's SIInsertWaitcnts.cpp, Mesa's aco_insert_waitcnt.cpp, and the
/// memory model in AMDGPUUsage. rules/missing-wait.md has the facts as a table.
#include "checkers/model/MemoryEvent.h"

#include "checkers/model/KernelDescriptor.h"
#include "checkers/model/WaveEffects.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

enum Queue : uint8_t {
  Unordered,
  /// Vector memory finishes in order on each counter, so this is the first of one queue a counter.
  VectorMemory,
  LdsQueue = VectorMemory + AllCounters.size(),
  AsyncLoads,
  Tensors,
  /// In order with itself alone.
  Own,
};

struct EventRow {
  Event Is;
  /// On gfx12; `counterOn` gives it for older chips.
  Counter Counts;
  Queue Joins;
};
constexpr EventRow EventRows[] = {
    {Event::Load, Counter::Load, VectorMemory},
    {Event::Sample, Counter::Sample, VectorMemory},
    {Event::Bvh, Counter::Bvh, VectorMemory},
    {Event::PointSample, Counter::Sample, VectorMemory},
    {Event::Dma, Counter::Load, VectorMemory},
    {Event::Store, Counter::Store, VectorMemory},
    {Event::WriteBack, Counter::Store, VectorMemory},
    {Event::Invalidate, Counter::Load, VectorMemory},
    {Event::FlatLoad, Counter::Load, VectorMemory},
    {Event::FlatStore, Counter::Store, VectorMemory},
    {Event::FlatLds, Counter::Ds, LdsQueue},
    {Event::Lds, Counter::Ds, LdsQueue},
    {Event::Gds, Counter::Ds, Own},
    {Event::Scalar, Counter::Scalar, Unordered},
    {Event::Message, Counter::Scalar, Own},
    {Event::BarrierScc, Counter::Scalar, Unordered},
    {Event::Parameter, Counter::Export, Own},
    {Event::AsyncLoad, Counter::Async, AsyncLoads},
    {Event::AsyncStore, Counter::Async, Own},
    {Event::AsyncArrival, Counter::Async, AsyncLoads},
    {Event::TensorLoad, Counter::Tensor, Tensors},
    {Event::TensorStore, Counter::Tensor, Tensors},
    {Event::ValuPlain, Counter::Valu, Own},
    {Event::ValuDouble, Counter::Valu, Own},
    {Event::ValuPlainOrDouble, Counter::Valu, Unordered},
    {Event::ValuTranscendental, Counter::Valu, Own},
    {Event::ValuMatrix, Counter::Valu, Own},
    {Event::ExportPosition, Counter::Export, Own},
    {Event::ExportParameter, Counter::Export, Own},
    {Event::ExportOther, Counter::Export, Own},
    {Event::GdsSources, Counter::Export, Own},
    {Event::StoreData, Counter::Export, Own},
    {Event::VectorReplay, Counter::Replay, Own},
    {Event::ScalarReplay, Counter::Replay, Unordered},
    {Event::LdsSources, Counter::Sources, Own},
    {Event::VectorSources, Counter::Sources, Own},
};
static_assert(std::size(EventRows) == EventCount && Own + EventCount <= 64);

/// The first row that matches decides.
constexpr std::pair<StringRef, std::optional<Event>> EventsByName[] = {
    {"BUFFER_WBL2 GLOBAL_WB GLOBAL_WBINV", Event::WriteBack},
    {"BUFFER_INV GLOBAL_INV", Event::Invalidate},
    {"BUFFER_WBINV* BUFFER_INVL2 BUFFER_GL* DS_NOP *_PREFETCH_*", std::nullopt},
    {"*_LOAD_ASYNC_*", Event::AsyncLoad},
    {"*_STORE_ASYNC_*", Event::AsyncStore},
    {"DS_ATOMIC_ASYNC_*", Event::AsyncArrival},
    {"TENSOR_LOAD_*", Event::TensorLoad},
    {"TENSOR_STORE_*", Event::TensorStore},
    {"IMAGE_SAMPLE_V* IMAGE_SAMPLE_L_V* IMAGE_SAMPLE_LZ_V*", Event::PointSample},
    {"IMAGE_SAMPLE* IMAGE_GATHER* IMAGE_GET_LOD* IMAGE_MSAA_LOAD*", Event::Sample},
    {"IMAGE_BVH*", Event::Bvh},
    {"DS_GWS_* DS_ORDERED_COUNT *_GS_REG_RTN", Event::Gds},
    {"S_SENDMSG*", Event::Message},
    {"S_BARRIER_SIGNAL_ISFIRST* S_BARRIER_LEAVE", Event::BarrierScc},
    {"S_GET_BARRIER_STATE*", Event::Scalar},
};

std::optional<Event> mainEventOf(const Opcode &Op) {
  for (auto [Patterns, Raised] : EventsByName)
    if (Op.matches(Patterns))
      return Raised;
  if (Op.isVmem())
    return Op.has(Trait::LdsDma) ? Event::Dma : Op.has(Trait::Load) ? Event::Load : Event::Store;
  switch (Op.RunsOn) {
  case Unit::Smem:
    return Event::Scalar;
  case Unit::Lds:
    return Event::Lds;
  case Unit::LdsParam:
    return Event::Parameter;
  case Unit::Export:
    return Event::ExportOther;
  default:
    return std::nullopt;
  }
}

MemoryTraits describe(const Opcode &Op) {
  MemoryTraits T;
  T.Raises = mainEventOf(Op);
  T.IsBarrier = Op.matches("S_BARRIER S_BARRIER_SIGNAL*");
  T.IsBarrierWait = Op.matches("S_BARRIER_WAIT");
  T.IsInvalidate = Op.isVmem() && Op.matches("*INV*");
  T.WaitsOnExports = Op.matches("V_INTERP_*") && Op.Name.contains("_inreg");
  T.IsPrefetch = Op.matches("*_PREFETCH_*");
  T.IsTrap = Op.matches("S_TRAP");
  T.EndsReplay = (Op.Does >= Role::Branch && Op.Does <= Role::EndProgram && !Op.is(Unit::Meta)) ||
                 Op.matches("S_TRAP S_GETREG_* S_SETREG_* S_SENDMSG* S_BARRIER_WAIT "
                            "S_BARRIER_SIGNAL* S_SET_VGPR_MSB");
  T.IsPlain =
      !T.Raises && !T.IsBarrier && !T.IsBarrierWait && !T.IsInvalidate && !T.WaitsOnExports &&
      !T.IsTrap && !Op.is(Unit::InlineAsm) && !Op.is(Unit::Meta) &&
      !llvm::is_contained(
          {Role::Wait, Role::Call, Role::TailCall, Role::Return, Role::IndirectJump}, Op.Does);
  return T;
}

Event exportEventOf(const Instruction &I) {
  const Operand *Target = I.find(Operand::Kind::Immediate);
  int64_t Number = Target ? Target->Value : 0;
  if (Number >= 32)
    return Event::ExportParameter;
  return Number >= 12 && Number <= 16 ? Event::ExportPosition : Event::ExportOther;
}

bool mayBeGeneric(const Instruction &I) {
  return !I.AddressSpaces || I.accesses(AddressSpace::Generic);
}

bool mayLeadToLds(const Instruction &I) {
  bool ReadsApertures = I.is(Unit::Salu) && I.Op->Stem.starts_with("S_GETREG") &&
                        hardwareRegisterOf(I) == hwreg::Apertures;
  return I.is(Unit::Lds) || I.has(Trait::LdsDma) || I.isCall() || ReadsApertures ||
         I.reads(cell::SharedBase) || I.reads(cell::SharedBase + 1);
}

/// Code without a descriptor that is handed a generic address is only a part of a kernel.
bool makesOwnAddresses(const Function &F) {
  CellSet Written;
  for (const Instruction &I : F.Instructions) {
    if (I.is(Unit::Flat) && !I.sources().empty() && !Written[I.sources().front().Reg.First])
      return false;
    for (const Operand &O : I.results())
      for (Cell C : O.Reg.cells())
        Written.set(C);
  }
  return true;
}

/// A launch may add LDS that the descriptor does not ask for, so the code has to agree with it.
bool isKernelWithoutLds(const Function &F) {
  if (F.WrittenAs != Form::Encoded || F.CalledAs != Convention::Entry ||
      llvm::none_of(F.Instructions, [](const Instruction &I) { return I.is(Unit::Flat); }) ||
      llvm::any_of(F.Instructions, mayLeadToLds))
    return false;
  return F.Descriptor ? F.Descriptor->Unresolved.empty() && !F.Descriptor->LdsBytes
                      : makesOwnAddresses(F);
}

} // namespace

const MemoryTraits &MemoryTraits::of(const Opcode &Op) {
  static const OpcodeTable<MemoryTraits> Table(describe);
  return Table[Op];
}

Reach reachOf(const Instruction &I) {
  if (I.has(Trait::LdsDma))
    return Reach::Shared;
  if (I.is(Unit::Scratch) || I.accessesOnly(AddressSpace::Private))
    return Reach::Private;
  if (I.accessesOnly(AddressSpace::Constant) && I.has(Trait::Load))
    return Reach::Constant;
  return I.is(Unit::Flat) && mayBeGeneric(I) && !I.AvoidsScratch ? Reach::Any : Reach::Shared;
}

CounterModel::CounterModel(const Function &F, bool Cautious)
    : Chip(F.Chip), FlatIsGlobal(F.Chip.TgSplit || (F.Chip.has(feature::FlatForGlobal) &&
                                                    F.WrittenAs == Form::Encoded)),
      LacksLds(isKernelWithoutLds(F)), FlatSkipsLds(LacksLds && !Cautious) {
  for (auto [Is, Counts, Joins] : EventRows) {
    Counter C = counterOn(Chip, Counts);
    unsigned Number = Joins + (Joins == VectorMemory ? static_cast<unsigned>(C)
                               : Joins == Own        ? static_cast<unsigned>(Is)
                                                     : 0);
    if (Chip.has(feature::FlatReportsEarly) &&
        (Is == Event::FlatLds || ((Is == Event::FlatLoad || Is == Event::FlatStore) && !LacksLds)))
      Number = Unordered;
    Facts[static_cast<size_t>(Is)] = {C, static_cast<uint8_t>(capacityOf(Chip, C)),
                                      Number == Unordered ? 0 : 1ULL << Number};
  }
  for (Event Pipe : {Event::ValuPlain, Event::ValuDouble})
    Facts[static_cast<size_t>(Event::ValuPlainOrDouble)].Queues |=
        Facts[static_cast<size_t>(Pipe)].Queues;
}

std::optional<std::string> CounterModel::lacksFactsFor(const Function &F) {
  const Target &Chip = F.Chip;
  if (Chip.has(feature::KnownCounters))
    return F.UnreadAssembly.empty() ? std::nullopt : std::optional(F.UnreadAssembly);
  return Chip.Cpu.empty() ? "the chip is not known; name it with --mcpu"
                          : "the memory counters of " + Chip.Cpu + " are not known";
}

llvm::SmallVector<Event, 2> CounterModel::eventsOf(const Instruction &I) const {
  std::optional<Event> Main = MemoryTraits::of(*I.Op).Raises;
  if (!Main)
    return {};
  if (Main == Event::Store && !I.results().empty())
    Main = Event::Load;
  if (Main == Event::PointSample && !Chip.has(feature::PointSampleAsLoad))
    Main = Event::Sample;
  if (I.is(Unit::Flat))
    return eventsOfFlat(I, Main == Event::Load);
  if (Main == Event::Gds || (Main == Event::Lds && usesGds(I, Chip)))
    return {Event::Gds, Event::GdsSources};
  if (Main == Event::ExportOther)
    return {exportEventOf(I)};
  if (Chip.has(feature::LateStoreData) && I.Op->isVmem() &&
      (I.has(Trait::Store) || I.has(Trait::Atomic)))
    return {*Main, Event::StoreData};
  return {*Main};
}

llvm::SmallVector<Event, 2> CounterModel::eventsOfFlat(const Instruction &I, bool Returns) const {
  if (I.accessesOnly(AddressSpace::Local))
    return {Event::Lds};
  if (FlatIsGlobal || (!mayBeGeneric(I) && !I.accesses(AddressSpace::Local)))
    return {Returns ? Event::Load : Event::Store};
  if (FlatSkipsLds)
    return {Returns ? Event::FlatLoad : Event::FlatStore};
  return {Returns ? Event::FlatLoad : Event::FlatStore, Event::FlatLds};
}

bool CounterModel::writeInOrder(Event Earlier, Event Later) const {
  if (Later == Event::Lds || Later == Event::Gds || Later == Event::Parameter)
    return finishInOrder(Earlier, Later);
  if (Earlier == Event::FlatLoad)
    Earlier = Event::Load;
  if (Later == Event::FlatLoad && FlatSkipsLds)
    Later = Event::Load;
  return Chip.has(feature::LoadsWriteInOrder) && Earlier == Later && Later <= Event::Bvh;
}

bool CounterModel::mustFinish(Event E, const Synchronization &Order) const {
  if (Order.Among <= Scope::Wave)
    return false;
  // All waves see LDS in one order, so it is waited for only to order it with other memory.
  if (E == Event::Lds || E == Event::FlatLds)
    return Order.ordersLocal() && !Order.OneAddressSpace && !Chip.TgSplit;
  if (!isOrdered(E) || !Order.ordersGlobal())
    return false;
  // A work-group that stays on one compute unit goes through one cache, in order.
  return Order.Among >= Scope::Cluster || Chip.workgroupSpansCaches() ||
         Chip.has(feature::TwoPortCache);
}

bool CounterModel::mustFinishForOthers(Event E, const Synchronization &Order) const {
  return Chip.has(feature::WorkgroupProcessors) && Order.Among == Scope::Workgroup &&
         Order.ordersGlobal() && E < Event::FlatLds && isOrdered(E);
}

bool accessesSharedMemory(const Instruction &I) {
  return (I.Op->isVmem() || I.is(Unit::Lds)) && I.Op->accessesMemory() &&
         reachOf(I) >= Reach::Shared;
}

bool accessesLds(const Instruction &I, llvm::ArrayRef<Event> Events) {
  return I.Op->accessesMemory() && !Events.empty() &&
         (Events.back() == Event::Lds || Events.back() == Event::FlatLds);
}

llvm::SmallVector<Register, 4> registersHeldBy(const Instruction &I, Event E, const Target &Chip) {
  if (E == Event::BarrierScc)
    return {Register::physical(cell::Scc)};
  llvm::SmallVector<Register, 4> Held;
  if (precedesCompletion(E)) {
    for (const Operand &O : I.reads())
      if (Register R = accessOf(I, O, Chip, Touch::Indirect);
          R.Count && R.holdsValue() && (R.isPerLane() || E <= Event::ScalarReplay))
        Held.push_back(R);
    return Held;
  }
  for (const Operand &O : readsLate(E) ? I.sources() : I.results())
    if (Register R = accessOf(I, O, Chip); R.Count && ((O.IsDef && !isValu(E)) || R.isPerLane()))
      Held.push_back(R);
  if (!readsLate(E))
    return Held;
  if (E == Event::StoreData)
    Held.truncate(std::min<size_t>(Held.size(), 1));
  else
    Held.push_back(Register::physical(cell::Exec, 2));
  return Held;
}

bool aborts(const Instruction &I) {
  return MemoryTraits::of(*I.Op).IsTrap && !I.Operands.empty() && I.Operands.front().Value == 2;
}

Wait builtInWaitOf(const Instruction &I, const Target &Chip) {
  const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
  Wait Result = Chip.has(feature::ExpertScheduling) ? Wait::ofAlu(I, Chip) : Wait();
  if (Traits.WaitsOnExports && !I.sources().empty())
    Result.tighten(Counter::Export, I.sources().back().Value);
  if (Traits.EndsReplay && Chip.has(feature::ReplayCounter))
    Result.tighten(Counter::Replay, 0);
  return Result;
}

Synchronization orderingOf(const Instruction &I) {
  Synchronization Order = I.Sync;
  if (reachOf(I) == Reach::Private)
    return {};
  if (I.is(Unit::Lds) || I.accessesOnly(AddressSpace::Local))
    Order.Among = std::min(Order.Among, Order.OneAddressSpace ? Scope::Wave : Scope::Workgroup);
  return Order;
}

} // namespace amdgpulint
