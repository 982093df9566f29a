/// \file
/// Invariant: whatever reaches memory, an address or a branch comes from registers that the code,
/// the launch or the caller has written. Any other holds what an earlier wave left there.
#include "checkers/analysis/Arguments.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/StackAccess.h"
#include "checkers/analysis/UndefinedValues.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

using Use = UndefinedUse::Kind;

/// `scalar-clobber` follows the special registers.
CellSet undefinedAtEntry(const Function &F) {
  CellSet General =
              cellsBetween(cell::Sgpr, cell::Vcc) | cellsBetween(cell::Vgpr, cell::PhysicalEnd),
          Listed;
  if (F.LiveIns)
    for (Register R : *F.LiveIns)
      Listed |= cellsBetween(R.First, R.end());
  // The compiler's own list was judged before there was a descriptor. Now that list is.
  if (F.Descriptor && F.LiveIns)
    return General & Listed & ~F.Descriptor->filledAtLaunch();
  constexpr unsigned MostSystemSgprs = 5, MostIdVgprs = 3;
  // The live-ins of a preload prolog leave out the rest of what the launch writes. Inline assembly
  // may name that too, and the compiler then sees no use of it.
  if (F.hasPreloadProlog() ||
      (F.CalledAs == Convention::Entry &&
       llvm::any_of(F.Instructions, std::mem_fn(&Instruction::IsFromInlineAsm))))
    Listed |= cellsBetween(cell::Sgpr, LaunchFacts(F.Chip).MostUserSgprs + MostSystemSgprs) |
              cellsBetween(cell::Vgpr, cell::Vgpr + MostIdVgprs);
  if (F.CalledAs == Convention::Callable)
    Listed |= cellsBetween(cell::Sgpr, abi::BasePointer + 1) |
              cellsBetween(cell::Vgpr, cell::Vgpr + abi::ArgumentVgprs);
  else if (F.CalledAs == Convention::Entry && !LaunchFacts(F.Chip).SetsFlatScratch)
    General |= cellsBetween(cell::FlatScratch, cell::FlatScratch + 2);
  return General & ~(F.Descriptor ? F.Descriptor->filledAtLaunch() : Listed);
}

/// Whether a compiler leaves every part of such an operand to us to judge. Elsewhere it pads
/// tuples with registers that it never writes, and does not mark those.
bool partsCount(const Function &F) {
  return F.WrittenAs == Form::Encoded ? F.IsHandWritten : !!F.Descriptor;
}

bool isHarmless(Context &Ctx, const UndefinedUse &U) {
  const Function &F = Ctx.function();
  const Instruction &I = F[U.At];
  bool IsCompiled = F.WrittenAs == Form::Encoded && !F.IsHandWritten;
  // A spill or a save keeps whatever a register holds.
  if (U.As == Use::Data &&
      (I.is(Unit::Scratch) || I.accesses(AddressSpace::Private) ||
       ((IsCompiled || F.CalledAs == Convention::Callable) && stackAccessOf(Ctx, I))))
    return true;
  const Operand *Through = operandReading(I, U.Holder, F.Chip);
  // MIR may name any four SGPRs as the stack's buffer.
  if (F.CalledAs != Convention::Entry && I.accesses(AddressSpace::Private) && Through &&
      Through->Reg.Count == 4)
    return true;
  // LLVM tests whether a generic address is private even in a kernel that has no stack.
  if (F.Descriptor && !F.Descriptor->StackBytes && I.accesses(AddressSpace::Private))
    return true;
  if (!U.IsPartial)
    return false;
  if (I.is(Unit::Image) && Through && Through->Reg.isPerLane())
    return true;
  bool IsPointer = U.As == Use::Address && Through && Through->Reg.Count == 2;
  return !partsCount(F) && !(IsCompiled ? IsPointer : I.accesses(AddressSpace::Private));
}

/// The instructions that carry the value to \p U, last first, and the register that it began in.
std::pair<std::vector<InstrId>, Cell> trace(Context &Ctx, const UndefinedValues &Values,
                                            const UndefinedUse &U) {
  const Function &F = Ctx.function();
  std::vector<InstrId> Chain{U.At};
  llvm::DenseSet<InstrId> Seen{U.At};
  for (Cell Holder = U.Holder;; Holder = Values.Causes.lookup(Chain.back())) {
    Origins::Set Writes = Ctx.get<LastWrites>().before(F[Chain.back()], {Holder});
    const ValueOrigin *Next = llvm::find_if(Writes, [&](const ValueOrigin &From) {
      return From.isComputed() && Values.Causes.contains(From.By) && Seen.insert(From.By).second;
    });
    if (Next == Writes.end() || llvm::any_of(Writes, std::mem_fn(&ValueOrigin::isHeld)))
      return {std::move(Chain), Holder};
    Chain.push_back(Next->By);
  }
}

/// Whether the value may have been shifted or masked out of the bytes that a narrow store takes.
bool mayMissNarrowStore(const Function &F, const UndefinedUse &U, llvm::ArrayRef<InstrId> Chain) {
  return U.As == Use::Data && dataHalfOf(*F[U.At].Op) != Half::Both &&
         llvm::any_of(Chain, [&](InstrId I) { return F[I].Op->matches("*_LSH* *_AND_*"); });
}

/// For data that the source leaves undefined, the allocator may hang an `implicit-def` on an
/// instruction that has nothing else to do with the register.
bool isMarkedUndefined(const Function &F, const UndefinedUse &U, Cell Root) {
  return U.As == Use::Data && llvm::any_of(F.Instructions, [&](const Instruction &I) {
           return !I.isCall() && llvm::any_of(I.writes(), [&](const Operand &O) {
             return O.IsImplicit && O.Reg.contains(Root) &&
                    llvm::none_of(I.results(), [&](auto &Own) { return Own.Reg.overlaps(O.Reg); });
           });
         });
}

constexpr FindingKind InAddress{"address", "the value is part of an address"},
    InData{"store", "the value is stored"},
    InControl{"branch", "the value decides a branch, or which lanes run"},
    InArgument{"argument", "a call does not pass a register that its callee reads"};

std::pair<FindingKind, const char *> harmOf(Use As) {
  switch (As) {
  case Use::Address:
    return {InAddress, "is part of an address"};
  case Use::Data:
    return {InData, "is stored"};
  case Use::Branch:
    return {InControl, "decides a branch"};
  case Use::Mask:
    return {InControl, "decides which lanes run"};
  case Use::StackPointer:
    return {InAddress, "is the callee's stack pointer"};
  }
  llvm_unreachable("every use is handled");
}

void report(const Function &F, const UndefinedUse &U, llvm::ArrayRef<InstrId> Chain, Cell Root,
            Reporter &R) {
  InstrId First = Chain.back();
  auto [Kind, Harm] = harmOf(U.As);
  Finding &Found =
      R.report(placeOf(F, First, operandReading(F[First], Root, F.Chip)),
               "nothing has written {0}, and its value {1}", Register::physical(Root), Harm);
  Found.ofKind(Kind).Label = "holds what earlier code left there";
  bool MayMeanId =
      F.Descriptor && LaunchFacts(F.Chip).HasIdsInTtmps && Root - F.Descriptor->UserSgprs < 3;
  Found.Why = MayMeanId      ? "this chip has the ids of the work-group in ttmp9 and ttmp7"
              : F.Descriptor ? "the launch writes only the registers that the descriptor enables"
              : F.CalledAs == Convention::Callable
                  ? "a caller passes values only in s0 to s34 and v0 to v31"
                  : "it starts with values only in the registers that are live at entry";
  if (F[First].IsFromInlineAsm)
    Found.Why = "inline assembly gets values only in its inputs, and in outputs marked with `+`";
  if (First != U.At) {
    Found.note(placeOf(F, U.At, operandReading(F[U.At], U.Holder, F.Chip)),
               std::string("the value ") + Harm + " here");
    Found.step(First, "the register is read");
    for (InstrId Carrier : llvm::reverse(Chain.drop_front().drop_back().take_back(8)))
      Found.step(Carrier, "the value is passed on");
    Found.step(U.At, std::string("it ") + Harm);
  }
  bool IsOfFrame = Root - abi::StackPointer <= 2 || Root - cell::FlatScratch < 2;
  if (F.WrittenAs == Form::Mir && IsOfFrame)
    Found.LikelyPass = "prologepilog";
  auto HasStatusThere = [Root](const Instruction &I) { return statusOf(I).contains(Root); };
  if (llvm::any_of(F.Instructions, HasStatusThere)) {
    Found.Why = "a load writes its status there only if it fails, so it has to be cleared first";
    Found.LikelyPass = "amdgpu-isel";
  }
  if (F.WrittenAs == Form::Mir && U.As == Use::Data && !F.Descriptor && !IsOfFrame &&
      !F[First].IsFromInlineAsm) {
    Found.Severity = Level::Warning;
    Found.Why += "; but passes drop the mark of an `undef` in the source";
  }
  if (F.WrittenAs != Form::Encoded || U.As == Use::StackPointer)
    return;
  if (!F.IsHandWritten || (U.As == Use::Data && U.IsPartial && First == U.At)) {
    Found.Severity = Level::Warning;
    Found.Why += F.IsHandWritten ? "; but this part of the data may be padding"
                                 : "; but compiled code does not show an `undef` in its source";
  } else if (F.CalledAs == Convention::Callable && F.IsLocal) {
    Found.Severity = Level::Warning;
    Found.Why += "; but a local function may have a convention of its own";
  } else if (F.CalledAs == Convention::Callable && U.As == Use::Data && First == U.At &&
             llvm::any_of(F.Instructions, [Root](auto &I) { return I.writes(Root); })) {
    Found.Severity = Level::Warning;
    Found.Why += "; but the function changes that register, so this may save it for the caller";
  }
}

void report(const MissingArgument &Missing, Reporter &R) {
  Finding &Found = R.report(Missing.Call, "the call passes nothing in {0}, which {1} reads",
                            Register::physical(Missing.Expected), Missing.Callee);
  Found.ofKind(InArgument).Label = "leaves that register as it is";
  Found.Why = "the call and its callee disagree on where an argument goes, or on their type";
  Found.LikelyPass = "amdgpu-isel";
}

struct UndefinedRead final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }
  bool readsDescriptor() const override { return true; }
  std::vector<FindingKind> kinds() const override {
    return {InAddress, InData, InControl, InArgument};
  }

  /// Until the frame is made, setting up the stack is a later pass's job.
  bool appliesTo(const Function &F) const override {
    if (F.WrittenAs == Form::Encoded)
      return F.Descriptor || F.CalledAs == Convention::Callable;
    return F.LiveIns && F.Done.Frame && !F.VirtualRegisterCount &&
           F.CalledAs != Convention::Unknown;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (F.Descriptor && !F.Descriptor->Unresolved.empty())
      return R.giveUp("its " + F.Descriptor->Unresolved + " has no value");
    if (F.WrittenAs == Form::Mir && !F.Descriptor)
      for (const MissingArgument &Missing : findMissingArguments(Now))
        report(Missing, R);
    CellSet AtEntry = undefinedAtEntry(F);
    if (AtEntry.none())
      return;
    UndefinedValues Values(F, AtEntry, partsCount(F));
    // One missing write tends to leave several registers undefined, and to harm many uses.
    llvm::DenseSet<Cell> Roots;
    llvm::DenseSet<InstrId> Readers;
    for (const UndefinedUse &U : Values.Uses) {
      if (isHarmless(Now, U))
        continue;
      auto [Chain, Root] = trace(Now, Values, U);
      if (!mayMissNarrowStore(F, U, Chain) && !isMarkedUndefined(F, U, Root) &&
          Roots.insert(Root).second && Readers.insert(Chain.back()).second)
        report(F, U, Chain, Root, R);
    }
    if (!Values.IsComplete)
      R.giveUp("too many of its loops read a register ahead of its first write");
  }
};

RegisterChecker<UndefinedRead> Registration("undefined-read");

} // namespace
} // namespace amdgpulint
