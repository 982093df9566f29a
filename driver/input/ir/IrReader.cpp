#include "driver/input/ir/IrReader.h"

#include "checkers/model/CrossLane.h"
#include "driver/input/ir/IrText.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/IR/Module.h"

namespace amdgpulint {
namespace {

/// The way back from a function that was read from IR to its lines.
class IrListing final : public Listing {
public:
  IrListing(const llvm::Function &Live, IrOrigin From) : Live(Live), From(std::move(From)) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override {
    if (From.File && From.File->isText()) {
      if (!Text)
        Text.emplace(From.File->path(), From.File->text());
    } else {
      std::string Name = From.ListingName + " (" + F.Name + ")";
      if (!Text)
        Text.emplace(Name, Printed = print(F));
      Into.Listings.try_emplace(Name, Printed);
    }
    return {.Code = Text->locateAsWritten(F, F[At.Instr]), .Source = sourceOf(Locations[At.Instr])};
  }

  /// By instruction.
  std::vector<const llvm::DILocation *> Locations;

private:
  /// Passes may have changed a function that was read from bitcode, so it is read once more.
  std::string print(const Function &F) const {
    std::string Result;
    llvm::raw_string_ostream Out(Result);
    if (!From.File) {
      Live.print(Out);
      return Result;
    }
    llvm::LLVMContext Context;
    auto Module = llvm::expectedToOptional(llvm::getLazyBitcodeModule(From.File->bytes(), Context));
    llvm::Function *Original = Module ? (*Module)->getFunction(F.Name) : nullptr;
    if (Original && !llvm::errorToBool(Original->materialize()))
      Original->print(Out);
    return Result;
  }

  const llvm::Function &Live;
  IrOrigin From;
  mutable std::string Printed;
  mutable std::optional<IrText> Text;
};

/// An intrinsic that LLVM 22 does not know keeps its type suffixes.
const Opcode &opcodeOfIntrinsic(const llvm::Function &Callee) {
  llvm::Intrinsic::ID Id = Callee.getIntrinsicID();
  if (!Id)
    return Opcode::ofIr(Callee.getName());
  static llvm::DenseMap<llvm::Intrinsic::ID, const Opcode *> Known;
  const Opcode *&Op = Known[Id];
  return *(Op ? Op : Op = &Opcode::ofIr(llvm::Intrinsic::getBaseName(Id)));
}

bool isCrossLaneByItself(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  if (!Call)
    return false;
  if (const auto *Assembly = llvm::dyn_cast<llvm::InlineAsm>(Call->getCalledOperand()))
    return bool(crossLaneOfAssembly(Assembly->getAsmString()));
  const llvm::Function *Callee = Call->getCalledFunction();
  return Callee && Callee->isIntrinsic() && crossLaneOf(opcodeOfIntrinsic(*Callee));
}

/// Only a call that writes nothing can be merged or moved. `convergent` alone proves little, since
/// front ends put it on every function whose body they cannot see.
bool isConvergentAndPure(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  if (!Call || Call->isInlineAsm() || Call->getType()->isVoidTy())
    return false;
  const llvm::Function *Callee = Call->getCalledFunction();
  return !(Callee && Callee->isIntrinsic()) && Call->isConvergent() && Call->onlyReadsMemory();
}

bool isCrossLane(const llvm::Instruction &I) {
  return isCrossLaneByItself(I) || isConvergentAndPure(I);
}

/// Of a load, a store or an atomic.
bool isZero(const llvm::Value *V) {
  const auto *Known = llvm::dyn_cast<llvm::Constant>(V);
  return Known && Known->isNullValue();
}

std::optional<unsigned> addressSpaceOf(const llvm::Instruction &I) {
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(I))
    return I.getOperand(0)->getType()->getPointerAddressSpace();
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(I))
    return llvm::getLoadStoreAddressSpace(&I);
  // A volatile copy stands for its loads, and a volatile fill for its stores.
  if (const auto *Bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&I);
      Bulk && Bulk->isVolatile() && !isZero(Bulk->getLength())) {
    const auto *Copy = llvm::dyn_cast<llvm::MemTransferInst>(Bulk);
    return Copy ? Copy->getSourceAddressSpace() : Bulk->getDestAddressSpace();
  }
  return std::nullopt;
}

llvm::AtomicOrdering orderingOf(const llvm::Instruction &I) {
  if (const auto *Load = llvm::dyn_cast<llvm::LoadInst>(&I))
    return Load->getOrdering();
  if (const auto *Store = llvm::dyn_cast<llvm::StoreInst>(&I))
    return Store->getOrdering();
  if (const auto *Update = llvm::dyn_cast<llvm::AtomicRMWInst>(&I))
    return Update->getOrdering();
  if (const auto *Exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&I))
    return Exchange->getMergedOrdering();
  return llvm::cast<llvm::FenceInst>(I).getOrdering();
}

void readMemoryFacts(const llvm::Instruction &I, Instruction &Into) {
  if (std::optional<unsigned> Space = addressSpaceOf(I)) {
    Into.AddressSpaces = 1U << std::min(*Space, 15U);
    Into.Access.IsVolatile = I.isVolatile();
  }
  std::optional<llvm::SyncScope::ID> Among = llvm::getAtomicSyncScopeID(&I);
  if (!Among)
    return;
  Into.Sync.addOrdering(llvm::toIRString(orderingOf(I)));
  Into.Sync.setScope(I.getContext().getSyncScopeName(*Among).value_or("unknown"));
  if (llvm::isa<llvm::FenceInst>(I))
    for (auto [Prefix, Suffix] : llvm::MMRAMetadata(I))
      Into.Sync.addTag(Prefix, Suffix);
}

/// An atomic or volatile access to memory that has caches, or a fence that reaches past them.
bool bypassesCaches(const llvm::Instruction &I) {
  if (llvm::isa<llvm::FenceInst>(I)) {
    Instruction Fence;
    readMemoryFacts(I, Fence);
    return Fence.Sync.Among > Scope::Workgroup;
  }
  std::optional<unsigned> Space = addressSpaceOf(I);
  return Space && isCached(*Space) && (I.isAtomic() || I.isVolatile());
}

bool isNeverTaken(const llvm::BasicBlock &From, const llvm::BasicBlock &To) {
  const auto *Branch = llvm::dyn_cast<llvm::BranchInst>(From.getTerminator());
  const auto *Constant = Branch && Branch->isConditional()
                             ? llvm::dyn_cast<llvm::ConstantInt>(Branch->getCondition())
                             : nullptr;
  return Constant && Branch->getSuccessor(Constant->isZero()) != &To;
}

bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL ||
         F.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

class Translator {
public:
  Translator(const llvm::Function &Live, Function &F, IrListing &Text)
      : Live(Live), F(F), Text(Text) {}

  void translate() {
    number();
    for (const llvm::BasicBlock &B : Live) {
      Block &Opened = F.openBlock();
      Opened.IrName = B.getName().copy(*F.Arena);
      for (const llvm::BasicBlock *To : llvm::successors(&B))
        if (!isNeverTaken(B, *To))
          Opened.Successors.push_back(Numbers.at(To));
      if (B.isEntryBlock())
        llvm::for_each(Live.args(), [&](const llvm::Argument &A) { addArgument(A); });
      for (const llvm::Instruction &I : B)
        addInstruction(I);
    }
    F.finish();
  }

private:
  void number() {
    size_t Count = Live.arg_size() + Live.getInstructionCount();
    Numbers.reserve(Count + Live.size());
    F.Instructions.reserve(Count);
    unsigned Blocks = 0, Values = 0;
    auto Add = [&](const llvm::Value &V) {
      if (V.hasName())
        F.VirtualNames.emplace_hint(F.VirtualNames.end(), Values, V.getName().copy(*F.Arena));
      Numbers[&V] = Values++;
    };
    llvm::for_each(Live.args(), Add);
    for (const llvm::BasicBlock &B : Live) {
      Numbers[&B] = Blocks++;
      for (const llvm::Instruction &I : B)
        if (!I.getType()->isVoidTy())
          Add(I);
    }
  }

  Operand resultOf(const llvm::Value &V, bool IsUniform) const {
    return Operand::def(
        Register::makeVirtual(Numbers.at(&V), 1, IsUniform ? Bank::Scalar : Bank::Unknown));
  }

  Operand operandOf(const llvm::Value &V) {
    if (llvm::isa<llvm::Instruction, llvm::Argument>(V))
      return Operand::use(Register::makeVirtual(Numbers.lookup(&V), 1, Bank::Unknown));
    if (llvm::isa<llvm::BasicBlock>(V))
      return Operand::of(Operand::Kind::Block, Numbers.lookup(&V));
    if (const auto *Integer = llvm::dyn_cast<llvm::ConstantInt>(&V))
      return Operand::of(Operand::Kind::Immediate, Integer->getLimitedValue());
    if (const auto *Assembly = llvm::dyn_cast<llvm::InlineAsm>(&V))
      return F.symbol(Assembly->getAsmString());
    // LLVM keeps one copy of each constant, so its address tells it from the others.
    return {.IsUndef = llvm::isa<llvm::UndefValue>(V), .Value = reinterpret_cast<intptr_t>(&V)};
  }

  const Opcode &opcodeOf(const llvm::Instruction &I) {
    if (const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I)) {
      const llvm::Function *Callee = Call->getCalledFunction();
      if (Callee && Callee->isIntrinsic())
        return opcodeOfIntrinsic(*Callee);
      if (Call->isInlineAsm())
        return Opcode::ofIr("asm");
      if (isConvergentAndPure(I))
        return opcodeOfConvergentCall(Callee);
    }
    static std::array<const Opcode *, llvm::Instruction::OtherOpsEnd> Known;
    const Opcode *&Op = Known[I.getOpcode()];
    return *(Op ? Op : Op = &Opcode::ofIr(I.getOpcodeName()));
  }

  const Opcode &opcodeOfConvergentCall(const llvm::Function *Callee) {
    const Opcode *&Op = CalleeOpcodes[Callee];
    if (Op)
      return *Op;
    bool IsSeen = Callee && !Callee->isDeclaration();
    if (IsSeen && llvm::any_of(llvm::instructions(*Callee), isCrossLaneByItself))
      return *(Op = &Opcode::ofIr("call.crosslane"));
    return *(
        Op = &Opcode::ofIr(IsSeen && !hasCrossLaneOperation(*Callee) ? "call" : "call.convergent"));
  }

  void addArgument(const llvm::Argument &A) {
    F.append(Opcode::ofIr("argument"), resultOf(A, isKernel(Live) || A.hasInRegAttr()), 0);
    Text.Locations.push_back(nullptr);
  }

  void addInstruction(const llvm::Instruction &I) {
    const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
    const auto *Assembly =
        Call ? llvm::dyn_cast<llvm::InlineAsm>(Call->getCalledOperand()) : nullptr;
    Operands.clear();
    if (!I.getType()->isVoidTy())
      Operands.push_back(resultOf(I, Assembly && isScalarOnly(*Assembly)));
    const auto *Phi = llvm::dyn_cast<llvm::PHINode>(&I);
    for (const llvm::Use &U : Call && Call->getCalledFunction() ? Call->args() : I.operands()) {
      Operands.push_back(operandOf(*U));
      if (Phi)
        Operands.push_back(operandOf(*Phi->getIncomingBlock(U)));
    }
    readMemoryFacts(I, F.append(opcodeOf(I), Operands, 0));
    Text.Locations.push_back(I.getDebugLoc().get());
  }

  static bool isScalarOnly(const llvm::InlineAsm &Assembly) {
    llvm::StringRef Constraints = Assembly.getConstraintString();
    return Constraints.count("=") ==
           Constraints.count("=s") + Constraints.count("=&s") + Constraints.count("={s");
  }

  const llvm::Function &Live;
  Function &F;
  IrListing &Text;
  /// Blocks and values each have their own series of numbers.
  llvm::DenseMap<const llvm::Value *, unsigned> Numbers;
  llvm::DenseMap<const llvm::Function *, const Opcode *> CalleeOpcodes;
  llvm::SmallVector<Operand> Operands;
};

} // namespace

bool hasCrossLaneOperation(const llvm::Function &F) {
  return llvm::any_of(llvm::instructions(F), isCrossLane);
}

bool isReadAsIr(const llvm::Function &F, bool IsInput) {
  return llvm::any_of(llvm::instructions(F), [&](const llvm::Instruction &I) {
    return isCrossLane(I) || (IsInput && bypassesCaches(I));
  });
}

Snapshot readIr(const llvm::Function &F, const IrOrigin &From) {
  auto Attribute = [&](llvm::StringRef Name) { return F.getFnAttribute(Name).getValueAsString(); };
  Function Code;
  Code.Name = F.getName();
  Code.WrittenAs = Form::Ir;
  Code.Chip = Target::named(From.Cpu.empty() ? Attribute("target-cpu") : From.Cpu,
                            (Attribute("target-features") + "," + From.Features).str());
  auto Text = std::make_shared<IrListing>(F, From);
  Translator(F, Code, *Text).translate();
  return {std::move(Code), std::move(Text)};
}

std::optional<Region> sourceOf(const llvm::DILocation *Location) {
  auto PlaceOf = [](const llvm::DILocation &Frame) {
    return sourceRegion(Frame.getDirectory(), Frame.getFilename(), Frame.getLine(),
                        Frame.getColumn());
  };
  for (const llvm::DILocation *Frame = Location; Frame; Frame = Frame->getInlinedAt())
    if (std::optional<Region> Place = PlaceOf(*Frame); Place && !isInLibrary(*Place))
      return Place;
  return Location ? PlaceOf(*Location) : std::nullopt;
}

} // namespace amdgpulint
