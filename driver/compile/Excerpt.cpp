#include "driver/compile/Excerpt.h"

#include "driver/input/mc/InlineAssembly.h"

namespace amdgpulint {
namespace {

/// How many instructions on each side are quoted, are compared, and are candidates.
constexpr int64_t Quoted = 2, Compared = 4, Searched = 1000;

unsigned likeness(const Instruction &A, const Instruction &B) {
  if (A.Op != B.Op)
    return 0;
  auto IsSame = [](const Operand &X, const Operand &Y) {
    return X.Reg == Y.Reg && (!X.isImmediate() || X.Value == Y.Value);
  };
  return llvm::equal(A.Operands, B.Operands, IsSame) ? 3 : 1;
}

auto around(int64_t Centre, int64_t Reach, const Function &F) {
  return llvm::seq<InstrId>(std::max<int64_t>(Centre - Reach, 0),
                            std::min<int64_t>(Centre + Reach + 1, F.Instructions.size()));
}

} // namespace

std::optional<InstrId> counterpart(const Function &From, InstrId Id, const Function &To) {
  if (&From == &To)
    return Id;
  if (To.Instructions.empty())
    return std::nullopt;
  int64_t Expected = uint64_t{Id} * To.Instructions.size() / From.Instructions.size();
  llvm::StringRef BlockName = From.Blocks[From[Id].Block].IrName;
  auto Merit = [&](InstrId Candidate) {
    unsigned Score = Compared * likeness(From[Id], To[Candidate]);
    Score += !BlockName.empty() && BlockName == To.Blocks[To[Candidate].Block].IrName ? 4 : 0;
    for (InstrId Neighbour : around(Id, Compared, From))
      if (InstrId Other = Candidate + Neighbour - Id; Other < To.Instructions.size())
        Score += likeness(From[Neighbour], To[Other]);
    return std::tuple(Score, -std::abs(Candidate - Expected), Candidate);
  };
  auto Best = Merit(Expected);
  for (InstrId Candidate : around(Expected, Searched, To))
    Best = std::max(Best, Merit(Candidate));
  return std::get<2>(Best);
}

std::string excerpt(const Snapshot &Code, llvm::ArrayRef<InstrId> Centres, Outcome &Unreported) {
  const Function &F = Code.function();
  std::set<InstrId> Ids;
  for (InstrId Centre : Centres)
    for (InstrId Id : around(Centre, Quoted, F))
      if (F.WrittenAs != Form::Ir || !F[Id].is(Unit::Meta))
        Ids.insert(placeInStatement(F, Id).Instr);
  std::string Text;
  std::optional<InstrId> Last;
  for (InstrId Id : Ids) {
    if (Last && *Last != placeInStatement(F, Id - 1).Instr)
      Text += "  ...\n";
    const Block &B = F.Blocks[F[Id].Block];
    if (!Last || F[*Last].Block != B.Id)
      Text += "block " + std::to_string(B.Id) +
              (B.IrName.empty() ? "" : " (" + B.IrName.str() + ")") + ":\n";
    std::string Line = Code.Text->locate(F, Id, Unreported).Code.LineText;
    Text += "  " + llvm::StringRef(Line).trim().split(" :: ").first.str() + "\n";
    Last = Id;
  }
  return Text;
}

} // namespace amdgpulint
