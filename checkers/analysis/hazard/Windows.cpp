/// \file
/// Finds the hazards that pass with distance. From each producer it walks forward along every path
/// until the distance is reached or something clears the hazard, so the short side of a diamond and
/// the back edge of a loop are seen. That is cheap: the common producers have the short windows.
///
/// An edge is crossed again only at a smaller distance. So where a row's condition looks at the
/// instructions between, two paths that have merged before that edge are judged by one of them.
#include "checkers/analysis/hazard/Hazards.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::hazard {
namespace {

/// Steps over all windows. Real code takes fewer than 100 for each instruction.
constexpr int64_t BudgetPerInstruction = 1000;

class Walker {
public:
  Walker(const ProfiledCode &Code, std::vector<Breach> &Found)
      : F(Code.F), Profiles(Code.Profiles), Found(Found),
        Budget(BudgetPerInstruction * Profiles.size()) {}

  bool search(const Window &Wanted) {
    Row = &Wanted;
    const Step Producer = Wanted.Producer;
    for (InstrId I : F.ids())
      if (Producer.admits(Profiles[I].Is) && Budget >= 0)
        walkFrom(I);
    return Budget >= 0;
  }

private:
  struct Fork {
    BlockId To;
    unsigned Has;
    size_t PathLength;
  };

  void walkFrom(InstrId Producer) {
    Needs = Row->Needs.after(Profiles[Producer]);
    Path.assign({Producer});
    Crossed.clear();
    walk(F[Producer].Block, Producer + 1, 0);
    while (!Forks.empty()) {
      Fork Next = Forks.pop_back_val();
      Path.truncate(Next.PathLength);
      walk(Next.To, F.Blocks[Next.To].Begin, Next.Has);
    }
  }

  void walk(BlockId Home, InstrId From, unsigned Has) {
    const Block &B = F.Blocks[Home];
    for (InstrId At = From; At < B.End && Has < Needs; ++At) {
      --Budget;
      const Profile &P = Profiles[At];
      Path.push_back(At);
      if ((Row->Consumer.admits(P.Is) && judge(Has)) || clears(P.Is))
        return;
      Has += Row->CountedIn ? bool(P.Is & Row->CountedIn) : P.WaitStates;
      // A branch that is taken skips the one after it.
      if (P.Is & Branch && At + 1 < B.End)
        if (const Operand *Target = F[At].find(Operand::Kind::Block))
          fork(Home, Target->Value, Has);
    }
    for (BlockId Next : B.Successors)
      fork(Home, Next, Has);
  }

  void fork(BlockId From, BlockId To, unsigned Has) {
    if (Has >= Needs)
      return;
    --Budget;
    auto [Known, IsNew] = Crossed.try_emplace({From, To}, Has);
    if (!IsNew && Known->second <= Has)
      return;
    Known->second = Has;
    Forks.push_back({To, Has, Path.size()});
  }

  /// Unseen code counts its wait states, but may hold any other cure.
  bool clears(Classes Is) const {
    return Row->About.ClearedBy && Is & (Row->About.ClearedBy | Opaque);
  }

  /// Whether an instruction in between is the later producer of every cell that the two share.
  bool isReplaced(const Encounter &Seen) const {
    Register Old = Seen.Produced->Reg, Used = Seen.Consumed->Reg;
    Cell First = std::max(Old.First, Used.First), Last = std::min(Old.end(), Used.end()) - 1;
    return llvm::any_of(Seen.between(), [&](InstrId At) {
      return Profiles[At].Is & Row->ReplacedBy && llvm::any_of(F[At].Operands, [&](auto &New) {
               return New.Reg.contains(First) && New.Reg.contains(Last) &&
                      shareBits(New.Reg, Old) && passes(Row->Producer.Via, F[At], New, F.Chip);
             });
    });
  }

  /// Whether the end of the path runs into the hazard.
  bool judge(unsigned Has) {
    if (Row->Producer.Via == Port::None)
      return confirm(nullptr, nullptr, Has);
    const Instruction &Producer = F[Path.front()], &Consumer = F[Path.back()];
    for (const Operand &Produced : Producer.Operands) {
      if (!Produced.Reg.overlaps(Row->File) ||
          !passes(Row->Producer.Via, Producer, Produced, F.Chip))
        continue;
      if (Row->Consumer.Via == Port::None)
        return confirm(&Produced, nullptr, Has);
      for (const Operand &Consumed : Consumer.Operands)
        if (shareBits(Consumed.Reg, Produced.Reg) &&
            passes(Row->Consumer.Via, Consumer, Consumed, F.Chip) &&
            confirm(&Produced, &Consumed, Has))
          return true;
    }
    return false;
  }

  bool confirm(const Operand *Produced, const Operand *Consumed, unsigned Has) {
    Encounter Seen{F, Profiles, Path, Produced, Consumed, Has};
    if ((Row->Only && !Row->Only(Seen)) || (Row->ReplacedBy && isReplaced(Seen)))
      return false;
    Found.push_back({&Row->About, {Path.begin(), Path.end()}, Produced, Consumed, Needs, Has});
    return true;
  }

  const Function &F;
  llvm::ArrayRef<Profile> Profiles;
  std::vector<Breach> &Found;
  int64_t Budget;

  const Window *Row = nullptr;
  unsigned Needs = 0;
  llvm::SmallVector<InstrId, 32> Path;
  llvm::SmallVector<Fork> Forks;
  llvm::SmallDenseMap<std::pair<BlockId, BlockId>, unsigned, 8> Crossed;
};

} // namespace

bool findOpenWindows(const ProfiledCode &Code, std::vector<Breach> &Found) {
  Walker Search(Code, Found);
  for (llvm::ArrayRef<Window> Table : {waitStateWindows(), matrixWindows(), rdnaWindows()})
    for (const Window &Row : Table)
      if (Code.has(Row.Producer) && Code.has(Row.Consumer) && Row.About.existsOn(Code.F.Chip) &&
          !Search.search(Row))
        return false;
  return true;
}

} // namespace amdgpulint::hazard
