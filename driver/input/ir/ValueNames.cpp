#include "driver/input/ir/ValueNames.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/IrText.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr StringRef Prefix = "lint.";

std::optional<unsigned> numberOf(StringRef Name) {
  unsigned Number = 0;
  return Name.getAsInteger(10, Number) ? std::nullopt : std::optional(Number);
}

/// The numbered values and labels that get the prefix. Arguments and an unlabelled entry block keep
/// their numbers, which come first. If the text leaves any other number implicit, naming the rest
/// would shift it, so nothing is returned.
std::vector<const char *> numbersIn(const IrDefinition &Definition, unsigned NumberedTypes) {
  std::vector<const char *> Places;
  llvm::DenseSet<uint64_t> Defined;
  for (const IrBlock &B : Definition.Blocks) {
    if (std::optional<unsigned> Number = numberOf(B.Label)) {
      Defined.insert(*Number);
      Places.push_back(B.Label.begin());
    }
    for (const IrStatement &Statement : B.Statements)
      if (std::optional<unsigned> Number = numberOf(Statement.Result.substr(1)))
        Defined.insert(*Number);
  }
  if (Defined.empty())
    return {};
  uint64_t First = *llvm::min_element(Defined);
  bool IsSafe = First >= NumberedTypes;
  forEachLocal(Definition.Body, [&](StringRef Local) {
    if (std::optional<unsigned> Number = numberOf(Local.drop_front()); Number && *Number >= First) {
      IsSafe &= Defined.contains(*Number);
      Places.push_back(Local.begin() + 1);
    }
  });
  llvm::sort(Places);
  return IsSafe ? Places : std::vector<const char *>();
}

constexpr StringRef GlobalPrefix = "__unnamed_";

/// Old releases want numbers without gaps, so if one function needs a name, every global gets one.
std::string nameGlobalsInText(StringRef Text) {
  auto IsNumbered = [](const auto &Each) { return llvm::all_of(Each.first, llvm::isDigit); };
  if (llvm::none_of(IrText(Text).functions(), IsNumbered))
    return Text.str();
  std::string Named;
  // What ends the string or comment that we are in.
  char Closer = 0;
  for (auto [At, C] : llvm::enumerate(Text)) {
    Named += C;
    if (Closer)
      Closer = C == Closer ? 0 : Closer;
    else if (C == '"' || C == ';')
      Closer = C == '"' ? '"' : '\n';
    else if (C == '@' && At + 1 < Text.size() && llvm::isDigit(Text[At + 1]))
      Named += GlobalPrefix;
  }
  return Named;
}

} // namespace

void nameValues(llvm::Function &F) {
  bool NamesInstructions = hasCrossLaneOperation(F);
  unsigned Number = llvm::count_if(F.args(), [](const llvm::Value &A) { return !A.hasName(); });
  for (llvm::BasicBlock &B : F) {
    if (!B.hasName())
      B.setName(Prefix + llvm::Twine(Number++));
    for (llvm::Instruction &I : B) {
      if (I.hasName() || I.getType()->isVoidTy())
        continue;
      if (NamesInstructions)
        I.setName(Prefix + llvm::Twine(Number));
      ++Number;
    }
  }
}

void nameValues(llvm::Module &M) {
  // The printer would give an unnamed variable a name of the same kind, so all or none get one.
  if (!llvm::all_of(M, std::mem_fn(&llvm::Function::hasName))) {
    size_t Number = 0;
    for (llvm::GlobalValue &G : llvm::concat<llvm::GlobalValue>(M.globals(), M.aliases(), M))
      if (!G.hasName())
        G.setName(GlobalPrefix + llvm::Twine(Number++));
  }
  for (llvm::Function &F : M)
    nameValues(F);
}

std::string nameValuesInText(StringRef Written) {
  std::string WithGlobalNames = nameGlobalsInText(Written);
  StringRef Text = WithGlobalNames;
  // A `blockaddress` names a block from outside its function, and would miss the new name.
  if (Text.contains("blockaddress("))
    return Text.str();
  unsigned NumberedTypes = llvm::count_if(llvm::split(Text, '\n'), [](StringRef Line) {
    return Line.size() > 1 && Line[0] == '%' && llvm::isDigit(Line[1]) && Line.contains("= type ");
  });
  std::string Named;
  const char *Copied = Text.begin();
  IrText Index(Text);
  for (StringRef Start : llvm::make_second_range(Index.functions()))
    if (Start.begin() >= Copied)
      for (const char *Number : numbersIn(splitDefinition(Start), NumberedTypes))
        Named.append(std::exchange(Copied, Number), Number) += Prefix;
  return Named.append(Copied, Text.end());
}

StringRef nameInInput(StringRef Name) {
  StringRef Number = Name;
  return Number.consume_front(Prefix) && numberOf(Number) ? Number : Name;
}

} // namespace amdgpulint
