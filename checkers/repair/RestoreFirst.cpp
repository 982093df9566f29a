#include "checkers/repair/Repairs.h"

#include "checkers/analysis/Moves.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace amdgpulint {
namespace {

/// The cells that a run of instructions touches, leaving out `exec` and SCC.
struct Touched {
  llvm::DenseSet<Cell> Read, Written;

  void add(Context &Ctx, const Instruction &I) {
    for (const Operand &O : I.Operands)
      if (O.Reg.First != cell::Exec && O.Reg.First != cell::Scc)
        (O.IsDef ? Written : Read).insert_range(accessOf(I, O, Ctx.function().Chip).cells());
    for (const Move &M : movesOf(Ctx, I)) {
      Written.insert(M.To.Where);
      if (M.From.Where >= cell::Stack)
        Read.insert(M.From.Where);
    }
  }

  bool conflictsWith(Context &Ctx, const Instruction &I) const {
    Touched Other;
    Other.add(Ctx, I);
    return llvm::any_of(Other.Written,
                        [&](Cell C) { return Read.contains(C) || Written.contains(C); }) ||
           llvm::any_of(Other.Read, [&](Cell C) { return Written.contains(C); });
  }
};

/// An else's `s_andn2_saveexec` wakes one arm's lanes and parks the other's in one step. The writes
/// are meant for both, so they go between its two halves.
std::pair<Spelling, Spelling> halvesOfFusedElse(const Instruction &Else) {
  Register To = Else.results().front().Reg, From = Else.sources().front().Reg;
  Register Exec = Register::physical(cell::Exec, To.Count);
  unsigned Bits = 32 * To.Count;
  return {
      {llvm::formatv("s_or_saveexec_b{0} {1}, {2}", Bits, To.str(), From.str()),
       llvm::formatv(
           "{1} = S_OR_SAVEEXEC_B{0} {2}, implicit-def $exec, implicit-def $scc, implicit $exec",
           Bits, To.mirName(), From.mirName())},
      {llvm::formatv("s_xor_b{0} {1}, {1}, {2}", Bits, Exec.str(), To.str()),
       llvm::formatv("{1} = S_XOR_B{0} {1}, {2}, implicit-def $scc", Bits, Exec.mirName(),
                     To.mirName())}};
}

bool leadsClause(const Instruction &I) { return I.Op->Stem == "S_CLAUSE"; }

/// Nothing may follow a terminator in MIR, so the restore has to stop being one.
Spelling withoutTerminatorFlag(const Instruction &Restore) {
  std::string Text = Restore.Operands.front().Reg.mirName() + " = " + Restore.Op->Stem.str();
  llvm::ListSeparator Comma(",");
  for (const Operand &O : Restore.Operands.drop_front())
    Text += (llvm::Twine(Comma) +
             (!O.IsImplicit ? " "
              : O.IsDef     ? " implicit-def "
                            : " implicit ") +
             (O.isRegister() ? O.Reg.mirName() : std::to_string(O.Value)))
                .str();
  return {.Mir = Text};
}

bool isFusedElse(const Instruction &I) {
  return I.is(Role::SaveExec) && I.Op->Truth == truth::AndNotB && !I.results().empty() &&
         !I.sources().empty();
}

} // namespace

std::optional<Repair> moveWritesPastRestore(Context &Ctx, const Skip &S) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  Repair Cure{"move the vector code past the exec restore"};
  Touched Moved;
  BlockId Previous = F[S.MaskedWrites.front()].Block;
  auto IsJoinedFromElsewhere = [&](BlockId B) {
    return std::exchange(Previous, B) != B && F.Blocks[B].Predecessors.size() > 1;
  };
  const InstrId *First = llvm::find(S.Stretch, S.MaskedWrites.front());
  First -= First != S.Stretch.begin() && leadsClause(F[First[-1]]);
  for (InstrId Id : llvm::make_range(First, S.Stretch.end())) {
    const Instruction &I = F[Id];
    if (IsJoinedFromElsewhere(I.Block))
      return std::nullopt;
    bool IsMasked = !Exec.isInWindow(Id) && obeysExec(I) && !I.is(Unit::Meta);
    if (!IsMasked && !I.is(Role::Wait) && !leadsClause(I) && !Moved.conflictsWith(Ctx, I))
      continue;
    if (Exec.isInWindow(Id) || Exec.changesExec(Id) || I.reads(cell::Scc))
      return std::nullopt;
    Moved.add(Ctx, I);
    Cure.Code.push_back({.Does = CodeEdit::Kind::MoveAfter, .At = Id, .Destination = S.Restore});
  }
  const Instruction &Restore = F[S.Restore];
  if (IsJoinedFromElsewhere(Restore.Block) || Moved.conflictsWith(Ctx, Restore))
    return std::nullopt;
  if (isFusedElse(Restore)) {
    auto [Wake, Park] = halvesOfFusedElse(Restore);
    Cure.Code.push_back({CodeEdit::Kind::Replace, S.Restore, Wake});
    Cure.Code.push_back({CodeEdit::Kind::InsertAfter, S.Restore, Park});
    Cure.Description += ", splitting the fused else around it";
  } else if (Restore.Op->Name.ends_with("_term")) {
    Cure.Code.push_back({CodeEdit::Kind::Replace, S.Restore, withoutTerminatorFlag(Restore)});
  }
  return Cure;
}

} // namespace amdgpulint
