#include "driver/input/live/LiveReader.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"

using llvm::MachineOperand;

namespace amdgpulint {
namespace {

template <typename T, typename Maker>
auto &remember(std::vector<T> &Known, size_t Key, Maker Make) {
  if (Key >= Known.size())
    Known.resize(Key + 1);
  if (!Known[Key])
    Known[Key] = Make();
  return *Known[Key];
}

Convention conventionOf(llvm::CallingConv::ID Id) {
  if (Id == llvm::CallingConv::AMDGPU_CS_Chain || Id == llvm::CallingConv::AMDGPU_CS_ChainPreserve)
    return Convention::Chain;
  // An intrinsic calls a whole-wave function, so LLVM does not count it as callable.
  bool IsCalled = llvm::isCallableCC(Id) || Id == llvm::CallingConv::AMDGPU_Gfx_WholeWave;
  return IsCalled ? Convention::Callable : Convention::Entry;
}

SavedSet savedSetOf(llvm::CallingConv::ID Id) {
  return Id == llvm::CallingConv::AMDGPU_Gfx || Id == llvm::CallingConv::AMDGPU_Gfx_WholeWave
             ? SavedSet::Shader
             : SavedSet::Usual;
}

/// Numbers the alias scopes, or the types, of one function in order of first use.
using AliasScopes = llvm::DenseMap<const llvm::MDNode *, uint16_t>;

void setScope(const llvm::MachineInstr &Live, llvm::SyncScope::ID Id, Synchronization &Into) {
  Into.setScope(Live.getMF()->getFunction().getContext().getSyncScopeName(Id).value_or("unknown"));
}

void readAccessFacts(const llvm::MachineMemOperand &Access, AliasScopes &Types, AccessFacts &Into) {
  llvm::AAMDNodes Facts = Access.getAAInfo();
  Into.IsVolatile |= Access.isVolatile();
  Into.IsInvariant |= Access.isInvariant();
  Into.NamesValue |= Access.getValue() != nullptr;
  Into.IsUnderAligned |= Access.getSize().hasValue() &&
                         Access.getAlign() < Access.getSize().getValue().getKnownMinValue();
  Into.HasScopes |= Facts.Scope || Facts.NoAlias;
  if (Facts.TBAA)
    Into.Type = Types.try_emplace(Facts.TBAA, Types.size() + 1).first->second;
}

/// MIR counts the fixed objects from the other end.
int numberOfObject(const llvm::MachineFrameInfo &Frame, int Index) {
  return Index < 0 ? Frame.getObjectIndexBegin() - Index - 1 : Index;
}

std::vector<FrameObject> objectsOf(const llvm::MachineFrameInfo &Frame) {
  llvm::DenseMap<int, int64_t> LocalOffsets;
  for (int Index : llvm::seq<int>(Frame.getLocalFrameObjectCount()))
    LocalOffsets.insert(Frame.getLocalFrameObjectMap(Index));
  std::vector<FrameObject> Objects;
  for (int Index : llvm::seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd())) {
    if (Frame.isDeadObjectIndex(Index))
      continue;
    Objects.push_back({.Number = numberOfObject(Frame, Index),
                       .Offset = Frame.getObjectOffset(Index),
                       .Size = static_cast<uint64_t>(Frame.getObjectSize(Index)),
                       .IsInLanes = Frame.getStackID(Index) != llvm::TargetStackID::Default});
    if (auto Local = LocalOffsets.find(Index); Local != LocalOffsets.end())
      Objects.back().LocalOffset = Local->second;
  }
  return Objects;
}

void readMemoryOperands(const llvm::MachineInstr &Live, AliasScopes &Scopes, AliasScopes &Types,
                        Instruction &Into) {
  for (const llvm::MachineMemOperand *Access : Live.memoperands()) {
    readAccessFacts(*Access, Types, Into.Access);
    unsigned Space = Access->getAddrSpace();
    Into.AddressSpaces |= Space < 16 ? 1 << Space : 0;
    if (Access->isAtomic()) {
      Into.Sync.addOrdering(llvm::toIRString(Access->getMergedOrdering()));
      setScope(Live, Access->getSyncScopeID(), Into.Sync);
    }
    llvm::AAMDNodes Facts = mayBeLds(Space) ? Access->getAAInfo() : llvm::AAMDNodes();
    Into.AvoidsScratch |= Facts.NoAliasAddrSpace != nullptr;
    if (Facts.Scope)
      Into.AliasScope =
          Scopes.try_emplace(Facts.Scope, Instruction::FirstAliasScope + Scopes.size())
              .first->second;
    else if (Facts.TBAA || Facts.NoAlias || Facts.NoAliasAddrSpace)
      Into.AliasScope = std::max(Into.AliasScope, Instruction::OtherAliasFacts);
  }
}

void readFence(const llvm::MachineInstr &Live, Instruction &Into) {
  if (Into.Operands.size() < 2 || !llvm::isValidAtomicOrdering(Into.Operands[0].Value))
    return;
  Into.Sync.addOrdering(llvm::toIRString(llvm::AtomicOrdering(Into.Operands[0].Value)));
  setScope(Live, Into.Operands[1].Value, Into.Sync);
  for (auto [Prefix, Suffix] : llvm::MMRAMetadata(Live.getMMRAMetadata()))
    Into.Sync.addTag(Prefix, Suffix);
}

Operand immediate(const llvm::APInt &Bits) {
  if (Bits.getBitWidth() > 64)
    return {};
  return Operand::of(Operand::Kind::Immediate, Bits.getSExtValue());
}

} // namespace

Register LiveReader::physicalRegister(unsigned Number) {
  return remember(Physical, Number, [&] {
    return Number ? Register::named(Current->getSubtarget().getRegisterInfo()->getName(Number))
                  : Register();
  });
}

Register LiveReader::virtualRegister(const MachineOperand &Live) {
  const llvm::MachineRegisterInfo &Virtuals = Current->getRegInfo();
  const llvm::TargetRegisterInfo &Names = *Virtuals.getTargetRegisterInfo();
  Register Result = Register::makeVirtual(0, 1, Bank::Unknown);
  if (const llvm::TargetRegisterClass *Class = Virtuals.getRegClassOrNull(Live.getReg())) {
    Result = remember(OfClass, Class->getID(), [&] {
      llvm::StringRef Name = Names.getRegClassName(Class);
      return Register::makeVirtual(0, cellsOfClass(Name).value_or(1), bankOfClass(Name));
    });
  } else if (llvm::LLT Type = Virtuals.getType(Live.getReg()); Type.isValid()) {
    const llvm::RegisterBank *Chosen = Virtuals.getRegBankOrNull(Live.getReg());
    Result.File = Chosen ? bankOfClass(Chosen->getName()) : Bank::Unknown;
    Result.Count = std::min<uint64_t>((Type.getSizeInBits() + 31) / 32, cell::PerVirtual);
  }
  if (unsigned Index = Live.getSubReg()) {
    Bank File = Result.File;
    Result = remember(OfSubregister, Index,
                      [&] { return Result.subregister(Names.getSubRegIndexName(Index)); });
    Result.File = File;
  }
  Result.First += Live.getReg().virtRegIndex() * cell::PerVirtual;
  return Result;
}

bool LiveReader::isNarrow(const MachineOperand &Live) {
  const llvm::MachineRegisterInfo &Virtuals = Current->getRegInfo();
  const llvm::TargetRegisterClass *Class = Virtuals.getRegClassOrNull(Live.getReg());
  return Class && remember(NarrowClasses, Class->getID(), [&] {
           return isNarrowClass(Virtuals.getTargetRegisterInfo()->getRegClassName(Class));
         });
}

CellSet LiveReader::keptBy(const MachineOperand &Mask) {
  if (Singles.empty())
    for (unsigned Number : llvm::seq(1U, Current->getSubtarget().getRegisterInfo()->getNumRegs()))
      if (Register R = physicalRegister(Number);
          R.Count == 1 && (R.Part == Half::Both || R.isPerLane()))
        Singles.push_back(Number);
  CellSet Kept;
  for (unsigned Number : Singles)
    if (!Mask.clobbersPhysReg(Number))
      Kept.set(Physical[Number]->First);
  return Kept;
}

Operand LiveReader::symbol(const MachineOperand &Live, llvm::StringRef Name, Function &Into) const {
  Relocation Which{Live.getOffset()};
  const llvm::TargetInstrInfo &Names = *Current->getSubtarget().getInstrInfo();
  for (auto [Flag, FlagName] : Names.getSerializableDirectMachineOperandTargetFlags())
    if (Flag == Live.getTargetFlags())
      Which.addFlag(FlagName);
  return Into.symbol(Name, Which);
}

Operand LiveReader::operand(const MachineOperand &Live, Function &Into) {
  switch (Live.getType()) {
  case MachineOperand::MO_Register:
    return {.Is = Operand::Kind::Register,
            .IsDef = Live.isDef(),
            .IsImplicit = Live.isImplicit(),
            .IsUndef = Live.isUndef(),
            .IsDead = Live.isDead(),
            .IsNarrow = Live.getReg().isVirtual() && isNarrow(Live),
            .Reg = Live.getReg().isVirtual() ? virtualRegister(Live)
                                             : physicalRegister(Live.getReg())};
  case MachineOperand::MO_Immediate:
    if (Live.getParent()->isOperandSubregIdx(Live.getOperandNo()))
      return Into.symbol(
          Current->getSubtarget().getRegisterInfo()->getSubRegIndexName(Live.getImm()));
    return Operand::of(Operand::Kind::Immediate, Live.getImm());
  case MachineOperand::MO_CImmediate:
    return immediate(Live.getCImm()->getValue());
  case MachineOperand::MO_FPImmediate:
    return immediate(Live.getFPImm()->getValueAPF().bitcastToAPInt());
  case MachineOperand::MO_MachineBasicBlock:
    return Operand::of(Operand::Kind::Block, BlockOfNumber[Live.getMBB()->getNumber()]);
  case MachineOperand::MO_FrameIndex:
    return Operand::of(Operand::Kind::StackSlot,
                       numberOfObject(Current->getFrameInfo(), Live.getIndex()));
  case MachineOperand::MO_GlobalAddress:
    return symbol(Live, Live.getGlobal()->getName(), Into);
  case MachineOperand::MO_ExternalSymbol:
    return symbol(Live, Live.getSymbolName(), Into);
  case MachineOperand::MO_IntrinsicID:
    return Into.symbol(llvm::Intrinsic::getBaseName(Live.getIntrinsicID()));
  case MachineOperand::MO_RegisterMask:
    return Into.callMask(keptBy(Live));
  default:
    return {};
  }
}

Function LiveReader::read(const llvm::MachineFunction &Live,
                          std::vector<const llvm::DILocation *> &Locations) {
  Current = &Live;
  const llvm::TargetSubtargetInfo &Chip = Live.getSubtarget();
  const llvm::TargetInstrInfo &Names = *Chip.getInstrInfo();
  Function F;
  F.Name = Live.getName();
  F.Chip = Target::named(Chip.getCPU(), Chip.getFeatureString());
  F.CalledAs = conventionOf(Live.getFunction().getCallingConv());
  F.Saves = savedSetOf(Live.getFunction().getCallingConv());
  F.IsLocal = Live.getFunction().hasLocalLinkage();
  F.FlatAvoidsScratch = Live.getFunction().hasFnAttribute("amdgpu-no-flat-scratch-init");
  F.MayHaveNoAliasArguments =
      llvm::any_of(Live.getFunction().args(), std::mem_fn(&llvm::Argument::hasNoAliasAttr));
  F.IsPixelShader = Live.getFunction().getCallingConv() == llvm::CallingConv::AMDGPU_PS;
  F.Frame = objectsOf(Live.getFrameInfo());
  AliasScopes Scopes, Types;
  if (Live.getRegInfo().tracksLiveness() && !Live.empty()) {
    F.LiveIns.emplace();
    for (const auto &LiveIn : Live.front().liveins())
      F.LiveIns->push_back(physicalRegister(LiveIn.PhysReg));
  }

  BlockOfNumber.resize(Live.getNumBlockIDs());
  for (auto [Id, LiveBlock] : llvm::enumerate(Live))
    BlockOfNumber[LiveBlock.getNumber()] = Id;
  F.Blocks.reserve(Live.size());

  for (const llvm::MachineBasicBlock &LiveBlock : Live) {
    Block &B = F.openBlock();
    if (const llvm::BasicBlock *Ir = LiveBlock.getBasicBlock())
      B.IrName = Ir->getName().copy(*F.Arena);
    for (const llvm::MachineBasicBlock *Successor : LiveBlock.successors())
      B.Successors.push_back(BlockOfNumber[Successor->getNumber()]);
    for (const llvm::MachineInstr &I : LiveBlock.instrs()) {
      if (I.isBundle())
        continue;
      auto *Operands = F.Arena->Allocate<Operand>(I.getNumOperands());
      for (auto [Index, Each] : llvm::enumerate(I.operands()))
        Operands[Index] = operand(Each, F);
      const Opcode &Op = remember(Opcodes, I.getOpcode(),
                                  [&] { return &Opcode::named(Names.getName(I.getOpcode())); });
      Instruction &Read = F.append({.Op = &Op,
                                    .Operands = {Operands, I.getNumOperands()},
                                    .Origin = static_cast<uint32_t>(F.Instructions.size())});
      readMemoryOperands(I, Scopes, Types, Read);
      if (Op.is(Role::Fence))
        readFence(I, Read);
      Locations.push_back(I.getDebugLoc().get());
    }
  }
  F.finish();
  return F;
}

} // namespace amdgpulint
