/// \file
/// The two runs are walked backwards together, from the values that differ. Copies, spills and
/// reloads are looked through. While both values come from the same operation, the walk goes on to
/// the operand that differs. It stops where the later run did compute the right value and failed to
/// deliver it, or where the operations are not the same.
#include "checkers/analysis/values/Cause.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint::values {
namespace {

/// One lane of what an entry of a trace wrote.
struct Datum {
  uint32_t Entry = 0;
  unsigned Lane = 0;
};

class Walker {
public:
  Walker(const Trace &T, const Wave &Shape) : T(T), Shape(Shape) {
    for (const TracedAccess &A : T.Accesses)
      ByMoment.try_emplace({A.At.Clock, A.Lane}, &A);
  }

  uint32_t valueOf(Datum D) const { return T.Entries[D.Entry].Value[D.Lane]; }
  Datum operand(Datum D, unsigned Index) const { return {T.Entries[D.Entry].From[Index], D.Lane}; }
  std::optional<InstrId> instructionOf(uint32_t Entry) const {
    return T.stepOf(Entry) ? std::optional(T.Code->Origins[T.Entries[Entry].StepIndex])
                           : std::nullopt;
  }

  /// The store whose value the load \p D gives back, if it is of the same bytes.
  const TracedAccess *storeSeenBy(Datum D, std::optional<uint32_t> Value = std::nullopt) const {
    const TracedAccess *Load = ByMoment.lookup({D.Entry, D.Lane});
    while (Load && Value && Load != &T.Accesses.back() && Load->Value != *Value &&
           Load[1].At.Clock == D.Entry)
      ++Load;
    for (const TracedAccess &A :
         llvm::reverse(llvm::ArrayRef(T.Accesses.data(), Load ? Load : T.Accesses.data())))
      if (A.IsStore && A.Key == Load->Key && A.Lane == D.Lane)
        return A.Bytes == Load->Bytes && A.Value == Load->Value ? &A : nullptr;
    return nullptr;
  }

  /// Goes back through all that only moves the value.
  Datum originOf(Datum D, std::vector<InstrId> *Carriers = nullptr) const {
    // While it lies in one lane of a register of spills: that lane's number.
    std::optional<uint32_t> SpillLane;
    unsigned Home = D.Lane;
    for (;;) {
      const Trace::Entry &E = T.Entries[D.Entry];
      const Step *S = T.stepOf(D.Entry);
      uint32_t Carrier = D.Entry;
      if (!S)
        return D;
      if (!(E.Written >> D.Lane & 1)) {
        D.Entry = E.Previous;
        continue;
      }
      if (S->is(Micro::Move)) {
        D = operand(D, 0);
      } else if (S->is(Action::ReadLane) && !SpillLane) {
        SpillLane = valueOf(operand(D, 1)) % Shape.Size;
        D = {E.From[0], Shape.laneOf(*SpillLane)};
      } else if (S->is(Action::WriteLane) && SpillLane) {
        if (valueOf(operand(D, 1)) % Shape.Size != *SpillLane) {
          D = operand(D, 2);
          continue;
        }
        D = {E.From[0], Home};
        SpillLane.reset();
      } else if (const TracedAccess *Store = S->is(Action::Load) ? storeSeenBy(D) : nullptr;
                 Store && Store->In == Space::Private) {
        D = operand({Store->At.Clock, D.Lane}, 2);
      } else {
        return D;
      }
      if (Carriers && instructionOf(Carrier) != instructionOf(D.Entry) &&
          (Carriers->empty() || Carriers->back() != *instructionOf(Carrier)))
        Carriers->push_back(*instructionOf(Carrier));
    }
  }

  const Trace &T;

private:
  const Wave &Shape;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, const TracedAccess *> ByMoment;
};

class Search {
public:
  Search(const Trace &Earlier, const Trace &Later, const Wave &Shape)
      : Old(Earlier, Shape), New(Later, Shape), Shape(Shape) {
    for (auto [Index, E] : llvm::enumerate(Later.Entries))
      if (Later.Code->isRegister(E.To))
        for (unsigned Lane : llvm::seq(LaneCount))
          if (E.Written >> Lane & 1)
            FirstMade.try_emplace(uint64_t{Lane} << 32 | E.Value[Lane], Index);
  }

  Cause run(const Difference &Found) {
    unsigned Lane = Found.Later.Lane;
    Datum Before{Found.Earlier.At.Clock, Lane}, After{Found.Later.At.Clock, Lane};
    const Step *S = New.T.stepOf(After.Entry);
    bool Pairs = Found.Is == Difference::Kind::Value ||
                 (Found.Is == Difference::Kind::Extra && S->is(Action::Store) &&
                  Old.T.stepOf(Before.Entry)->is(Action::Store));
    if (Found.Is == Difference::Kind::Moved || Found.Is == Difference::Kind::Order)
      return {.Is = Cause::Kind::Memory, .At = *New.instructionOf(After.Entry), .Lane = Lane};
    if (!Pairs)
      return ofControl(After);
    if (S->is(Action::Lend) || S->is(Action::PassStack)) {
      const TracedAccess *Right = Old.storeSeenBy(Before, Found.Earlier.Value);
      const TracedAccess *Wrong = New.storeSeenBy(After, Found.Later.Value);
      if (!Right || !Wrong)
        return {.Is = Cause::Kind::Memory,
                .At = *New.instructionOf(After.Entry),
                .Lane = Lane,
                .Expected = Found.Earlier.Value,
                .Actual = Found.Later.Value};
      return follow(Old.operand({Right->At.Clock, Lane}, 2), {Wrong->At.Clock, Lane}, 2);
    }
    unsigned Index = S->is(Action::Show) ? 1 : 2;
    if (Found.Is == Difference::Kind::Extra)
      Index = Old.valueOf(Old.operand(Before, 0)) == New.valueOf(New.operand(After, 0));
    if (Old.valueOf(Old.operand(Before, Index)) == New.valueOf(New.operand(After, Index)))
      return {.Is = Cause::Kind::Result,
              .At = *New.instructionOf(After.Entry),
              .Lane = Lane,
              .Expected = static_cast<uint32_t>(Found.Earlier.Key),
              .Actual = static_cast<uint32_t>(Found.Later.Key),
              .EarlierMaker = Old.instructionOf(Before.Entry)};
    return follow(Old.operand(Before, Index), After, Index);
  }

private:
  /// Small numbers turn up by chance.
  static bool isDistinctive(uint32_t Value) { return Value + 0x100 > 0x200 && Value & (Value - 1); }

  bool wasMadeBefore(uint32_t Value, Datum Reader) const {
    auto Found = FirstMade.find(uint64_t{Reader.Lane} << 32 | Value);
    return isDistinctive(Value) && Found != FirstMade.end() && Found->second < Reader.Entry;
  }

  /// The operands of two like steps that differ, the earlier one's first.
  std::optional<std::pair<unsigned, unsigned>> differingOperands(Datum Right, Datum Wrong) const {
    auto Same = [&](unsigned A, unsigned B) {
      return Old.valueOf(Old.operand(Right, A)) == New.valueOf(New.operand(Wrong, B));
    };
    if (New.T.stepOf(Wrong.Entry)->is(Micro::Select) && Same(0, 0)) {
      unsigned Taken = New.valueOf(New.operand(Wrong, 0)) ? 1 : 2;
      return std::pair(Taken, Taken);
    }
    bool IsSwapped = Same(0, 1) + Same(1, 0) > Same(0, 0) + Same(1, 1);
    for (unsigned Index : llvm::seq(4U))
      if (unsigned Other = IsSwapped && Index < 2 ? 1 - Index : Index; !Same(Index, Other))
        return std::pair(Index, Other);
    return std::nullopt;
  }

  /// A mask is the same in all lanes, so the lane to follow is one whose bit differs.
  unsigned laneToFollow(Datum Right, Datum Wrong) const {
    const Step &S = *New.T.stepOf(Wrong.Entry);
    LaneSet Active = New.T.Entries[Wrong.Entry].Active;
    if (S.is(Action::ReadFirstLane) && Active)
      return llvm::countr_zero(Active);
    if (S.is(Action::Gather))
      return Shape.laneOf(New.valueOf(New.operand(Wrong, 1)));
    for (unsigned Lane = 0; S.is(Action::Ballot) && Lane < LaneCount; ++Lane)
      if (Active >> Lane & 1 && Old.valueOf(Old.operand({Right.Entry, Lane}, 0)) !=
                                    New.valueOf(New.operand({Wrong.Entry, Lane}, 0)))
        return Lane;
    return Wrong.Lane;
  }

  /// \p Expected is what operand \p Index of \p Reader should have been.
  Cause follow(Datum Expected, Datum Reader, unsigned Index) {
    for (;;) {
      std::vector<InstrId> Carriers;
      Datum Read = New.operand(Reader, Index);
      Datum Right = Old.originOf(Expected), Wrong = New.originOf(Read, &Carriers);
      const Step *A = Old.T.stepOf(Right.Entry), *B = New.T.stepOf(Wrong.Entry);
      Slot Holder = New.T.Entries[Read.Entry].To;
      bool IsRegister = New.T.Code->isRegister(Holder);
      bool IsMislaid = IsRegister && wasMadeBefore(Old.valueOf(Expected), Reader);
      bool AreAlike = A && B && A->Code == B->Code && (!A->isMicro() || A->Constant == B->Constant);
      if (AreAlike && !IsMislaid) {
        Right.Lane = Wrong.Lane = laneToFollow(Right, Wrong);
        if (auto Operands = differingOperands(Right, Wrong)) {
          Expected = Old.operand(Right, Operands->first);
          Reader = Wrong;
          Index = Operands->second;
          continue;
        }
      }
      Cause Found{.Is = Cause::Kind::Operand,
                  .At = *New.instructionOf(Reader.Entry),
                  .Lane = Reader.Lane,
                  .Expected = Old.valueOf(Expected),
                  .Actual = New.valueOf(Read),
                  .EarlierMaker = Old.instructionOf(Right.Entry),
                  .Maker = New.instructionOf(Wrong.Entry)};
      if (!IsRegister && !B && !A) {
        Found.Is = Cause::Kind::Result;
        return Found;
      }
      if (A && B && !IsMislaid) {
        bool IsStale = AreAlike && B->is(Action::Load) && A->Constant == B->Constant;
        Found.Is = IsStale ? Cause::Kind::Memory : Cause::Kind::Result;
        Found.At = *Found.Maker;
        return Found;
      }
      if (IsRegister)
        Found.Holder = New.T.Code->Cells[Holder];
      Slot First = New.T.Entries[Wrong.Entry].To;
      Found.IsUnwritten = !B &&
                          (First == slot::Undefined || New.T.Code->Cells[First] >= cell::Virtual) &&
                          New.T.Code->Cells[First] != Program::Literal;
      Found.Carriers.assign(Carriers.rbegin(), Carriers.rend());
      if (IsMislaid)
        Found.Destroyer = destroyerOf(Found.Expected, Reader);
      return Found;
    }
  }

  /// Nothing if some register or spill slot still holds the value.
  std::optional<InstrId> destroyerOf(uint32_t Value, Datum Reader) const {
    llvm::DenseSet<Slot> Holders;
    std::optional<InstrId> Last;
    for (uint32_t Index : llvm::seq(Reader.Entry)) {
      const Trace::Entry &E = New.T.Entries[Index];
      if (!New.T.Code->isRegister(E.To))
        continue;
      if (E.Value[Reader.Lane] == Value)
        Holders.insert(E.To);
      else if (Holders.erase(E.To))
        Last = New.instructionOf(Index);
    }
    return Holders.empty() ? Last : std::nullopt;
  }

  /// The first comparison of values that the earlier run never had in that lane is the likeliest
  /// cause. Failing that, it is the last thing that switched the lane on or off, or branched.
  Cause ofControl(Datum End) {
    llvm::DenseSet<uint64_t> Known;
    for (const Trace::Entry &E : Old.T.Entries)
      Known.insert(E.Value[End.Lane]);
    std::optional<InstrId> Last;
    for (uint32_t Index = New.T.LastWrites.size(); Index < End.Entry; ++Index) {
      const Step &S = *New.T.stepOf(Index);
      const Trace::Entry &E = New.T.Entries[Index];
      Datum Here{Index, End.Lane};
      for (unsigned Operand = 0; S.is(Action::Compare) && E.Active >> End.Lane & 1 && Operand < 2;
           ++Operand)
        if (!Known.contains(New.valueOf(New.operand(Here, Operand))) &&
            !New.T.Code->instructionOf(E.StepIndex).writes(cell::Exec) &&
            New.T.Code->isRegister(Operand ? S.B : S.A))
          return {.At = *New.instructionOf(Index), .Lane = End.Lane};
      bool Branches = (S.is(Action::JumpIfZero) || S.is(Action::JumpUnlessZero)) &&
                      S.A != slot::Zero && S.A != slot::ExecLow;
      bool Masks = S.is(Action::Refresh) &&
                   ((E.Active ^ New.T.Entries[Index + 1].Active) >> End.Lane & 1 || !Last);
      if (Branches || Masks)
        Last = New.instructionOf(Index);
    }
    return {.At = Last.value_or(*New.instructionOf(End.Entry)), .Lane = End.Lane};
  }

  Walker Old, New;
  const Wave &Shape;
  /// By lane and value: the first entry of the later run that computes it.
  llvm::DenseMap<uint64_t, uint32_t> FirstMade;
};

} // namespace

Cause causeOf(const Difference &Found, const Trace &Earlier, const Trace &Later,
              const Wave &Shape) {
  return Search(Earlier, Later, Shape).run(Found);
}

} // namespace amdgpulint::values
