/// \file
/// Invariant: a kernel's descriptor and metadata ask for all the registers, stack and arguments
/// that the kernel and its callees use. The launch provides what they ask for and checks nothing.
#include "checkers/analysis/Footprint.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/model/KernelDescriptor.h"

#include "llvm/Support/MathExtras.h"

namespace amdgpulint {
namespace {

constexpr FindingKind Registers{"registers",
                                "more VGPRs, AGPRs or SGPRs in use than are allocated"},
    AgprOffset{"agpr-offset", "a VGPR at or past the start of the AGPRs"},
    Stack{"stack", "more stack in use than the launch provides"},
    UserSgprs{"user-sgprs",
              "user SGPRs that are miscounted, or hold no pointer where the code takes one"},
    Arguments{"arguments", "a load past the end of the kernel's arguments"},
    Metadata{"metadata", "metadata that says less than the code or the descriptor does"};

/// Without the mark of a dynamic stack, LLVM adds at least this much for what it cannot count.
constexpr uint64_t LeastAllowance = 1024;
constexpr uint64_t DwordBytes = 4;

/// The value at entry that the address of \p I is made from, if it is a scalar load at a constant
/// offset from that.
std::optional<ValueOrigin> launchValueOf(Context &Ctx, const Instruction &I) {
  static const OpcodeTable<bool> IsLoad([](const Opcode &Op) { return Op.matches("S_LOAD_*"); });
  if (!IsLoad[*I.Op] || I.results().empty() || I.sources().size() < 2 || !I.sources()[0].isRead() ||
      I.sources()[1].Reg.Count)
    return std::nullopt;
  Origins::Set Base = Ctx.get<AddressOrigins>().before(I, {I.sources()[0].Reg.First});
  return Base.size() == 1 && Base[0].isHeld() ? std::optional(Base[0]) : std::nullopt;
}

/// Where the last argument ends that \p I loads for use; 0 if it loads none past \p Size.
uint64_t argumentsEnd(const Function &F, const Instruction &I, int32_t Added, uint64_t Size) {
  // An offset of 0 may be spelt as the register `null`, and gfx6 and gfx7 count dwords.
  const Operand *Offset = I.Op->Stem.ends_with("_IMM") ? I.find(Operand::Kind::Immediate) : nullptr;
  int64_t Start =
      Added + (Offset ? Offset->Value : 0) * (F.Chip.has(feature::BufferPointers) ? 4 : 1);
  Register Loaded = I.results()[0].Reg;
  // Compilers round loads up, and may then copy what they never use.
  for (Cell C :
       llvm::reverse(llvm::seq(Loaded.First, F.IsHandWritten ? Loaded.end() : Loaded.First + 1))) {
    int64_t At = Start + static_cast<int64_t>(DwordBytes) * (C - Loaded.First);
    auto Guide = [&](const Instruction &Later) {
      return operandReading(Later, C, F.Chip) ? Search::Found
             : Later.writes(C)                ? Search::DeadEnd
                                              : Search::Continue;
    };
    if (At >= 0 && static_cast<uint64_t>(At) >= Size && leadsTo(F, F.idOf(I), Guide))
      return At + DwordBytes;
  }
  return 0;
}

class Audit {
public:
  Audit(Context &Ctx, Reporter &R)
      : Ctx(Ctx), F(Ctx.function()), R(R), Asked(*F.Descriptor),
        Listed(Asked.Metadata.value_or(KernelMetadata())), Launch(F.Chip),
        Used(wholeFootprint(Ctx)) {}

  void run() {
    for (const Instruction &I : F.Instructions)
      if (std::optional<ValueOrigin> From = I.is(Unit::Smem) ? launchValueOf(Ctx, I) : std::nullopt)
        Loads.emplace_back(F.idOf(I), *From);
    checkVgprs();
    checkUserSgprs();
    checkSgprs();
    checkStack();
    checkArguments();
    checkAgreement();
  }

private:
  template <typename... Args>
  void report(const FindingKind &Kind, Demand Need, const char *Why, const char *Format,
              Args &&...Values) {
    while (F[Need.At].is(Unit::Meta) && Need.At + 1 < F.Instructions.size())
      ++Need.At;
    Finding &Found = R.report(Need.At, Format, std::forward<Args>(Values)...).ofKind(Kind);
    Found.Label = !Need.Amount      ? "the kernel starts here"
                  : Need.IsOfCallee ? "needed by this call"
                                    : "needed here";
    Found.Why = Why;
    // People leave stale numbers there, in kernels that work.
    if (Kind.Name == Metadata.Name && F.IsHandWritten)
      Found.Severity = Level::Warning;
  }

  uint64_t allocated(uint64_t Count, unsigned Granule) const {
    return R.strict() ? Count : llvm::alignTo(std::max<uint64_t>(Count, 1), Granule);
  }

  void checkCount(llvm::StringRef What, Demand Need, uint64_t Count,
                  std::optional<uint64_t> ListedCount, unsigned Granule) {
    if (Need.Amount > allocated(Count, Granule))
      report(Registers, Need,
             "a write past the allocation is lost, and a read there gives another register",
             "the kernel needs {0} {1}, but its descriptor asks for {2}", Need.Amount, What, Count);
    else if (ListedCount.value_or(0) && Need.Amount > allocated(*ListedCount, Granule))
      report(Metadata, Need, "runtimes work out from this count how large a work-group may be",
             "the kernel needs {0} {1}, but its metadata lists {2}", Need.Amount, What,
             *ListedCount);
  }

  void checkVgprs() {
    Demand Need = Used.Vgprs, Agprs = Launch.HasAgprs ? Used.Agprs : Demand();
    if (Asked.AgprOffset && Agprs.Amount)
      Agprs.Amount += *Asked.AgprOffset;
    Need.raise(Agprs);
    size_t Before = R.Findings.size();
    checkCount(Agprs.Amount ? "VGPRs and AGPRs" : "VGPRs", Need, Asked.Vgprs, Listed.Vgprs,
               Launch.VgprGranule);
    // Shipped kernels that have no AGPRs use their place for VGPRs.
    if (Asked.AgprOffset && Used.Vgprs.Amount > *Asked.AgprOffset && R.Findings.size() == Before &&
        (Agprs.Amount || R.strict()))
      report(AgprOffset, Used.Vgprs, "the registers from that offset on are the AGPRs",
             "the kernel needs {0} VGPRs, but its descriptor starts the AGPRs at {1}",
             Used.Vgprs.Amount, *Asked.AgprOffset);
  }

  void checkUserSgprs() {
    if (Asked.UserSgprs < Asked.FilledUserSgprs || Asked.UserSgprs > Launch.MostUserSgprs)
      report(UserSgprs, {}, "the launch fills only the user SGPRs that are counted and exist",
             "the descriptor counts {0} user SGPRs, where its values take {1} and the chip has {2}",
             Asked.UserSgprs, Asked.FilledUserSgprs, Launch.MostUserSgprs);
    // Where the pair is not filled at all, `undefined-read` says so.
    CellSet Filled = Asked.filledAtLaunch();
    for (auto [I, From] : Loads) {
      Cell C = From.At.Where;
      if (C >= cell::Vcc || !Filled[C] || !Filled[C + 1] || Asked.Pointers[C])
        continue;
      // A compiler makes the upper half of a 32-bit pointer, even if the lower one is undefined.
      Origins::Set Upper = Ctx.get<Origins>().before(F[I], {F[I].sources()[0].Reg.First + 1});
      if (!F.IsHandWritten && Upper.size() == 1 && Upper[0].Is == ValueOrigin::Kind::Constant)
        continue;
      report(UserSgprs, {1, I}, "each value that is enabled moves those that follow it",
             "the kernel loads through {0}, where its descriptor puts no pointer",
             Register::physical(C, 2));
      // Any registers may stand for a pointer that the source left undefined.
      if (F.WrittenAs == Form::Encoded && !F.IsHandWritten)
        R.Findings.back().Severity = Level::Warning;
      return;
    }
  }

  void checkSgprs() {
    if (!Launch.SgprGranule)
      return;
    Demand Need = Used.Sgprs;
    // LLVM has long left out the other SGPRs that the launch writes and the code does not read.
    if (Asked.PreloadEnd || R.strict())
      Need.raise({Asked.UserSgprs + (R.strict() ? Asked.SystemSgprs : 0)});
    Need.Amount += Launch.specialSgprs(Used.Vcc.Amount, F.Chip.Xnack == Target::Replay::On,
                                       Used.FlatScratch.Amount);
    // SGPRs never limit a work-group, and many shipped kernels list too few.
    bool IsListed = !F.IsHandWritten || R.strict();
    checkCount("SGPRs", Need, Asked.Sgprs, IsListed ? Listed.Sgprs : std::nullopt,
               Launch.SgprGranule);
  }

  void checkStack() {
    constexpr const char *Why =
        "an access past its own stack is lost, or hits that of another wave";
    uint64_t Need = Used.Stack.Amount;
    bool IsDynamic = Asked.HasDynamicStack || Listed.HasDynamicStack;
    std::string Amount = Need > 1 ? llvm::formatv("{0} bytes of", Need).str() : "a";
    if (!IsDynamic && Need > Asked.StackBytes)
      report(Stack, Used.Stack, Why,
             "the kernel needs {0} stack, but its descriptor asks for {1} bytes", Amount,
             Asked.StackBytes);
    else if (!IsDynamic && Need > Listed.StackBytes.value_or(Need))
      report(Stack, Used.Stack, Why,
             "the kernel needs {0} stack, but its metadata asks for {1} bytes", Amount,
             *Listed.StackBytes);
    else if (Need && !Asked.EnablesScratch)
      report(Stack, Used.Stack, "without that bit, the wave is given no scratch of its own",
             "the kernel needs {0} stack, but its descriptor does not enable the private segment",
             Amount);
    else if (!IsDynamic && Used.DynamicStack.Amount && Asked.StackBytes < Need + LeastAllowance)
      report(Stack, Used.DynamicStack, Why,
             "the stack grows as the kernel runs, but its descriptor asks for a fixed {0} bytes",
             Asked.StackBytes);
  }

  void checkArguments() {
    constexpr const char *Why = "the launch copies only that many bytes of arguments";
    bool IsListed = Listed.ArgumentBytes &&
                    (!Asked.ArgumentBytes || Listed.ArgumentBytes < Asked.ArgumentBytes);
    if (!IsListed && !Asked.ArgumentBytes)
      return;
    uint64_t Size = IsListed ? *Listed.ArgumentBytes : Asked.ArgumentBytes;
    Demand Need{Asked.PreloadEnd > llvm::alignTo(Size, DwordBytes) ? Asked.PreloadEnd : 0};
    for (auto [I, From] : Loads)
      if (From.At.Where == Asked.ArgumentPointer)
        Need.raise({argumentsEnd(F, F[I], From.Offset, Size), I});
    if (Need.Amount)
      report(Arguments, Need, Why, "the kernel reads {0} bytes of arguments, but its {1} has {2}",
             Need.Amount, IsListed ? "metadata" : "descriptor", Size);
    else if (Listed.ArgumentsEnd > Size)
      report(Metadata, {}, Why, "the metadata lists {0} bytes of arguments, but the {1} has {2}",
             Listed.ArgumentsEnd, IsListed ? "segment" : "descriptor", Size);
  }

  void checkAgreement() {
    if (Listed.WaveSize && Listed.WaveSize != F.Chip.WaveSize)
      report(Metadata, {}, "the host goes by the metadata, and the hardware by the descriptor",
             "the kernel runs in waves of {0} lanes, but its metadata says {1}", F.Chip.WaveSize,
             *Listed.WaveSize);
    if (Listed.LdsBytes && Listed.LdsBytes < Asked.LdsBytes)
      report(Metadata, {}, "some runtimes allocate what the metadata lists",
             "the descriptor asks for {0} bytes of LDS, but the metadata lists {1}", Asked.LdsBytes,
             *Listed.LdsBytes);
  }

  Context &Ctx;
  const Function &F;
  Reporter &R;
  const KernelDescriptor &Asked;
  const KernelMetadata Listed;
  const LaunchFacts Launch;
  const Footprint Used;
  std::vector<std::pair<InstrId, ValueOrigin>> Loads;
};

struct DescriptorResources final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }
  bool readsDescriptor() const override { return true; }
  bool isAboutValues() const override { return false; }

  std::vector<FindingKind> kinds() const override {
    return {Registers, AgprOffset, Stack, UserSgprs, Arguments, Metadata};
  }

  /// A compile shows the callees first, and the kernels once they have their descriptors.
  bool appliesTo(const Function &F) const override {
    return F.Descriptor || (F.WrittenAs == Form::Mir && F.CalledAs == Convention::Callable &&
                            F.Done.Frame && !F.StandsAlone);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (!F.Descriptor)
      noteFootprint(Now);
    else if (!F.Descriptor->Unresolved.empty())
      R.giveUp("its " + F.Descriptor->Unresolved + " has no value");
    else if (!F.Instructions.empty())
      Audit(Now, R).run();
  }
};

RegisterChecker<DescriptorResources> Registration("descriptor-resources");

} // namespace
} // namespace amdgpulint
