#include "driver/check/Lint.h"

#include "driver/compile/TargetChoice.h"
#include "driver/input/binary/BinaryListing.h"
#include "driver/input/binary/Containers.h"
#include "driver/input/mc/CodeReader.h"
#include "driver/support/Progress.h"

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {
namespace {

CodeSink sinkInto(Inspector &Rules) {
  return {[&](llvm::StringRef Name) { return Rules.wants(Name); },
          [&](const Snapshot &Code) { Rules.inspect(Code); },
          [&](Unchecked What) { Rules.notChecked(std::move(What)); }};
}

/// Checks this job's share of the code objects in one binary.
class BinaryCheck {
public:
  BinaryCheck(const Source &Input, const Target &Asked, Inspector &Rules)
      : Input(Input), Asked(Asked), Rules(Rules) {}

  llvm::Error run() {
    forEachEmbedded(Input.bytes(), [&](const Embedded &Part) { visit(Part); });
    if (Selected || HasProblem)
      return llvm::Error::success();
    Rules.outcome().IsOffTarget = !Seen;
    if (!Seen)
      return llvm::createStringError("it holds no AMDGPU code");
    return llvm::createStringError("it holds no code for " + Asked.Cpu + ", only for " +
                                   llvm::join(PassedOver, ", "));
  }

private:
  void visit(const Embedded &Part) {
    if (!Part.Problem.empty() && Part.TargetId.empty()) {
      HasProblem = true;
      return Rules.notChecked({(Part.Member.empty() ? "" : Part.Member + ": ") + Part.Problem});
    }
    ++Seen;
    // An entry whose id is not understood may be for any chip.
    if (Target Named = Target::named(Part.TargetId); Named.Major && !Asked.selects(Named)) {
      PassedOver.insert(Part.TargetId);
      return;
    }
    if (Selected++ % Rules.job().Parts == Rules.job().Part)
      check(Part, nameOf(Part));
  }

  /// Empty for a file that is one code object.
  std::string nameOf(const Embedded &Part) const {
    std::string Detail = llvm::join_items(Part.Member.empty() || Part.TargetId.empty() ? "" : ", ",
                                          Part.Member, Part.TargetId);
    return Detail.empty() ? "" : "#" + std::to_string(Seen) + " (" + Detail + ")";
  }

  void check(const Embedded &Part, const std::string &Name) {
    if (!Name.empty())
      reportProgress("code object " + Name);
    Outcome &Result = Rules.outcome();
    size_t Findings = Result.Findings.size(), NotChecked = Result.NotChecked.size();
    if (llvm::Error E = read(Part, Name.empty()))
      Rules.notChecked({llvm::toString(std::move(E))});
    if (Name.empty())
      return;
    for (LocatedFinding &D : llvm::drop_begin(Result.Findings, Findings))
      D.CodeObject = Name;
    for (Unchecked &U : llvm::drop_begin(Result.NotChecked, NotChecked))
      U.Reason = "code object " + Name + ": " + U.Reason;
  }

  llvm::Error read(const Embedded &Part, bool IsAlone) {
    if (!Part.Problem.empty())
      return llvm::createStringError(llvm::Twine(Part.Problem));
    llvm::Expected<CodeObject> Object = readCodeObject(Part.Bytes);
    if (!Object)
      return llvm::createStringError("a damaged ELF file: " + llvm::toString(Object.takeError()));
    if (Object->Chip.Cpu.empty())
      Object->Chip = Part.TargetId.empty() ? Asked : Target::named(Part.TargetId);
    if (llvm::Error E = checkDecodable(Object->Chip))
      return E;
    if (Object->HasOtherSettings)
      Rules.passOverSettings();
    ListedObject Listed{Input.path() + (IsAlone ? "" : "#" + std::to_string(Seen)), Part.Bytes,
                        Reader};
    auto Lister = [&](const CodeSection &S) { return std::make_shared<BinaryListing>(Listed, S); };
    // A source file without kernels leaves an empty code object in its library.
    if (!Reader.read(*Object, Lister, sinkInto(Rules)) && IsAlone)
      return llvm::createStringError("it holds no GPU code");
    return llvm::Error::success();
  }

  const Source &Input;
  const Target &Asked;
  Inspector &Rules;
  CodeReader Reader;
  unsigned Seen = 0, Selected = 0;
  bool HasProblem = false;
  std::set<std::string> PassedOver;
};

} // namespace

llvm::Error checkEncoded(const Source &Input, Inspector &Rules) {
  llvm::Expected<LlcArguments> Arguments = argumentsOf(Rules.job());
  if (!Arguments)
    return Arguments.takeError();
  Target Asked = Target::named(Arguments->value("mcpu"), Arguments->features());
  if (Input.kind() == InputKind::Binary)
    return BinaryCheck(Input, Asked, Rules).run();
  for (llvm::StringRef Sign : {".amd_kernel_code_t", "_pal_metadata", ".AMDGPU.config"})
    if (Input.text().contains(Sign))
      Rules.passOverSettings();
  return readAssembly(Input, Asked, sinkInto(Rules), Rules.job().Assembler);
}

} // namespace amdgpulint
