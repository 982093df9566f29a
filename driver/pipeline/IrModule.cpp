#include "driver/pipeline/IrModule.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/ValueNames.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

struct ParsedFile {
  IrFile File;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module;
};

/// LLVM's parser then makes up the declarations, and drops the metadata, that the text lacks.
void allowIncompleteIr(bool Allow) {
  llvm::cl::Option *Switch = llvm::cl::getRegisteredOptions().lookup("allow-incomplete-ir");
  *static_cast<llvm::cl::opt<bool> *>(Switch) = Allow;
}

} // namespace

std::string describe(const llvm::SMDiagnostic &Problem) {
  if (Problem.getLineNo() <= 0)
    return llvm::formatv("{0}: {1}", Problem.getFilename(), Problem.getMessage());
  return llvm::formatv("{0}:{1}:{2}: {3}", Problem.getFilename(), Problem.getLineNo(),
                       Problem.getColumnNo() + 1, Problem.getMessage());
}

llvm::Expected<std::unique_ptr<llvm::Module>>
parseModule(const Source &Input, llvm::LLVMContext &Context, StringRef Layout) {
  llvm::ParserCallbacks Callbacks([&](StringRef, StringRef) -> std::optional<std::string> {
    return Layout.empty() ? std::nullopt : std::optional(Layout.str());
  });
  llvm::SMDiagnostic Problem;
  if (auto Module = llvm::parseIR({Input.text(), Input.path()}, Problem, Context, Callbacks))
    return Module;
  return llvm::createStringError((Input.isText() ? "invalid IR at " : "invalid bitcode in ") +
                                 describe(Problem));
}

llvm::Expected<std::string> printedIr(const Source &Input) {
  llvm::LLVMContext Context;
  llvm::Expected<std::unique_ptr<llvm::Module>> Module = parseModule(Input, Context);
  if (!Module)
    return Module.takeError();
  std::string Text;
  llvm::raw_string_ostream(Text) << **Module;
  return Text;
}

llvm::Error verify(const llvm::Module &M) {
  std::string Complaint;
  llvm::raw_string_ostream Out(Complaint);
  if (!llvm::verifyModule(M, &Out))
    return llvm::Error::success();
  return llvm::createStringError("invalid IR in " + M.getModuleIdentifier() + ": " +
                                 StringRef(Complaint).split('\n').first);
}

llvm::Error readIrFile(IrFile File, llvm::function_ref<void(Snapshot)> Each) {
  auto Parsed = std::make_shared<ParsedFile>();
  const IrFile &Kept = Parsed->File = std::move(File);
  allowIncompleteIr(Kept.IsFragment);
  llvm::Error Failure = parseModule(Kept.Code, Parsed->Context).moveInto(Parsed->Module);
  allowIncompleteIr(false);
  if (Failure)
    return Failure;
  if (llvm::Error Invalid = Kept.Verify ? verify(*Parsed->Module) : llvm::Error::success())
    return Invalid;
  IrOrigin Origin{Kept.IsInput ? &Kept.Code : nullptr, Kept.Code.path(), Kept.Cpu, Kept.Features};
  if (!Kept.Code.isText())
    Origin.ListingName += ".ll";
  for (llvm::Function &F : Parsed->Module->getFunctionDefs()) {
    if (!Kept.EveryFunction && !hasCrossLaneOperation(F))
      continue;
    if (Kept.NameValues)
      nameValues(F);
    Snapshot Code = readIr(F, Origin);
    auto Owner =
        std::make_shared<std::pair<decltype(Parsed), decltype(Code.Text)>>(Parsed, Code.Text);
    Code.Text = {Owner, Owner->second.get()};
    Each(std::move(Code));
  }
  return llvm::Error::success();
}

} // namespace amdgpulint
