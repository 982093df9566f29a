/// \file
/// Finds the hazards that pass with distance. From each producer it walks forward along every path
/// until the distance is reached or something clears the hazard, so the short side of a diamond and
/// the back edge of a loop are seen. A producer is passed over if its window ends before the next
/// consumer, branch or end of a block.
///
/// An edge is crossed again only at a smaller distance. So where a row's condition looks at the
/// instructions between, two paths that have merged before that edge are judged by one of them.
#include "checkers/analysis/hazard/Hazards.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>

namespace amdgpulint::hazard {
namespace {

/// Steps over all windows. Real code takes fewer than 100 for each instruction.
constexpr int64_t BudgetPerInstruction = 1000;

/// How far a path has come since its producer.
struct Elapsed {
  /// In the unit of the row.
  unsigned Has = 0;
  /// The distance at which the producer's part of the matrix core takes the next MFMA.
  unsigned PipeIsFree = 0;

  bool isNoFurtherThan(Elapsed Other) const {
    return Has <= Other.Has && PipeIsFree <= std::max(Other.PipeIsFree, Other.Has);
  }
};

class Walker {
public:
  Walker(const ProfiledCode &Code, std::vector<Breach> &Found)
      : F(Code.F), Profiles(Code.Profiles), InBlock(Code.InBlock), Found(Found),
        Budget(BudgetPerInstruction * Profiles.size()) {}

  bool search(const Window &Wanted) {
    Row = &Wanted;
    const Step Producer = Wanted.Producer;
    const Classes Stops = Wanted.Consumer.AnyOf | Branch, CountedIn = Wanted.CountedIn;
    const unsigned Longest = *llvm::max_element(Wanted.Needs.BySpeed);
    size_t FoundBefore = Found.size();
    for (const Block &B : F.Blocks) {
      if (!(InBlock[B.Id] & Producer.AnyOf))
        continue;
      // Only the last few of a block without a consumer can reach one.
      unsigned Reach = InBlock[B.Id] & Wanted.Consumer.AnyOf ? ~0U : Longest;
      unsigned ToNextStop = 0;
      for (InstrId I = B.End; I-- > B.Begin && ToNextStop < Reach;) {
        const Profile &P = Profiles[I];
        if (ToNextStop < Wanted.Needs.after(P) && Producer.admits(P.Is) && Budget >= 0)
          walkFrom(I);
        ToNextStop = P.Is & Stops ? 0 : ToNextStop + lengthOf(P, CountedIn);
      }
    }
    // Among equals the first producer is reported, and fingerprints hold its opcode.
    std::ranges::stable_sort(llvm::drop_begin(Found, FoundBefore), {},
                             [](const Breach &B) { return B.Path.front(); });
    return Budget >= 0;
  }

private:
  struct Fork {
    BlockId To;
    Elapsed Since;
    size_t PathLength;
  };

  static unsigned lengthOf(const Profile &P, Classes CountedIn) {
    return CountedIn ? bool(P.Is & CountedIn) : P.WaitStates;
  }

  void walkFrom(InstrId Producer) {
    const Profile &P = Profiles[Producer];
    Produced.clear();
    if (Row->Producer.Via != Port::None) {
      for (const Operand &O : F[Producer].Operands)
        if (O.Reg.overlaps(Row->File) && passes(Row->Producer.Via, F[Producer], O, F.Chip))
          Produced.push_back(&O);
      if (Produced.empty())
        return;
    }
    Needs = Row->Needs.after(P);
    Pipe = P.Is & Row->Producer.AnyOf & Mfma;
    Path.assign({Producer});
    Crossed.clear();
    walk(F[Producer].Block, Producer + 1, {0, Pipe ? P.Passes - 1U : 0});
    while (!Forks.empty()) {
      Fork Next = Forks.pop_back_val();
      Path.truncate(Next.PathLength);
      walk(Next.To, F.Blocks[Next.To].Begin, Next.Since);
    }
  }

  void walk(BlockId Home, InstrId From, Elapsed Since) {
    const Block &B = F.Blocks[Home];
    for (InstrId At = From; At < B.End && Since.Has < Needs; ++At) {
      --Budget;
      const Profile &P = Profiles[At];
      Path.push_back(At);
      // An MFMA stalls until the one before it has had its passes. The tables allow for the stall
      // behind the producer itself, so only a later one can stand in for their distance.
      unsigned Issued = P.Is & Pipe ? std::max(Since.Has, Since.PipeIsFree) : Since.Has;
      if (Issued >= Needs && Since.PipeIsFree >= Profiles[Path.front()].Passes)
        return;
      if ((Row->Consumer.admits(P.Is) && judge(Since.Has)) || clears(P.Is))
        return;
      if (P.Is & Pipe)
        Since.PipeIsFree = Issued + P.Passes;
      Since.Has = Issued + lengthOf(P, Row->CountedIn);
      // A branch that is taken skips the one after it.
      if (P.Is & Branch && At + 1 < B.End)
        if (const Operand *Target = F[At].find(Operand::Kind::Block))
          fork(Home, Target->Value, Since);
    }
    for (BlockId Next : B.Successors)
      fork(Home, Next, Since);
  }

  void fork(BlockId From, BlockId To, Elapsed Since) {
    if (Since.Has >= Needs)
      return;
    --Budget;
    llvm::SmallVector<Elapsed, 1> &Known = Crossed[{From, To}];
    if (llvm::any_of(Known, [&](Elapsed Earlier) { return Earlier.isNoFurtherThan(Since); }))
      return;
    Known.push_back(Since);
    Forks.push_back({To, Since, Path.size()});
  }

  /// Unseen code counts its wait states, but may hold any other cure.
  bool clears(Classes Is) const {
    return Row->About.ClearedBy && Is & (Row->About.ClearedBy | Opaque);
  }

  /// Whether every cell that the two share has a later producer in between.
  bool isReplaced(const Encounter &Seen) const {
    Register Old = Seen.Produced->Reg, Used = Seen.Consumed ? Seen.Consumed->Reg : Old;
    auto Replaces = [&](InstrId At, Cell C) {
      return Profiles[At].Is & Row->ReplacedBy && llvm::any_of(F[At].Operands, [&](auto &New) {
               return New.Reg.contains(C) && shareBits(New.Reg, Old) &&
                      passes(Row->Producer.Via, F[At], New, F.Chip);
             });
    };
    return llvm::all_of(Old.cells(), [&](Cell C) {
      return !Used.contains(C) ||
             llvm::any_of(Seen.between(), [&](InstrId At) { return Replaces(At, C); });
    });
  }

  /// Whether the end of the path runs into the hazard.
  bool judge(unsigned Has) {
    if (Row->Producer.Via == Port::None)
      return confirm(nullptr, nullptr, Has);
    const Instruction &Consumer = F[Path.back()];
    for (const Operand *Given : Produced) {
      if (Row->Consumer.Via == Port::None)
        return confirm(Given, nullptr, Has);
      for (const Operand &Taken : Consumer.Operands)
        if (shareBits(Taken.Reg, Given->Reg) &&
            passes(Row->Consumer.Via, Consumer, Taken, F.Chip) && confirm(Given, &Taken, Has))
          return true;
    }
    return false;
  }

  /// VALUs run beside a matrix instruction, but not in all of its passes.
  bool isBehindMatrixWork(const Encounter &Seen) const {
    if (Row->Producer.AnyOf == WmmaXdl)
      return Seen.countBetween(WmmaXdl);
    unsigned WithPasses = 0;
    for (InstrId At : Seen.between())
      WithPasses += std::max(Profiles[At].Passes, Profiles[At].WaitStates);
    return Pipe && WithPasses >= Needs;
  }

  bool confirm(const Operand *Given, const Operand *Taken, unsigned Has) {
    Encounter Seen{F, Profiles, Path, Given, Taken, Has};
    if ((Row->Only && !Row->Only(Seen)) || (Row->ReplacedBy && isReplaced(Seen)))
      return false;
    Found.push_back({&Row->About, {Path.begin(), Path.end()}, Given, Taken, Needs, Has});
    Found.back().IsBehindMatrixWork = isBehindMatrixWork(Seen);
    return true;
  }

  const Function &F;
  llvm::ArrayRef<Profile> Profiles;
  llvm::ArrayRef<Classes> InBlock;
  std::vector<Breach> &Found;
  int64_t Budget;

  const Window *Row = nullptr;
  unsigned Needs = 0;
  /// The producer's class if it is an MFMA.
  Classes Pipe = 0;
  /// Its operands at the row's port.
  llvm::SmallVector<const Operand *, 4> Produced;
  llvm::SmallVector<InstrId, 32> Path;
  llvm::SmallVector<Fork> Forks;
  llvm::SmallDenseMap<std::pair<BlockId, BlockId>, llvm::SmallVector<Elapsed, 1>, 4> Crossed;
};

} // namespace

bool findOpenWindows(const ProfiledCode &Code, std::vector<Breach> &Found) {
  Walker Search(Code, Found);
  for (llvm::ArrayRef<Window> Table : allWindows())
    for (const Window &Row : Table)
      if (Code.has(Row.Producer) && Code.has(Row.Consumer) && Code.asksFor(Row.About) &&
          !Search.search(Row))
        return false;
  return true;
}

} // namespace amdgpulint::hazard
