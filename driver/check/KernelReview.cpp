#include "driver/check/KernelReview.h"

#include "checkers/analysis/Footprint.h"
#include "driver/input/mc/Assembler.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// A second compile of all kernels would add a fifth to the cost of a named llc. So it takes the
/// plain ones only up to this many instructions.
constexpr size_t MostPlainCode = 2000;

/// Its needs are no more than the highest registers that the compiler itself has chosen, and a
/// frame of a fixed size.
bool isPlain(const Function &F) {
  auto PinsRegister = [](const Operand &O) { return O.IsDef && O.IsImplicit; };
  return !hasVariableObject(F) && llvm::none_of(F.Instructions, [&](const Instruction &I) {
    return I.isCall() || (I.is(Unit::InlineAsm) && llvm::any_of(I.Operands, PinsRegister));
  });
}

/// The descriptors, the symbols that they use, and the metadata.
std::string descriptorText(StringRef Assembly) {
  std::string Text;
  bool IsMetadata = false, IsInline = false;
  for (StringRef Line : llvm::split(Assembly, '\n')) {
    auto [Word, Rest] = llvm::getToken(Line);
    IsInline = Word == ";;#ASMSTART" || (IsInline && Word != ";;#ASMEND");
    if (IsInline)
      continue;
    IsMetadata |= Word == ".amdgpu_metadata";
    if (IsMetadata || Word.starts_with(".amdhsa_") || Word == ".end_amdhsa_kernel" ||
        Word == ".set" || Rest.starts_with(" = "))
      (Text += Line) += '\n';
    IsMetadata &= Word != ".end_amdgpu_metadata";
  }
  return Text;
}

} // namespace

KernelReview::KernelReview(SnapshotSink &Next, Inspector &Rules, const Compiler &Llc)
    : Next(Next), Rules(Rules) {
  const LlcArguments &Arguments = Llc.arguments();
  if (Arguments.stopsEarly() || !Arguments.passListOption().empty())
    return;
  StringRef Triple = Arguments.value("mtriple");
  if (Triple.contains("amdpal") || Triple.contains("mesa3d"))
    Rules.passOverSettings();
  else if (Triple.contains("amdhsa"))
    llvm::copy_if(Rules.job().Rules, std::back_inserter(Readers),
                  std::mem_fn(&Checker::readsDescriptor));
}

void KernelReview::take(Position At, const Snapshot &Code) {
  Next.take(At, Code);
  // A copy, since the analyses of a snapshot are larger than its code.
  if (At == stops().back() && !Readers.empty() && Code.function().CalledAs == Convention::Entry)
    Kernels.emplace_back(Code.function(), Code.Text);
}

void KernelReview::giveUp(const std::string &Reason) {
  for (const Checker *Rule : Readers)
    Rules.notChecked(
        {.Reason = "its kernel descriptors are not known: " + Reason, .Rule = Rule->name().str()});
}

void KernelReview::takeAssembly(StringRef Text) {
  auto Waiting = std::exchange(Kernels, {});
  if (Text.contains(".amd_kernel_code_t"))
    Rules.passOverSettings();
  if (Waiting.empty() || !Text.contains(".amdhsa_kernel"))
    return;
  Target Chip = Waiting.front().first.Chip;
  // Only expressions are read, so a chip with the same special registers will do for one that the
  // embedded LLVM lacks.
  if (llvm::AMDGPU::parseArchAMDGCN(Chip.Cpu) == llvm::AMDGPU::GK_NONE)
    Chip.Cpu = Chip.has(feature::Wave32) ? "gfx1200"
               : Chip.Hazards & Gfx942Up ? "gfx942"
                                         : "gfx700";
  llvm::Expected<Assembled> Read = assemble(descriptorText(Text), "", Chip);
  if (!Read)
    return giveUp(llvm::toString(Read.takeError()));
  std::vector<LocatedFinding> &Findings = Rules.outcome().Findings;
  for (auto &[F, Listed] : Waiting) {
    F.Descriptor = Read->Kernels.lookup(F.Name).Resources;
    // llc gives a graphics shader a descriptor too, but no metadata, so no runtime can launch it.
    if (!F.Descriptor || (!F.Descriptor->Metadata && Text.contains("amdhsa.kernels:")))
      continue;
    Snapshot Code(std::move(F), std::move(Listed));
    for (const Checker *Rule : Readers)
      llvm::move(Rules.run(*Rule, Code), std::back_inserter(Findings));
  }
}

void KernelReview::leaveOutLargePlainKernels() {
  std::vector<std::pair<size_t, std::string>> Plain;
  for (const Function &F : llvm::make_first_range(Kernels))
    if (isPlain(F))
      Plain.emplace_back(F.Instructions.size(), F.Name);
  llvm::sort(Plain);
  llvm::StringSet<> LeftOut;
  for (size_t Sum = 0; const auto &[Size, Name] : Plain) {
    Sum += Size;
    if (Sum > MostPlainCode)
      LeftOut.insert(Name);
  }
  Rules.outcome().UnseenDescriptors += LeftOut.size();
  llvm::erase_if(Kernels, [&](auto &Kernel) { return LeftOut.contains(Kernel.first.Name); });
}

void KernelReview::compileAgain(Compiler &Llc, const Source &Module, ModuleCutter &Cutter) {
  if (Rules.job().Effort <= 1 && !Llc.hasTimeToSpare())
    leaveOutLargePlainKernels();
  if (Kernels.empty())
    return;
  auto Names =
      llvm::map_to_vector(Kernels, [](auto &Kernel) { return StringRef(Kernel.first.Name); });
  std::optional<Source> Cut = Cutter.keeping(Names);
  std::optional<std::string> Text =
      Cut ? llvm::expectedToOptional(Llc.assembly(*Cut)) : std::nullopt;
  if (!Text)
    if (llvm::Error Failure = Llc.assembly(Module).moveInto(Text))
      return giveUp(llvm::toString(std::move(Failure)));
  takeAssembly(*Text);
}

} // namespace amdgpulint
