#include "checkers/repair/Repairs.h"

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {
namespace {

/// The most instructions that `s_clause` can hold together.
constexpr unsigned LongestClause = 64;

/// A wait that can be rewritten to do the job. No counter moves between it and the fault.
std::optional<InstrId> waitToTighten(const Function &F, const Conflict &Fault, InstrId Floor) {
  for (InstrId Id : llvm::reverse(llvm::seq(Floor, Fault.At))) {
    if (F[Id].is(Role::Wait) && !F[Id].IsFromInlineAsm) {
      Wait Has = Wait::of(F[Id], F.Chip);
      if (!Has.empty() && Has.tighten(Fault.Needed).spell(F.Chip).size() == 1)
        return Id;
    } else if (!MemoryTraits::of(*F[Id].Op).IsPlain && !F[Id].is(Unit::Meta)) {
      break;
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<InstrId> clauseHolding(const Function &F, InstrId Id) {
  unsigned Between = 0;
  for (InstrId At = Id; At-- > 0 && Between < LongestClause; Between += !F[At].is(Unit::Meta))
    if (const Operand *Length = F[At].find(Operand::Kind::Immediate);
        Length && F[At].Op->Stem == "S_CLAUSE")
      return Between <= (Length->Value & (LongestClause - 1)) ? std::optional(At) : std::nullopt;
  return std::nullopt;
}

std::string quoted(const Wait &W, const Target &Chip) {
  llvm::SmallVector<Spelling, 2> Lines = W.spell(Chip);
  return llvm::join(
      llvm::map_range(Lines, [](const Spelling &S) { return "`" + S.Assembly + "`"; }), " and ");
}

Repair waitRepair(const Function &F, const Conflict &Fault, InstrId Floor) {
  Floor = std::clamp(Floor, F.Blocks[F[Fault.At].Block].Begin, Fault.At);
  Wait Needed = Fault.Needed;
  if (std::optional<InstrId> Weak = waitToTighten(F, Fault, Floor)) {
    Needed.tighten(Wait::of(F[*Weak], F.Chip));
    return {"tighten the wait to " + quoted(Needed, F.Chip),
            {{CodeEdit::Kind::Replace, *Weak, Needed.spell(F.Chip).front()}}};
  }
  // Ahead of inline assembly a wait needs no edit to its text, and does as well if nothing is
  // issued between.
  InstrId At = Fault.At;
  while (At > Floor && F[At].IsFromInlineAsm &&
         (F[At - 1].is(Unit::InlineAsm) || MemoryTraits::of(*F[At - 1].Op).IsPlain))
    --At;
  At = F[At].is(Unit::InlineAsm) ? At : Fault.At;
  std::optional<InstrId> Clause = clauseHolding(F, Fault.At);
  // No wait may stand inside a clause, and one ahead of it helps only if the cause is there too.
  if (InstrId Cause = Fault.Cause.Origin;
      Clause && (*Clause < Floor || (Cause > *Clause && Cause < Fault.At)))
    Clause.reset();
  // The counts were worked out for the middle of the clause, and are too weak ahead of it.
  for (Counter C : AllCounters)
    if (Clause && Needed.waitsOn(C))
      Needed.tighten(C, 0);
  Repair Cure{"add " + quoted(Needed, F.Chip) + " before " +
              (Clause                                        ? "its clause"
               : MemoryTraits::of(*F[Fault.At].Op).IsBarrier ? "the barrier"
                                                             : "it")};
  for (Spelling &Line : Needed.spell(F.Chip))
    Cure.Code.push_back({CodeEdit::Kind::InsertBefore, Clause.value_or(At), std::move(Line)});
  return Cure;
}

} // namespace amdgpulint
