#include "driver/input/ir/LikelyStatement.h"

#include "checkers/model/CacheModel.h"
#include "driver/input/ir/ValueNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

using Sorted = StatementFinder::Sorted;

/// So many instructions on, the statement of a neighbour says little.
constexpr InstrId FarthestNeighbour = 32;

bool invalidates(const Opcode &Op) {
  using enum CacheOperation;
  return llvm::is_contained({Invalidate, InvalidateInner, InvalidateOuter}, cacheOperationOf(Op));
}

/// The acquire that the invalidate \p At completes, if that is an access; else \p At.
InstrId acquireOf(const Function &F, InstrId At) {
  for (InstrId I : llvm::reverse(llvm::seq(F.Blocks[F[At].Block].Begin, At)))
    if (F[I].Sync.Acquires || (F[I].Op->isVmem() && !invalidates(*F[I].Op)))
      return F[I].Sync.Acquires ? I : At;
  return At;
}

/// Empty for an instruction that the compiler makes up.
std::string sortOf(const Opcode &Op) {
  if (Op.is(Role::Call) || Op.is(Role::TailCall))
    return "call";
  if (Op.is(Unit::InlineAsm))
    return "asm";
  if (Op.is(Role::Fence) || invalidates(Op))
    return "fence";
  if (Op.is(Unit::Meta) || Op.is(Role::Copy) || Op.is(Role::Spill) || Op.is(Role::Reload) ||
      Op.is(Role::EndIf))
    return "";
  if (Op.isBranch() || Op.isStructuredControlFlow() || Op.is(Role::IndirectJump) ||
      Op.is(Role::Return) || Op.is(Role::EndProgram))
    return "terminator";
  std::string Memory = Op.is(Unit::Lds) ? "lds " : "";
  if (Op.has(Trait::Atomic))
    return Memory + "atomic";
  if (Op.has(Trait::Load) || Op.has(Trait::Store))
    return Memory + (Op.has(Trait::Load) ? "load" : "store");
  StringRef Name = Op.Stem.split('_').second;
  Name.consume_front("PK_");
  std::string Word = (Name.empty() ? Op.Stem : Name).split('_').first.rtrim("0123456789").lower();
  return llvm::StringSwitch<std::string>(Word)
      .StartsWith("cmp", "cmp")
      .StartsWith("add", "add")
      .StartsWith("sub", "sub")
      .StartsWith("lshl", "shl")
      .StartsWith("lshr", "lshr")
      .StartsWith("ashr", "ashr")
      .StartsWith("fma", "fma")
      .Cases({"mad", "mac"}, "mul")
      .Cases({"cndmask", "cselect"}, "select")
      .Default(Word);
}

const std::string &sortAt(const Function &F, InstrId At) {
  static const OpcodeTable<std::string> Sorts(sortOf);
  static const std::string None;
  return F[At].IsFromInlineAsm ? None : Sorts[*F[At].Op];
}

llvm::SmallVector<std::string, 2> sortsOf(const IrStatement &Statement) {
  StringRef Text = Statement.Operation;
  std::string Memory = Text.contains("addrspace(3)") || Text.contains("addrspace(2)") ? "lds " : "";
  if (std::optional<IrCall> Call = splitCall(Statement)) {
    StringRef Name = Call->Callee;
    if (!Name.consume_front("llvm."))
      return {Text.contains(" asm ") ? "asm" : "call"};
    llvm::SmallVector<std::string, 2> Words(llvm::split(Name, '.'));
    if (Name.contains(".image.") && !Name.contains(".store") && !Name.contains(".atomic"))
      Words.emplace_back("load");
    if (Name.contains(".ds.") || Name.starts_with("mem"))
      llvm::append_values(Words, "lds load", "lds store", "lds atomic");
    return Words;
  }
  StringRef Word = llvm::getToken(Text).first;
  return {llvm::StringSwitch<std::string>(Word)
              .Cases({"br", "switch", "ret", "unreachable"}, "terminator")
              .Cases({"load", "store"}, Memory + Word.str())
              .Cases({"atomicrmw", "cmpxchg"}, Memory + "atomic")
              .Cases({"icmp", "fcmp", "fadd", "fsub", "fmul", "fdiv"}, Word.substr(1).str())
              .Cases({"fptosi", "fptoui", "sitofp", "uitofp", "fpext", "fptrunc"}, "cvt")
              .Default(Word.str())};
}

bool mentions(const IrStatement &Statement, StringRef Value) {
  bool Found = false;
  forEachLocal(Statement.Operation, [&](StringRef Local) {
    Found |= nameInInput(readLlvmName(Local.drop_front())) == nameInInput(Value);
  });
  return Found;
}

/// Machine code, and the statements that it was compiled from.
struct Stretch {
  const Function &F;
  InstrId Begin, End;
  llvm::ArrayRef<Sorted> Statements;

  size_t count(StringRef Sort, InstrId Before) const {
    return llvm::count_if(llvm::seq(Begin, Before),
                          [&](InstrId I) { return sortAt(F, I) == Sort; });
  }
  std::vector<const Sorted *> statementsOf(StringRef Sort) const {
    std::vector<const Sorted *> Kin;
    for (const Sorted &Each : Statements)
      if (llvm::is_contained(Each.Sorts, Sort))
        Kin.push_back(&Each);
    return Kin;
  }

  /// Little moves across a call, so this keeps what lies between the calls around \p At, and the
  /// later of them.
  void narrowTo(InstrId At) {
    std::vector<const Sorted *> Calls = statementsOf("call");
    if (Calls.empty() || Calls.size() != count("call", End))
      return;
    size_t Passed = count("call", At);
    Statements = {Passed ? Calls[Passed - 1] + 1 : Statements.begin(),
                  Passed < Calls.size() ? Calls[Passed] + 1 : Statements.end()};
    for (InstrId I : llvm::seq(Begin, End))
      if (sortAt(F, I) == "call" && I < At)
        Begin = I + 1;
      else if (sortAt(F, I) == "call")
        End = std::min(End, I + 1);
  }

  /// \p Pointer is the value that its memory operand names, if it is known.
  const IrStatement *match(InstrId At, StringRef Pointer) const {
    std::vector<const Sorted *> Kin = statementsOf(sortAt(F, At));
    auto IsForOther = [&](const Sorted *Each) { return !mentions(*Each->Statement, Pointer); };
    if (!Pointer.empty() && !llvm::all_of(Kin, IsForOther))
      llvm::erase_if(Kin, IsForOther);
    if (sortAt(F, At).empty() || Kin.empty())
      return nullptr;
    return Kin[count(sortAt(F, At), At) * Kin.size() / count(sortAt(F, At), End)]->Statement;
  }
};

} // namespace

llvm::ArrayRef<Sorted> StatementFinder::statementsOf(llvm::ArrayRef<IrBlock> Blocks) {
  auto [Entry, IsNew] = Known.try_emplace({Blocks.data(), Blocks.size()});
  if (IsNew)
    for (const IrBlock &B : Blocks)
      for (const IrStatement &Statement : B.Statements)
        Entry->second.push_back({&Statement, sortsOf(Statement)});
  return Entry->second;
}

const IrStatement *StatementFinder::find(const Function &F, InstrId At, StringRef Printed) {
  const IrText::Definition *Whole = Ir.definitionOf(F);
  if (!Whole)
    return nullptr;
  while (At && F[At].IsFromInlineAsm)
    --At;
  if (invalidates(*F[At].Op))
    At = acquireOf(F, At);
  // For a block that the compiler added, all of the function has to serve.
  const IrBlock *Home = Ir.blockOf(F, F[At].Block);
  auto IsSplitOff = [&](BlockId B) { return !Home || F.Blocks[B].IrName.empty(); };
  BlockId First = F[At].Block, Last = First;
  while (First && IsSplitOff(First))
    --First;
  while (Last + 1 < F.Blocks.size() && IsSplitOff(Last + 1))
    ++Last;
  Stretch Near{F, F.Blocks[First].Begin, F.Blocks[Last].End,
               statementsOf(Home ? llvm::ArrayRef(*Home) : llvm::ArrayRef(Whole->Blocks))};
  const IrStatement *Fallback = Near.Statements.empty() ? nullptr : Near.Statements[0].Statement;
  Near.narrowTo(At);
  std::string Pointer = readLlvmName(Printed.split(" %ir.").second);
  for (InstrId Next : llvm::seq(At, std::min(Near.End, At + FarthestNeighbour)))
    if (const IrStatement *Found = Near.match(Next, Next == At ? Pointer : ""))
      return Found;
  return Near.Statements.empty() ? Fallback : Near.Statements.front().Statement;
}

} // namespace amdgpulint
