#include "driver/compile/ModuleCut.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/IrText.h"
#include "driver/input/ir/ValueNames.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// A cut that leaves more than this share of the code does not pay for itself.
constexpr double LargestUsefulCut = 0.9;
constexpr size_t BytesPerInstruction = 60;

std::vector<std::string> globalsIn(StringRef Text) {
  std::vector<std::string> Names;
  for (StringRef Use : llvm::drop_begin(llvm::split(Text, '@')))
    Names.push_back(readLlvmName(Use));
  return Names;
}

/// Null unless the bitcode is of our own release: only then can its llc read what we write.
std::unique_ptr<llvm::Module> loadLazily(const Source &Bitcode, llvm::LLVMContext &Context) {
  std::string Ours = "LLVM" + std::to_string(LLVM_VERSION_MAJOR) + ".";
  auto Producer = llvm::expectedToOptional(llvm::getBitcodeProducerString(Bitcode.bytes()));
  if (!Producer || !Producer->starts_with(Ours))
    return nullptr;
  return llvm::expectedToOptional(llvm::getLazyBitcodeModule(Bitcode.bytes(), Context))
      .value_or(nullptr);
}

std::string bitcodeOf(const llvm::Module &M) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  // The order of uses decides that of predecessors, and so can change the code.
  llvm::WriteBitcodeToFile(M, Out, /*ShouldPreserveUseListOrder=*/true);
  return Bytes;
}

std::optional<std::string> namedBitcode(const Source &Bitcode) {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M = loadLazily(Bitcode, Context);
  if (!M || llvm::errorToBool(M->materializeAll()) ||
      llvm::none_of(*M, [](auto &F) { return !F.hasName() || hasCrossLaneOperation(F); }))
    return std::nullopt;
  nameValues(*M);
  return bitcodeOf(*M);
}

std::optional<Source> rewritten(const Source &Module, const std::optional<std::string> &Bytes) {
  if (!Bytes)
    return std::nullopt;
  return llvm::expectedToOptional(
      Source::fromBytes(Module.path(), llvm::MemoryBuffer::getMemBufferCopy(*Bytes)));
}

} // namespace

// Text is cut as text, since it may be of a release that LLVM 22 cannot write.
void ModuleCutter::readText() {
  bool IsInGlobal = false;
  for (StringRef Line : llvm::split(Module.text(), '\n')) {
    StringRef Rest = Line.trim();
    // An initializer may go on for several lines.
    IsInGlobal = Rest.starts_with("@") || (IsInGlobal && !Rest.starts_with("define"));
    if ((IsInGlobal && !Rest.starts_with(";")) || Rest.starts_with("!"))
      UsedByGlobals.insert_range(globalsIn(Rest));
    if (unsigned Number = 0; Rest.consume_front("!") && !Rest.consumeInteger(10, Number) &&
                             Rest.ltrim().starts_with("=") &&
                             (Rest.ends_with(")") || Rest.ends_with("}")))
      Metadata[Number] = Line;
    else
      (Code += Line) += '\n';
  }
  IrText Index(Code);
  for (const auto &[Name, Rest] : Index.functions()) {
    Body &B = Bodies[Name];
    StringRef Closed = splitDefinition(Rest).Body;
    B.Definition = spanning(Rest, Closed);
    B.Text = Closed.rtrim('}');
    B.Size = B.Text.size();
    B.Uses = globalsIn(B.Definition);
  }
}

void ModuleCutter::readBitcode() {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M = loadLazily(Module, Context);
  if (!M || llvm::errorToBool(M->materializeAll()))
    return;
  for (llvm::Function &F : M->getFunctionDefs()) {
    Body &B = Bodies[F.getName().str()];
    B.Size = F.getInstructionCount();
    for (llvm::Instruction &User : llvm::instructions(F))
      for (llvm::Value *Operand : User.operands())
        if (auto *Used = llvm::dyn_cast<llvm::GlobalValue>(Operand);
            Used && Used->getAliaseeObject())
          B.Uses.push_back(Used->getAliaseeObject()->getName().str());
  }
}

std::string ModuleCutter::cutText(const llvm::StringSet<> &Kept) const {
  std::string Cut;
  const char *Copied = Code.data();
  for (const auto &[Name, B] : Bodies)
    if (!Kept.contains(Name) && B.Definition.begin() >= Copied) {
      bool MustExist = UsedByGlobals.contains(Name);
      StringRef Dropped = MustExist ? B.Text : B.Definition;
      Cut.append(Copied, Dropped.begin()).append(MustExist ? "\n  unreachable\n" : "");
      Copied = Dropped.end();
    }
  Cut.append(Copied, StringRef(Code).end());
  // Debug information is often most of a module, so only the nodes in use are put back.
  std::set<unsigned> Used;
  for (size_t At = Cut.find('!'); At != std::string::npos; At = Cut.find('!', At + 1))
    if (unsigned Number = 0; !StringRef(Cut).substr(At + 1).consumeInteger(10, Number) &&
                             Metadata.contains(Number) && Used.insert(Number).second)
      (Cut += Metadata.at(Number)) += '\n';
  return Cut;
}

std::optional<std::string> ModuleCutter::cutBitcode(const llvm::StringSet<> &Kept) const {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M = loadLazily(Module, Context);
  for (llvm::Function &F : *M)
    // An alias has to point at a definition.
    if (F.isMaterializable() && !Kept.contains(F.getName()) &&
        llvm::none_of(F.materialized_users(), llvm::IsaPred<llvm::GlobalAlias>)) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
  if (llvm::errorToBool(M->materializeAll()))
    return std::nullopt;
  for (llvm::Function &F : llvm::make_early_inc_range(*M))
    if (F.isDeclaration() && F.use_empty() && !F.isUsedByMetadata())
      F.eraseFromParent();
  return bitcodeOf(*M);
}

void ModuleCutter::read() {
  if (std::exchange(IsRead, true) || Module.kind() == InputKind::Mir)
    return;
  Module.isText() ? readText() : readBitcode();
  for (auto &[Name, B] : Bodies)
    for (const std::string &Use : B.Uses)
      if (auto *Used = Bodies.find(Use); Used != Bodies.end())
        Used->second.UsedBy.push_back(Name);
}

std::vector<StringRef> ModuleCutter::names() {
  read();
  return {Bodies.keys().begin(), Bodies.keys().end()};
}

std::vector<StringRef> ModuleCutter::namesCalleesFirst() {
  std::vector<StringRef> Order;
  llvm::StringSet<> Entered;
  // A name comes up twice: to put its callees on the stack, and then to be listed.
  std::vector<std::pair<StringRef, bool>> Work;
  for (StringRef Name : names())
    for (Work.emplace_back(Name, false); !Work.empty();) {
      auto [Next, IsReady] = Work.back();
      Work.pop_back();
      if (IsReady) {
        Order.push_back(Next);
      } else if (auto *Found = Bodies.find(Next.str());
                 Found != Bodies.end() && Entered.insert(Next).second) {
        Work.emplace_back(Found->first, true);
        for (const std::string &Use : Found->second.Uses)
          Work.emplace_back(Use, false);
      }
    }
  return Order;
}

std::vector<ModuleCutter::Group> ModuleCutter::groups() {
  llvm::EquivalenceClasses<StringRef> Linked;
  for (StringRef Name : names())
    Linked.insert(Name);
  for (const auto &[Name, B] : Bodies)
    for (const std::string &User : B.UsedBy)
      Linked.unionSets(Name, User);
  llvm::MapVector<StringRef, Group> ByLeader;
  for (StringRef Name : namesCalleesFirst()) {
    Group &Own = ByLeader[Linked.getLeaderValue(Name)];
    Own.Names.push_back(Name);
    Own.Instructions +=
        Bodies.find(Name.str())->second.Size / (Module.isText() ? BytesPerInstruction : 1);
  }
  return {ByLeader.values().begin(), ByLeader.values().end()};
}

std::optional<Source> ModuleCutter::keeping(llvm::ArrayRef<StringRef> Names) {
  read();
  llvm::StringSet<> Kept;
  Kept.insert_range(Names);
  for (auto Edges : {&Body::UsedBy, &Body::Uses})
    for (std::vector<StringRef> Work(Kept.keys().begin(), Kept.keys().end()); !Work.empty();) {
      auto *Found = Bodies.find(Work.back().str());
      Work.pop_back();
      if (Found != Bodies.end())
        llvm::copy_if(Found->second.*Edges, std::back_inserter(Work),
                      [&](StringRef Next) { return Kept.insert(Next).second; });
    }

  size_t Whole = 0, Left = 0;
  for (const auto &[Name, B] : Bodies) {
    Whole += B.Size;
    Left += Kept.contains(Name) ? B.Size : 0;
  }
  // A function that a pass made has no body in the input, and needs all of it.
  auto IsInInput = [&](StringRef Name) { return Bodies.contains(Name.str()); };
  if (Left >= LargestUsefulCut * Whole || !llvm::all_of(Names, IsInInput))
    return std::nullopt;
  return rewritten(Module, Module.isText() ? cutText(Kept) : cutBitcode(Kept));
}

Source withNamedValues(const Source &Module) {
  if (Module.kind() == InputKind::Mir)
    return Module;
  return rewritten(Module, Module.isText() ? nameValuesInText(Module.text()) : namedBitcode(Module))
      .value_or(Module);
}

} // namespace amdgpulint
