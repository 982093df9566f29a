#include "driver/input/mc/InlineAssembly.h"

#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/CodeReader.h"
#include "driver/input/mc/JumpTargets.h"
#include "driver/support/LineTable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The code of one `INLINEASM`.
struct Expansion {
  ArrayRef<Slot> Code;
  /// From the index of each branch to that of its target, which may be the end.
  std::map<unsigned, unsigned> Branches;
};

bool holdsOnlyComments(StringRef Text) {
  return llvm::all_of(llvm::split(Text, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    return Line.empty() || Line.starts_with(";") || Line.starts_with("//");
  });
}

/// \p Error starts with a line of \p Text, which the user does not have, so that line is quoted.
llvm::Error assemblyError(StringRef Error, StringRef Text) {
  unsigned Line = 0;
  if (!Error.consume_front("line ") || Error.consumeInteger(10, Line))
    return createStringError("does not assemble: " + Error);
  StringRef Quoted = LineTable(Text)[Line].trim().take_front(80);
  return createStringError("does not assemble" +
                           (Quoted.empty() ? "" : " at `" + Quoted.str() + "`") + ": " +
                           Error.split(": ").second);
}

/// Assembles all the statements of a function together, since they share macros and symbols.
class InlineAssembler {
public:
  InlineAssembler(const Target &Asked, StringRef ModuleAssembly)
      : Chip(Asked), Text(ModuleAssembly.str() + "\n.text\n") {
    // LLVM cannot decode gfx6 and gfx7. gfx8 has nearly all their instructions, by the same names.
    IsStandIn = Chip.has(feature::NoDecoder);
    if (IsStandIn)
      Chip = Target::named("gfx803");
    Lines = llvm::count(Text, '\n');
    separate();
  }

  void add(StringRef Statement) {
    (Text += Statement) += '\n';
    Lines += Statement.count('\n') + 1;
    separate();
  }

  /// One for each statement. They last as long as this does.
  llvm::Expected<std::vector<Expansion>> run() {
    if (llvm::Error E = checkDecodable(Chip))
      return createStringError("cannot be assembled: " + llvm::toString(std::move(E)));
    llvm::Expected<Assembled> Made = assemble(Text, "", Chip);
    if (!Made)
      return assemblyError(llvm::toString(Made.takeError()), Text);
    if (!Made->Errors.empty())
      return assemblyError(Made->Errors.front(), Text);
    if (IsStandIn && Made->HasDataInCode)
      return createStringError("holds encoded instructions, which cannot be decoded before gfx8");
    llvm::Expected<CodeObject> Object = readCodeObject({Made->Elf.data(), Made->Elf.size()});
    if (!Object)
      return Object.takeError();
    const CodeSection &Section = Object->Sections.front();
    std::vector<uint32_t> Offsets;
    for (const Statement &S : Made->Sections[Section.Index].Statements)
      if (llvm::binary_search(SeparatorLines, S.Line))
        Offsets.push_back(S.Offset);
    if (Offsets.size() != SeparatorLines.size())
      return createStringError("leaves a section, a macro or a conditional open");
    return decode(Section, Offsets);
  }

  /// Whether the module's own assembly emits code, or may do so.
  bool startsWithCode() const {
    std::optional<Assembled> Made;
    if (!llvm::errorToBool(checkDecodable(Chip)))
      Made = llvm::expectedToOptional(assemble(Text, "", Chip));
    return !Made || !Made->Errors.empty() || Made->InstructionCount > SeparatorLines.size();
  }

private:
  /// A word between statements keeps the end of one apart from the start of the next.
  void separate() {
    Text += "s_nop 0\n";
    SeparatorLines.push_back(++Lines);
  }

  llvm::Expected<std::vector<Expansion>> decode(const CodeSection &Section,
                                                ArrayRef<uint32_t> Separators) {
    static CodeReader Decoders;
    uint32_t First = Separators.front();
    Code = Decoders.decoderFor(Chip).decode(Section.Bytes.drop_front(First), First);
    std::vector<Expansion> Found;
    for (auto [Before, After] : llvm::zip(Separators, Separators.drop_front())) {
      std::optional<unsigned> Begin = indexAt(Code, Before + 4), End = indexAt(Code, After);
      if (!Begin || !End)
        return createStringError("holds bytes that cannot be decoded");
      Expansion &Each = Found.emplace_back(ArrayRef(Code).slice(*Begin, *End - *Begin));
      for (auto [Index, S] : llvm::enumerate(Each.Code)) {
        if (S.What->Goes == Flow::Undecodable)
          return createStringError("holds bytes that cannot be decoded");
        if (!llvm::is_contained({Flow::Fork, Flow::Branch, Flow::Jump}, S.What->Goes))
          continue;
        std::optional<unsigned> Target;
        if (S.model().Op->isBranch() && S.What->Displacement &&
            !Section.relocationIn(S.Offset, S.end()))
          Target = indexAt(Each.Code, S.end() + *S.What->Displacement);
        if (!Target)
          return createStringError("jumps out of its statement");
        Each.Branches[Index] = *Target;
      }
    }
    return Found;
  }

  Target Chip;
  bool IsStandIn;
  std::string Text;
  unsigned Lines;
  std::vector<unsigned> SeparatorLines;
  std::vector<Slot> Code;
};

/// Appends \p Asm to the last block of \p F, and opens the blocks that it needs.
void appendExpansion(const Expansion &Asm, uint32_t Origin, Function &F,
                     std::vector<BankSlots> &Banked) {
  std::set<unsigned> Starts;
  for (auto [From, To] : Asm.Branches)
    Starts.insert(To);
  for (auto [Index, S] : llvm::enumerate(Asm.Code))
    if (S.What->Goes > Flow::Call)
      Starts.insert(Index + 1);
  llvm::DenseMap<unsigned, BlockId> BlockAt;
  for (auto [Rank, Index] : llvm::enumerate(Starts))
    BlockAt[Index] = F.Blocks.size() + Rank;
  auto OpenBlockAt = [&](unsigned Index) {
    if (!Starts.contains(Index))
      return;
    if (!Index || Asm.Code[Index - 1].What->fallsThrough())
      F.Blocks.back().Successors.push_back(F.Blocks.size());
    F.openBlock();
  };
  for (auto [Index, S] : llvm::enumerate(Asm.Code)) {
    OpenBlockAt(Index);
    llvm::SmallVector<Operand> Operands(S.model().Operands);
    if (auto Branch = Asm.Branches.find(Index); Branch != Asm.Branches.end()) {
      F.Blocks.back().Successors.push_back(BlockAt[Branch->second]);
      *llvm::find_if(Operands, std::mem_fn(&Operand::isImmediate)) =
          Operand::of(Operand::Kind::Block, BlockAt[Branch->second]);
    }
    F.append(*S.model().Op, Operands, Origin).IsFromInlineAsm = true;
    Banked.resize(F.Instructions.size());
    Banked.back() = S.What->Banked;
  }
  OpenBlockAt(Asm.Code.size());
  // Every way through the statement then ends in the same instruction.
  if (Starts.contains(Asm.Code.size()))
    F.append(Opcode::named("ANNOTATION_LABEL"), {}, Origin).IsFromInlineAsm = true;
}

llvm::Error splice(ArrayRef<Expansion> Expansions, Function &F) {
  std::vector<Block> Blocks = std::exchange(F.Blocks, {});
  std::vector<Instruction> Instructions = std::exchange(F.Instructions, {});
  // The first and the last block that each has become.
  std::vector<std::pair<BlockId, BlockId>> Became;
  std::vector<BankSlots> Banked;
  for (const Block &B : Blocks) {
    BlockId First = F.Blocks.size();
    F.openBlock().IrName = B.IrName;
    for (InstrId Id : B.ids())
      if (F.append(Instructions[Id]).is(Unit::InlineAsm))
        appendExpansion(Expansions.consume_front(), Instructions[Id].Origin, F, Banked);
    Became.emplace_back(First, F.Blocks.size() - 1);
  }
  for (const Block &B : Blocks)
    for (BlockId Successor : B.Successors)
      F.Blocks[Became[B.Id].second].Successors.push_back(Became[Successor].first);
  for (Instruction &I : F.Instructions) {
    if (I.IsFromInlineAsm || !I.find(Operand::Kind::Block))
      continue;
    llvm::MutableArrayRef<Operand> Own = I.Operands.copy(*F.Arena);
    for (Operand &O : Own)
      if (O.Is == Operand::Kind::Block)
        O.Value = Became[O.Value].first;
    I.Operands = Own;
  }
  F.Order.clear();
  F.FirstUnknown.reset();
  F.finish();
  Banked.resize(F.Instructions.size());
  if (F.Chip.has(feature::VgprBanks) && applyVgprBanks(F, Banked))
    return createStringError("names a VGPR whose bank cannot be told");
  return llvm::Error::success();
}

/// The answer is kept, since every function of a module asks.
bool holdsCode(StringRef ModuleAssembly, const Target &Chip) {
  static llvm::StringMap<bool> Known;
  auto [Entry, IsNew] = Known.try_emplace(ModuleAssembly, false);
  if (IsNew && !holdsOnlyComments(ModuleAssembly))
    Entry->second = InlineAssembler(Chip, ModuleAssembly).startsWithCode();
  return Entry->second;
}

llvm::Error expand(Function &F, StringRef ModuleAssembly) {
  std::vector<std::string> Statements;
  for (const Instruction &I : F.Instructions) {
    if (!I.is(Unit::InlineAsm))
      continue;
    std::optional<std::string> Text = printInlineAsm(F, I, Statements.size());
    if (!Text)
      return createStringError("names an operand that is no physical register, number or symbol");
    Statements.push_back(std::move(*Text));
  }
  if (llvm::all_of(Statements, holdsOnlyComments))
    return llvm::Error::success();
  InlineAssembler Assembler(F.Chip, ModuleAssembly);
  for (const std::string &Text : Statements)
    Assembler.add(Text);
  llvm::Expected<std::vector<Expansion>> Expansions = Assembler.run();
  if (!Expansions)
    return Expansions.takeError();
  return splice(*Expansions, F);
}

} // namespace

Place placeInStatement(const Function &F, Place At) {
  if (!F[At.Instr].IsFromInlineAsm)
    return At;
  InstrId Asm = At.Instr;
  while (F[Asm].IsFromInlineAsm)
    --Asm;
  if (!At.OperandIndex)
    return Asm;
  const Operand &Wanted = F[At.Instr].Operands[*At.OperandIndex];
  for (auto [Index, O] : llvm::enumerate(F[Asm].Operands))
    if (O.IsDef == Wanted.IsDef && O.Reg.overlaps(Wanted.Reg))
      return Place(Asm, Index);
  return Asm;
}

void expandInlineAsm(Function &F, StringRef ModuleAssembly) {
  if (!F.Done.Fences && !F.Done.Waits && !F.Done.WaitStates &&
      (!F.StandsAlone || F.VirtualRegisterCount))
    return;
  F.ModuleHasCode = holdsCode(ModuleAssembly, F.Chip);
  if (llvm::Error E = expand(F, ModuleAssembly))
    F.UnreadAssembly = "its inline assembly " + llvm::toString(std::move(E));
}

} // namespace amdgpulint
