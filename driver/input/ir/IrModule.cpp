#include "driver/input/ir/IrModule.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/IrSyntax.h"
#include "driver/input/ir/ValueNames.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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

/// LLVM's parser takes these settings only as global options.
class ParserSwitch {
public:
  ParserSwitch(StringRef Name, bool On)
      : Option(*static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions().lookup(Name))) {
    Option = On;
  }
  ~ParserSwitch() { Option = false; }

private:
  llvm::cl::opt<bool> &Option;
};

std::unique_ptr<llvm::Module> parse(llvm::MemoryBufferRef Bytes, llvm::LLVMContext &Context,
                                    StringRef Layout, llvm::SMDiagnostic &Problem) {
  // That upgrade aborts on invalid IR, and does not say why. `verify` does its work.
  ParserSwitch NoUpgrade("disable-auto-upgrade-debug-info", true);
  return llvm::parseIR(Bytes, Problem, Context, llvm::ParserCallbacks([&](StringRef, StringRef) {
                         return Layout.empty() ? llvm::Triple("amdgcn").computeDataLayout()
                                               : Layout.str();
                       }));
}

/// Other releases have a few words that ours lacks, or takes only with an argument.
constexpr unsigned MostForeignWords = 16;

llvm::Expected<std::unique_ptr<llvm::Module>> parseTolerantly(const IrFile &File,
                                                              llvm::LLVMContext &Context) {
  ParserSwitch Incomplete("allow-incomplete-ir", File.IsFragment);
  llvm::Expected<std::unique_ptr<llvm::Module>> Strict = parseModule(File.Code, Context);
  if (Strict || File.Verify || !File.Code.isText())
    return Strict;
  std::string Text = File.Code.text().str();
  llvm::SMDiagnostic Problem;
  for (unsigned Round = 0; Round < MostForeignWords; ++Round) {
    if (auto Module = parse({Text, File.Code.path()}, Context, "", Problem)) {
      llvm::consumeError(Strict.takeError());
      return Module;
    }
    if (!Problem.getLoc().isValid() ||
        !blankForeignWord(Text, Problem.getLoc().getPointer() - Text.data(),
                          /*LacksArgument=*/Problem.getMessage() == "expected '('"))
      break;
  }
  return Strict;
}

/// Our parser turns these intrinsics of older releases into an `atomicrmw` with an ordering and a
/// scope, which the release under test never promised.
constexpr StringRef FormerAtomics[] = {
    "llvm.amdgcn.atomic.inc",      "llvm.amdgcn.atomic.dec",         "llvm.amdgcn.atomic.cond.sub",
    "llvm.amdgcn.global.atomic.f", "llvm.amdgcn.global.atomic.csub", "llvm.amdgcn.flat.atomic.f"};

/// Nothing marks what was upgraded, so this goes for each atomic of the same form.
void dropUpgradedScopes(llvm::Module &M, StringRef Bytes) {
  using Rmw = llvm::AtomicRMWInst;
  llvm::SmallVector<Rmw *> Alike;
  llvm::SyncScope::ID Agent = M.getContext().getOrInsertSyncScopeID("agent");
  for (llvm::Function &F : M)
    for (llvm::Instruction &I : llvm::instructions(F))
      if (auto *Update = llvm::dyn_cast<Rmw>(&I);
          Update && Update->getSyncScopeID() == Agent && Update->getOperation() >= Rmw::FAdd &&
          Update->getPointerAddressSpace() <= static_cast<unsigned>(AddressSpace::Global))
        Alike.push_back(Update);
  if (!Alike.empty() &&
      llvm::any_of(FormerAtomics, [&](StringRef Name) { return Bytes.contains(Name); }))
    for (Rmw *Update : Alike)
      Update->setSyncScopeID(llvm::SyncScope::SingleThread);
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
  llvm::SMDiagnostic Problem;
  if (auto Module = parse({Input.text(), Input.path()}, Context, Layout, Problem))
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

llvm::Error verify(llvm::Module &M) {
  std::string Complaint;
  llvm::raw_string_ostream Out(Complaint);
  bool HasBrokenDebugInfo = false;
  if (llvm::verifyModule(M, &Out, &HasBrokenDebugInfo)) {
    auto [Rule, Rest] = StringRef(Complaint).split('\n');
    return llvm::createStringError("invalid IR in " + M.getModuleIdentifier() + ": " + Rule + " (" +
                                   Rest.split('\n').first.trim().take_front(200) + ")");
  }
  if (HasBrokenDebugInfo ||
      llvm::getDebugMetadataVersionFromModule(M) != llvm::DEBUG_METADATA_VERSION)
    llvm::StripDebugInfo(M);
  return llvm::Error::success();
}

llvm::Error readIrFile(IrFile File, llvm::function_ref<void(Snapshot)> Each) {
  auto Parsed = std::make_shared<ParsedFile>();
  const IrFile &Kept = Parsed->File = std::move(File);
  if (llvm::Error Failure = parseTolerantly(Kept, Parsed->Context).moveInto(Parsed->Module))
    return Failure;
  if (llvm::Error Invalid = Kept.Verify ? verify(*Parsed->Module) : llvm::Error::success())
    return Invalid;
  dropUpgradedScopes(*Parsed->Module, Kept.Code.text());
  if (Kept.NameValues)
    nameValues(*Parsed->Module);
  IrOrigin Origin{Kept.IsInput ? &Kept.Code : nullptr, Kept.Code.path(), Kept.Cpu, Kept.Features};
  if (!Kept.Code.isText())
    Origin.ListingName += ".ll";
  for (llvm::Function &F : Parsed->Module->getFunctionDefs()) {
    if ((Kept.Wants && !Kept.Wants(F.getName())) ||
        (Kept.OnlyCrossLane && !isReadAsIr(F, Kept.IsInput)))
      continue;
    Snapshot Code = readIr(F, Origin);
    auto Owner =
        std::make_shared<std::pair<decltype(Parsed), decltype(Code.Text)>>(Parsed, Code.Text);
    Code.Text = {Owner, Owner->second.get()};
    Each(std::move(Code));
  }
  return llvm::Error::success();
}

} // namespace amdgpulint
