#include "driver/check/AskedFor.h"

#include "checkers/analysis/Witness.h"
#include "driver/compile/LlcArguments.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr StringRef RulesOnSaves[] = {"callee-saved", "return-address", "wwm-clobber"};

struct Request {
  enum class By : uint8_t { Call, Attribute, Option, Feature };
  /// The start of `RULE/KIND`.
  StringRef Fault;
  By Means;
  StringRef Name;
  /// Of an option or an attribute; empty for any.
  StringRef Value;
  /// With this in the function too, it may be the compiler that lost it.
  StringRef Unless;
};

using enum Request::By;
constexpr Request Requests[] = {
    {"barrier-race/unanswered-signal", Call, "llvm.amdgcn.s.barrier.signal", "", "barrier.wait"},
    {"barrier-race/unjoined", Call, "llvm.amdgcn.s.barrier", "", "barrier.join"},
    {"barrier-race/lds-write", Call, "llvm.amdgcn.s.barrier", "", " fence "},
    {"barrier-race/load-into-lds", Call, "llvm.amdgcn.s.barrier", "", " fence "},
    {"barrier-race/overwritten-read", Call, "llvm.amdgcn.s.barrier", "", " fence "},
    {"barrier-race/prefetch", Call, "llvm.amdgcn.s.barrier", "", " fence "},
    {"callee-saved/exec", Call, "llvm.write_register"},
    {"descriptor-resources/arguments", Call, "llvm.amdgcn.kernarg.segment.ptr"},
    {"descriptor-resources/arguments", Attribute, "amdgpu-implicitarg-num-bytes"},
    {"descriptor-resources/metadata", Attribute, "amdgpu-implicitarg-num-bytes"},
    {"hazard-wait-states/sgpr-rewritten", Attribute, "amdgpu-sgpr-hazard-wait", "0"},
    {"hazard-wait-states/sgpr-rewritten", Option, "amdgpu-sgpr-hazard-wait", "0"},
    {"cache-control/invalidate", Option, "amdgcn-skip-cache-invalidations"},
    {"operand-constraint/constant-addend", Feature, "-mfma-inline-literal-bug"},
    {"undefined-read/address", Feature, "+architected-flat-scratch"},
};

bool isInIr(const Request &Asked, const IrText &Ir, StringRef Function) {
  if (StringRef Body = Ir.textOf(Function); Asked.Means == Call)
    return Body.contains(("@" + Asked.Name).str()) &&
           (Asked.Unless.empty() || !Body.contains(Asked.Unless));
  std::optional<StringRef> Value = Ir.attributeOf(Function, Asked.Name);
  return Asked.Means == Attribute && Value && (Asked.Value.empty() || Value == Asked.Value);
}

bool isInArguments(const Request &Asked, const LlcArguments &Arguments) {
  if (Asked.Means == Feature)
    return llvm::is_contained(Arguments.list("mattr"), Asked.Name);
  return Asked.Means == Option &&
         (Asked.Value.empty() ? Arguments.isOn(Asked.Name)
                              : Arguments.value(Asked.Name) == Asked.Value);
}

bool isInline(const Snapshot &Now, const Instruction &I) {
  const Function &F = Now.function();
  return I.is(Unit::InlineAsm) || I.IsFromInlineAsm ||
         Now.Text->writerOf(F, F.idOf(I)) == FaultOrigin::InlineAssembly;
}

/// Whether \p Function has a call whose arguments or convention are not those of its callee.
bool hasMismatchedCall(const IrText &Ir, StringRef Function) {
  auto Fits = [](const IrOperand &Given, const IrOperand &Taken) {
    return Given.Type == Taken.Type && Given.IsInreg == Taken.IsInreg;
  };
  auto IsGfx = [](StringRef Text) { return Text.split('@').first.contains(" amdgpu_gfx "); };
  for (const IrBlock &Block : splitDefinition(Ir.textOf(Function)).Blocks)
    for (const IrStatement &Statement : Block.Statements) {
      std::optional<IrCall> Made = splitCall(Statement);
      StringRef Callee = Made ? headerOf(Ir.textOf(Made->Callee)) : "";
      if (!Callee.empty() && !Callee.contains("...") &&
          (IsGfx(Callee) != IsGfx(Statement.Whole) ||
           !llvm::equal(Made->Arguments, parametersOf(Callee), Fits)))
        return true;
    }
  return false;
}

/// At a constant offset from the stack object that it names.
bool storesOutsideObject(const Function &F) {
  return llvm::any_of(F.Instructions, [&](const Instruction &I) {
    const Operand *Slot = I.find(Operand::Kind::StackSlot);
    if (!Slot || !I.has(Trait::Store) || !I.Op->isVmem())
      return false;
    // In a buffer access, the resource and the scalar offset come between the two.
    size_t Index = Slot - I.Operands.data() + (I.is(Unit::Buffer) ? 3 : 1);
    return Index < I.Operands.size() && I.Operands[Index].isImmediate() &&
           llvm::any_of(
               F.Frame,
               [&](const FrameObject &Object) {
                 return Object.Number == Slot->Value && Object.Size &&
                        static_cast<uint64_t>(I.Operands[Index].Value) >= Object.Size;
               });
  });
}

} // namespace

std::optional<InstrId> findFrameClobber(const Finding &Found, const Checker &Rule,
                                        const Snapshot &Now) {
  const Function &F = Now.function();
  auto Clobbers = [&](const Instruction &I) {
    return (I.writes(abi::StackPointer) || I.writes(abi::FramePointer)) && isInline(Now, I);
  };
  if (!llvm::is_contained(RulesOnSaves, Rule.name()) || F.CalledAs != Convention::Callable)
    return std::nullopt;
  const Instruction &At = F[Found.At.Instr];
  if (Clobbers(At))
    return Found.At.Instr;
  if (!At.has(Trait::Load) && !At.has(Trait::Store) && !F.leaves(At) &&
      !At.writes(abi::StackPointer))
    return std::nullopt;
  CodePath Path = shortestPathTo(F, Found.At.Instr, [&](const Instruction &I) {
    return Clobbers(I) ? Search::Found : Search::Continue;
  });
  return Path.empty() ? std::nullopt : std::optional(Path.front());
}

std::optional<InstrId> findWaker(const Finding &Found, const Checker &Rule, const Snapshot &Now) {
  const Function &F = Now.function();
  if (Rule.name() != "wwm-clobber" || F[Found.At.Instr].is(Role::WriteLane))
    return std::nullopt;
  CodePath Path = shortestPathTo(F, Found.At.Instr, [&](const Instruction &I) {
    return !I.writes(cell::Exec) ? Search::Continue
           : isInline(Now, I)    ? Search::Found
                                 : Search::DeadEnd;
  });
  return Path.empty() ? std::nullopt : std::optional(Path.front());
}

bool isInvited(const Finding &Found, const Function &After, const Function &Before) {
  if (Found.Kind.Name == "save-slot")
    return After[Found.At.Instr].has(Trait::Store) && storesOutsideObject(Before);
  // All that the pass took away is the mark of a value that the source leaves undefined.
  if (Found.Kind.Name != "store" || Found.Severity != Level::Warning || !Found.At.OperandIndex)
    return false;
  Register Read = After[Found.At.Instr].Operands[*Found.At.OperandIndex].Reg;
  return llvm::any_of(Before.Instructions, [&](const Instruction &I) {
    return I.is(Role::Undef) &&
           llvm::any_of(I.writes(), [&](const Operand &O) { return O.Reg.overlaps(Read); });
  });
}

void noteRequest(LocatedFinding &Found, const Job &Task, const IrText *Ir) {
  std::string Fault = fullName(Found.Rule, Found.Kind);
  if (Ir && Fault == "undefined-read/argument" && hasMismatchedCall(*Ir, Found.Function)) {
    Found.Why =
        "the input calls a function with other arguments, or another convention, than it has";
    return Found.clearCompiler(FaultOrigin::Input);
  }
  for (const Request &Asked : Requests) {
    if (!StringRef(Fault).starts_with(Asked.Fault))
      continue;
    if (Ir && isInIr(Asked, *Ir, Found.Function)) {
      Found.Why += "; the function asks for this with `" + Asked.Name.str() + "`";
      if (!Asked.Unless.empty())
        Found.Why += " and no `" + Asked.Unless.trim().str() + "`";
      return Found.clearCompiler(FaultOrigin::Input);
    }
    auto Arguments = llvm::expectedToOptional(LlcArguments::parse(Task.LlcArguments));
    if (Arguments && isInArguments(Asked, *Arguments)) {
      Found.Why += "; llc is told to do so by `" + Asked.Name.str() + "`";
      return;
    }
  }
}

} // namespace amdgpulint
