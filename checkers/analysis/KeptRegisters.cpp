#include "checkers/analysis/KeptRegisters.h"

#include "checkers/analysis/Calls.h"
#include "checkers/analysis/lanes/ExecWrites.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {
namespace {

CellSet cellsOf(Register R) { return R.Count ? cellsBetween(R.First, R.end()) : CellSet(); }

CellSet savedAtEntry(const Function &F) {
  CellSet Saved, Overwritten;
  for (const Instruction &I : F.body(0))
    for (const Operand &O : llvm::reverse(I.Operands))
      if (O.IsDef || I.has(Trait::Store) || I.is(Role::Copy) || I.is(Role::WriteLane))
        for (Cell C : O.IsImplicit ? Register().cells() : O.Reg.cells())
          if (!Overwritten[C])
            (O.IsDef ? Overwritten : Saved).set(C);
  return Saved;
}

/// The registers that it saves whoever calls it: its own pointers, and the whole-wave ones.
CellSet savedForAnyCaller(Context &Ctx) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  CellSet Found = cellsBetween(abi::FramePointer, abi::BasePointer + 1);
  for (const Instruction &I : F.Instructions)
    if (I.is(Role::WriteLane) || Exec.isInWindow(F.idOf(I)))
      for (const Operand &O : I.writes())
        Found |= cellsOf(O.Reg);
  return Found;
}

/// Encoded code does not list a result, but that takes the VGPRs from v0 on without a gap.
CellSet possibleResults(const Function &F, const CellSet &Written) {
  Cell First = cell::Vgpr + abi::ArgumentVgprs, End = First;
  while (F.WrittenAs == Form::Encoded && End < cell::Vgpr + abi::ShaderResultVgprs && Written[End])
    ++End;
  return cellsBetween(First, End);
}

/// A block load leaves alone the registers that its mask does not pick, so they cannot be followed.
CellSet loadedInBlocks(const Function &F) {
  static const OpcodeTable<bool> LoadsBlock(
      [](const Opcode &Op) { return Op.matches("*_LOAD_BLOCK*"); });
  CellSet Found;
  for (const Instruction &I : F.Instructions)
    if (I.is(Unit::Scratch) && LoadsBlock[*I.Op] && !I.results().empty())
      Found |= cellsOf(I.results().front().Reg);
  return Found;
}

/// \p Exit, or the reload of \p R before it if that restores only the lanes that are off.
InstrId lastViewOfActiveLanes(const Function &F, InstrId Exit, Register R) {
  std::optional<InstrId> Reload;
  for (InstrId I = Exit; R.isPerLane() && I-- > F.Blocks[F[Exit].Block].Begin;)
    if (!Reload && operandWriting(F[I], R.First, F.Chip))
      Reload = I;
    else if (Reload && F[I].writes(cell::Exec))
      return F[I].is(Role::SaveExec) && F[I].Op->Truth == truth::Xor ? *Reload : Exit;
  return Exit;
}

/// For the local functions of a compile, the callee-saved VGPRs that they leave changed.
struct LossesByFunction : llvm::StringMap<CellSet> {};

} // namespace

KeptRegisters::KeptRegisters(Context &Ctx)
    : Written(Ctx.get<Calls>().changedByCode()), Ctx(Ctx), F(Ctx.function()) {
  // Most functions stay below the registers that any convention keeps.
  CellSet Any = abi::alwaysSaved(SavedSet::Usual, F.Chip);
  if (F.Saves != SavedSet::Shader && (Written & (Any | abi::formerlySaved())).none())
    return;
  Saved = savedAtEntry(F);
  Judged = loadedInBlocks(F);
  CellSet Owed = owed();
  judge(Owed);
  if (F.WrittenAs == Form::Mir && F.IsLocal)
    Ctx.module().get<LossesByFunction>().try_emplace(
        F.Name, judge(Any & cellsBetween(cell::Vgpr, cell::PhysicalEnd)));
  Restored = Written & Owed & ~Lost;
  Untraced &= Restored;
  std::erase_if(Losses, [&](const auto &Entry) { return !Owed[Entry.first]; });
}

CellSet KeptRegisters::owed() {
  CellSet Usual = abi::alwaysSaved(SavedSet::Usual, F.Chip),
          Shader = abi::alwaysSaved(SavedSet::Shader, F.Chip) & ~possibleResults(F, Written);
  if (isMostlySaved(abi::formerlySaved()))
    Usual |= abi::formerlySaved();
  CellSet Stated = F.Saves == SavedSet::Shader ? Shader : Usual;
  // A compiler that knows all the callers has them keep their values elsewhere.
  if (F.IsLocal && !F.IsHandWritten &&
      !(isMostlySaved(Stated) && isMostlySaved(Stated & ~savedForAnyCaller(Ctx))))
    return CellSet().set(abi::FramePointer);
  if (F.Saves != SavedSet::Unknown || F.IsHandWritten)
    return Stated;
  size_t Faults = judge(Usual).count();
  return Faults && judge(Shader).count() < Faults ? Shader : Usual;
}

bool KeptRegisters::calleeLoses(const Instruction &Call, Cell C) const {
  const Operand *Name = Call.find(Operand::Kind::Symbol);
  return Name && C < cell::PhysicalEnd &&
         Ctx.module().get<LossesByFunction>().lookup(F.Symbols[Name->Value])[C];
}

bool KeptRegisters::isMostlySaved(const CellSet &Set) const {
  size_t Count = (Set & Written & Saved).count();
  return Count >= 2 && Count > (Set & Written & ~Saved).count();
}

CellSet KeptRegisters::judge(const CellSet &Asked) {
  CellSet New = Asked & Written & ~Judged;
  Judged |= New;
  for (Cell C : llvm::seq(cell::PhysicalEnd))
    if (New[C])
      for (const Instruction *Exit : Ctx.get<Returns>().exits())
        judge(*Exit, Register::physical(C));
  return Asked & Lost;
}

void KeptRegisters::judge(const Instruction &Exit, Register R) {
  bool IsFramePointer = R.First == abi::FramePointer;
  // MIR lists results and the arguments of a tail call.
  if (F.WrittenAs == Form::Mir && !IsFramePointer && Exit.reads(R.First) &&
      (R.isPerLane() || Exit.is(Role::TailCall)))
    return;
  auto [Wrong, IsUntraced] =
      Ctx.get<Returns>().judge(F[lastViewOfActiveLanes(F, F.idOf(Exit), R)], R, R);
  // A mask may list the frame pointer and whole-wave VGPRs among what a callee writes, though each
  // puts them back.
  if (Wrong && Wrong->isComputed() && F[Wrong->By].is(Role::Call) &&
      (IsFramePointer ||
       (R.isPerLane() && F.WrittenAs == Form::Mir && !calleeLoses(F[Wrong->By], Wrong->At.Where))))
    return;
  // What is added to a scalar may be taken off again.
  if (Wrong && Wrong->isComputed() && F[Wrong->By].Op->matches("S_ADD* S_SUB*") &&
      Ctx.get<AddressOrigins>().before(Exit, {R.First}) == Origins::Set{ValueOrigin::in(R.First)})
    return;
  if (IsUntraced)
    Untraced.set(R.First);
  if (Wrong) {
    Lost.set(R.First);
    Losses.try_emplace(R.First, &Exit, *Wrong);
  }
}

} // namespace amdgpulint
