#include "driver/input/ir/IrText.h"

#include "checkers/analysis/ssa/Values.h"
#include "checkers/model/CrossLane.h"
#include "driver/input/Snapshot.h"
#include "driver/input/ir/ValueNames.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

StringRef familyOf(const IrStatement &Statement) {
  std::optional<IrCall> Call = splitCall(Statement);
  if (!Call || Statement.Result.empty())
    return "";
  if (!Call->Assembly.empty())
    return crossLaneOfAssembly(Call->Assembly).Family;
  bool IsIntrinsic = StringRef(Call->Callee).starts_with("llvm.");
  return crossLaneOf(Opcode::ofIr(IsIntrinsic ? Call->Callee : "call.crosslane")).Family;
}

/// The text after `Key: ` in a debug-info node.
StringRef field(StringRef Node, StringRef Key) {
  for (StringRef Opener : {"(", ", "})
    if (StringRef Rest = Node.split((Opener + Key + ": ").str()).second; !Rest.empty())
      return Rest;
  return "";
}

StringRef upToClosingBrace(StringRef Text) {
  for (StringRef Line : llvm::split(Text, '\n'))
    if (trimmed(Line).starts_with("}") || (Line.data() == Text.data() && Line.ends_with("}")))
      return spanning(Text, Line);
  return Text;
}

} // namespace

IrText::IrText(std::string File, StringRef Text) : File(std::move(File)), Text(Text) {
  for (StringRef Line : llvm::split(Text, '\n')) {
    auto [Keyword, Rest] = llvm::getToken(Line);
    if (Keyword == "attributes") {
      AttributeGroups[Rest.split('=').first.trim().ltrim('#')] = Rest;
    } else if (Keyword == "target" && Rest.ltrim().starts_with("triple")) {
      Triple = Rest.split('"').second.split('"').first;
    } else if (Keyword.starts_with("!") && Rest.contains("!\"amdgpu.xnack\", i32 ")) {
      Features = Rest.contains("xnack\", i32 0") ? "-xnack" : "+xnack";
    } else if (Keyword == "module") {
      ModuleAssembly += readLlvmName(Rest.substr(Rest.find('"'))) + "\n";
    } else if (Keyword == "define") {
      StringRef Start = spanning(Keyword, Text);
      const std::string &Name =
          Functions.emplace_back(readLlvmName(Start.split('@').second), Start).first;
      // MIR calls every numbered function '', so one of them has to stand for all.
      Starts[Name] = Starts[llvm::all_of(Name, llvm::isDigit) ? "" : Name] = Start;
    }
  }
}

StringRef IrText::textOf(StringRef Name) const {
  auto [Known, IsNew] = Texts.try_emplace(Name);
  if (IsNew)
    Known->second = upToClosingBrace(Starts.lookup(Name));
  return Known->second;
}

bool IrText::hasFence(StringRef Name) const {
  auto [Known, IsNew] = Fences.try_emplace(Name);
  if (IsNew)
    Known->second = textOf(Name).contains(" fence ");
  return Known->second;
}

Convention IrText::conventionOf(StringRef Name) const {
  StringRef Header = Starts.lookup(Name).split('@').first;
  if (Header.empty())
    return Convention::Unknown;
  if (Header.contains(" amdgpu_cs_chain"))
    return Convention::Chain;
  bool IsEntry = (Header.contains(" amdgpu_") && !Header.contains(" amdgpu_gfx")) ||
                 Header.contains(" spir_kernel ");
  return IsEntry ? Convention::Entry : Convention::Callable;
}

std::optional<StringRef> IrText::attributeOf(StringRef Name, StringRef Key) const {
  llvm::SmallVector<StringRef> Lists = {headerOf(Starts.lookup(Name))};
  for (StringRef Use : llvm::drop_begin(llvm::split(Lists.front(), '#')))
    Lists.push_back(AttributeGroups.lookup(Use.take_while(llvm::isDigit)));
  std::string Quoted = ("\"" + Key + "\"").str();
  for (StringRef List : Lists)
    if (StringRef Rest = List.substr(List.find(Quoted)); Rest.consume_front(Quoted))
      return Rest.consume_front("=\"") ? Rest.split('"').first : "";
  return std::nullopt;
}

StringRef IrText::node(StringRef Reference) const {
  StringRef Number = Reference.substr(1).take_while(llvm::isDigit);
  if (Number.empty())
    return Reference;
  if (Metadata.try_emplace("").second)
    for (StringRef Line : llvm::split(Text, '\n'))
      if (Line = Line.ltrim(); Line.consume_front("!"))
        Metadata[Line.split(' ').first] = Line;
  return Metadata.lookup(Number);
}

std::optional<Region> IrText::sourceOf(StringRef DebugLocation) const {
  StringRef Location = node(DebugLocation);
  std::optional<Region> Innermost = placeOf(Location, node(field(Location, "scope")));
  // Text may have a cycle.
  for (unsigned Depth = 0; Depth < 256 && !Location.empty(); ++Depth) {
    if (std::optional<Region> Frame = placeOf(Location, node(field(Location, "scope")));
        Frame && !isInLibrary(*Frame))
      return Frame;
    Location = node(field(Location, "inlinedAt"));
  }
  return Innermost;
}

std::optional<Region> IrText::sourceOfFunction(StringRef Name) const {
  StringRef Subprogram = node(Starts.lookup(Name).split('\n').first.split(" !dbg ").second);
  return placeOf(Subprogram, Subprogram);
}

std::optional<Region> IrText::placeOf(StringRef Location, StringRef Scope) const {
  StringRef In = node(field(Scope, "file"));
  unsigned Line = 0, Column = 0;
  field(Location, "line").consumeInteger(10, Line);
  field(Location, "column").consumeInteger(10, Column);
  return sourceRegion(readLlvmName(field(In, "directory")), readLlvmName(field(In, "filename")),
                      Line, Column);
}

const IrText::Definition *IrText::definitionOf(const Function &F) const {
  if (!Starts.contains(F.Name))
    return nullptr;
  auto [Entry, IsNew] = Definitions.try_emplace(F.Name);
  Definition &Known = Entry->second;
  if (!IsNew)
    return &Known;
  Known = {splitDefinition(Starts.at(F.Name))};
  for (const IrBlock &B : Known.Blocks) {
    if (!B.Label.empty())
      Known.BlocksByName[nameInInput(readLlvmName(B.Label))] = &B;
    for (const IrStatement &Statement : B.Statements)
      if (!Statement.Result.empty())
        Known.StatementsByName[nameInInput(readLlvmName(Statement.Result.drop_front()))] =
            &Statement;
  }
  return &Known;
}

const IrBlock *IrText::blockOf(const Function &F, BlockId B) const {
  const Definition *Whole = definitionOf(F);
  if (!Whole || Whole->Blocks.empty())
    return nullptr;
  // The blocks that a split adds in MIR have no name, and lead back to the one that was split.
  while (B && F.Blocks[B].IrName.empty() && F.WrittenAs == Form::Mir)
    --B;
  return B ? Whole->BlocksByName.lookup(nameInInput(F.Blocks[B].IrName)) : &Whole->Blocks.front();
}

const IrStatement *IrText::statementNamed(const Function &F, const Instruction &I) const {
  const Definition *Whole = definitionOf(F);
  Register Result = resultOf(I);
  if (!Whole || F.WrittenAs != Form::Ir || !Result.Count ||
      !F.VirtualNames.contains(Result.virtualNumber()))
    return nullptr;
  return Whole->StatementsByName.lookup(nameInInput(F.VirtualNames.at(Result.virtualNumber())));
}

llvm::SmallVector<const IrStatement *> IrText::callsOf(const Function &F,
                                                       const Instruction &I) const {
  StringRef Family = crossLaneOf(F, I).Family;
  const Definition *Whole = definitionOf(F);
  if (Family.empty() || !Whole)
    return {};
  if (const IrStatement *Named = statementNamed(F, I); Named && familyOf(*Named) == Family)
    return {Named};

  llvm::SmallVector<const IrStatement *> Calls;
  auto Gather = [&](const IrBlock &B) {
    auto [Known, IsNew] = CallsByBlock.try_emplace({&B, Family});
    if (IsNew)
      for (const IrStatement &Statement : B.Statements)
        if (familyOf(Statement) == Family)
          Known->second.push_back(&Statement);
    Calls.append(Known->second);
  };
  if (const IrBlock *B = blockOf(F, I.Block))
    Gather(*B);
  if (Calls.empty()) {
    llvm::for_each(Whole->Blocks, Gather);
    return Calls;
  }
  // One call may have become several instructions. If none did, they are still in order.
  auto IsKin = [&](const Instruction &Other) { return crossLaneOf(F, Other).Family == Family; };
  llvm::ArrayRef<Instruction> Body = F.body(I.Block);
  if (std::cmp_equal(llvm::count_if(Body, IsKin), Calls.size()))
    return {Calls[std::count_if(Body.begin(), &I, IsKin)]};
  return Calls;
}

Region IrText::locateAsWritten(const Function &F, const Instruction &I) const {
  const Definition *Whole = definitionOf(F);
  if (!Whole)
    return {File};
  // An upgrade of old IR may add instructions, so a name is better than a position. A number is
  // not.
  const IrStatement *Named = statementNamed(F, I);
  if (Named && !llvm::isDigit(Named->Result[1]))
    return regionOf(Named->Whole);
  if (I.Block >= Whole->Blocks.size() || Whole->Blocks[I.Block].Statements.empty())
    return regionOf(Whole->Header.rtrim());
  llvm::ArrayRef<IrStatement> Statements = Whole->Blocks[I.Block].Statements;
  size_t FromEnd = std::min<size_t>(F.Blocks[I.Block].End - F.idOf(I), Statements.size());
  return regionOf(Statements.take_back(FromEnd).front().Whole);
}

std::optional<Region> IrText::locateNearest(const Function &F, const Instruction &I) const {
  const Definition *Whole = definitionOf(F);
  if (!Whole)
    return std::nullopt;
  if (const IrStatement *Named = statementNamed(F, I))
    return regionOf(Named->Whole);
  const IrBlock *B = blockOf(F, I.Block);
  if (!B || B->Statements.empty())
    return regionOf(Whole->Header.rtrim());
  if (llvm::SmallVector<const IrStatement *> Calls = callsOf(F, I); !Calls.empty())
    if (Calls.front() >= B->Statements.begin() && Calls.front() < B->Statements.end())
      return regionOf(Calls.front()->Whole);
  return regionOf(B->Label.empty() ? B->Statements.front().Whole : B->Label);
}

Region IrText::regionOf(StringRef Part) const {
  unsigned Line = Lines.numberOf(Part.begin());
  StringRef LineText = Lines[Line];
  unsigned Column = Part.begin() - LineText.begin() + 1;
  unsigned Length = Part.split('\n').first.size();
  return {File, Line, Column, Column + Length, LineText.str()};
}

} // namespace amdgpulint
