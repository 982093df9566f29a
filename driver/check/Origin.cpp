#include "driver/check/Origin.h"

#include "driver/input/mc/InlineAssembly.h"

namespace amdgpulint {
namespace {

/// Their faults come from what the instructions are, and not just from the registers that they use.
constexpr llvm::StringRef RulesOnInstructions[] = {"barrier-race", "early-vgpr-dealloc",
                                                   "hazard-wait-states", "missing-wait",
                                                   "operand-constraint"};

/// Whether the statement's constraints name the register at \p At, or else all that it writes.
bool isDeclared(const Function &F, Place At) {
  auto Declares = [&](unsigned Index) {
    return placeInStatement(F, {At.Instr, Index}).OperandIndex.has_value();
  };
  if (At.OperandIndex)
    return Declares(*At.OperandIndex);
  return llvm::all_of(llvm::enumerate(F[At.Instr].Operands),
                      [&](auto Each) { return !Each.value().IsDef || Declares(Each.index()); });
}

} // namespace

FaultOrigin originOf(const Finding &Found, const Checker &Rule, const Snapshot &Now) {
  const Function &F = Now.function();
  auto WriterOf = [&](Place At) {
    if (At.InEarlier)
      return FaultOrigin::Compiler;
    return F[At.Instr].IsFromInlineAsm ? FaultOrigin::InlineAssembly
                                       : Now.Text->writerOf(F, At.Instr);
  };
  // The compiler looks after the registers that a statement declares, and waits for its own loads
  // of them. It does not know which instructions are inside.
  bool IsOnInstructions = llvm::is_contained(RulesOnInstructions, Rule.name());
  std::vector<std::pair<Place, bool>> Involved{
      {Found.At, Found.At.OperandIndex && (!IsOnInstructions || Rule.name() == "missing-wait")}};
  if (!Found.Notes.empty())
    Involved.emplace_back(Found.Notes.front().At, !IsOnInstructions);
  bool MayBeUndeclared = false;
  for (auto [At, IsCoveredByConstraints] : Involved) {
    if (WriterOf(At) != FaultOrigin::InlineAssembly)
      continue;
    // Assembly has lost the constraints.
    bool HasConstraints = F[At.Instr].IsFromInlineAsm;
    if (!IsCoveredByConstraints || (HasConstraints && !isDeclared(F, At)))
      return FaultOrigin::InlineAssembly;
    MayBeUndeclared |= !HasConstraints;
  }
  if (MayBeUndeclared)
    return FaultOrigin::Unknown;
  FaultOrigin Writer = WriterOf(Found.At);
  // Assembly has also lost the source's fences, and its marks of undefined values.
  bool MayBeInSource = Rule.name() == "barrier-race" ||
                       (Rule.name() == "undefined-read" && Found.Severity == Level::Warning);
  if (Writer == FaultOrigin::Compiler && F.WrittenAs == Form::Encoded && MayBeInSource)
    return FaultOrigin::Unknown;
  return Writer == FaultOrigin::InlineAssembly ? FaultOrigin::Compiler : Writer;
}

bool isPrintedByLlc(llvm::StringRef Mir) {
  return Mir.contains("\nexposesReturnsTwice:") || Mir.contains("  maxKernArgAlign:");
}

} // namespace amdgpulint
