#include "driver/pipeline/ModuleCut.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/IrSyntax.h"
#include "driver/input/ir/ValueNames.h"
#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What lies between the braces of each function. Text is cut as text, since it may be of a release
/// that LLVM 22 cannot write.
std::vector<std::pair<std::string, StringRef>> bodiesIn(StringRef Text) {
  std::vector<std::pair<std::string, StringRef>> Bodies;
  forEachDefinition(Text, [&](const std::string &Name, StringRef Rest) {
    Bodies.emplace_back(Name, splitDefinition(Rest).Body.rtrim('}'));
  });
  return Bodies;
}

std::optional<std::string> cutText(StringRef Text, llvm::ArrayRef<StringRef> Names) {
  auto Bodies = bodiesIn(Text);
  llvm::StringMap<StringRef> Unused;
  Unused.insert(Bodies.begin(), Bodies.end());
  for (std::vector<std::string> Work(Names.begin(), Names.end()); !Work.empty();) {
    auto Found = Unused.find(Work.back());
    Work.pop_back();
    if (Found == Unused.end())
      continue;
    for (StringRef Use : llvm::drop_begin(llvm::split(Found->second, '@')))
      Work.push_back(readLlvmName(Use));
    Unused.erase(Found);
  }
  if (Unused.empty())
    return std::nullopt;

  std::string Cut;
  const char *Copied = Text.begin();
  for (const auto &[Name, Body] : Bodies)
    if (Unused.contains(Name)) {
      Cut.append(Copied, Body.begin()).append("\n  unreachable\n");
      Copied = Body.end();
    }
  return Cut.append(Copied, Text.end());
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

std::optional<std::string> cutBitcode(const Source &Bitcode, llvm::ArrayRef<StringRef> Names) {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M = loadLazily(Bitcode, Context);
  if (!M)
    return std::nullopt;
  llvm::SetVector<llvm::Function *> Used;
  for (StringRef Name : Names)
    if (llvm::Function *F = M->getFunction(Name))
      Used.insert(F);
  for (size_t I = 0; I < Used.size(); ++I) {
    if (llvm::errorToBool(Used[I]->materialize()))
      return std::nullopt;
    for (llvm::Instruction &User : llvm::instructions(Used[I]))
      for (llvm::Value *Operand : User.operands())
        if (auto *Callee = llvm::dyn_cast<llvm::Function>(Operand->stripPointerCastsAndAliases()))
          Used.insert(Callee);
  }
  bool IsCut = false;
  for (llvm::Function &F : *M)
    if (F.isMaterializable()) {
      F.deleteBody();
      F.setComdat(nullptr);
      IsCut = true;
    }
  if (!IsCut || llvm::errorToBool(M->materializeAll()))
    return std::nullopt;
  return bitcodeOf(*M);
}

std::optional<std::string> namedBitcode(const Source &Bitcode) {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M = loadLazily(Bitcode, Context);
  if (!M || llvm::errorToBool(M->materializeAll()) || llvm::none_of(*M, hasCrossLaneOperation))
    return std::nullopt;
  llvm::for_each(M->getFunctionDefs(), nameValues);
  return bitcodeOf(*M);
}

std::optional<Source> rewritten(const Source &Module, const std::optional<std::string> &Bytes) {
  if (!Bytes)
    return std::nullopt;
  return llvm::expectedToOptional(
      Source::fromBytes(Module.path(), llvm::MemoryBuffer::getMemBufferCopy(*Bytes)));
}

} // namespace

std::optional<Source> cutModule(const Source &Module, llvm::ArrayRef<StringRef> Names) {
  if (Module.kind() == InputKind::Mir)
    return std::nullopt;
  return rewritten(Module,
                   Module.isText() ? cutText(Module.text(), Names) : cutBitcode(Module, Names));
}

Source withNamedValues(const Source &Module) {
  if (Module.kind() == InputKind::Mir)
    return Module;
  return rewritten(Module, Module.isText() ? nameValuesInText(Module.text()) : namedBitcode(Module))
      .value_or(Module);
}

} // namespace amdgpulint
