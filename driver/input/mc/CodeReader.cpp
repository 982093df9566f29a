#include "driver/input/mc/CodeReader.h"

#include "checkers/analysis/Calls.h"
#include "driver/input/Clues.h"
#include "driver/input/mc/FlowGraph.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {
namespace {

/// A relocation lies in the move itself, or in an addition this soon after the `s_getpc`.
constexpr uint32_t RelocationReach = 24;
/// Keeps the recursion within the stack.
constexpr unsigned MostDepth = 256;

uint32_t entryOf(const Function &F) {
  for (BlockId B : F.Order)
    for (const Instruction &I : F.body(B))
      if (!I.is(Unit::Meta))
        return I.Origin;
  return 0;
}

/// Finds the function of a code object that a call goes to, and what it does to the registers. Few
/// calls are ever asked about, so a callee is read again when one is.
class Callees {
public:
  using Functions = std::vector<std::shared_ptr<Context>>;
  using SpanReader = std::function<Functions(const CodeSection &, const Span &)>;

  Callees(const CodeObject &Object, SpanReader Read) : Object(Object), Read(std::move(Read)) {}

  /// See `Function::FindCallee`.
  const CallEffect &find(const CodeSection &From, uint32_t Origin, int32_t Added) {
    uint32_t Pc = Origin + 4;
    auto Patch = From.Referents.lower_bound(Pc);
    if (Patch != From.Referents.end() && Patch->first < Pc + RelocationReach) {
      auto [Index, Offset] = Patch->second;
      for (const CodeSection &Section : Object.Sections)
        if (Section.Index == Index)
          return at(Section, Offset + Added + Pc - Patch->first);
      return Index ? CallEffect::ofUntracedCallee() : CallEffect::ofForeignCallee();
    }
    return at(From, Pc + Added);
  }

private:
  struct Callee {
    std::shared_ptr<Context> Code;
    std::optional<CallEffect> Effect;
  };

  const CallEffect &at(const CodeSection &Section, uint32_t Offset) {
    auto Where =
        llvm::partition_point(Section.Spans, [&](const Span &S) { return S.End <= Offset; });
    if (Where == Section.Spans.end() || Depth == MostDepth)
      return CallEffect::ofUntracedCallee();
    auto [InSpan, IsNew] = Known.try_emplace(&*Where);
    if (IsNew)
      for (const std::shared_ptr<Context> &Code : Read(Section, *Where))
        InSpan->second[entryOf(Code->function())] = {Code};
    auto Found = InSpan->second.find(Offset);
    if (Found == InSpan->second.end())
      return CallEffect::ofUntracedCallee();
    auto &[Code, Effect] = Found->second;
    if (!Effect) {
      // This is what a recursive call finds.
      Effect = CallEffect::ofUntracedCallee();
      ++Depth;
      Effect = Code->get<Calls>().ofFunction();
      --Depth;
      Code.reset();
    }
    return *Effect;
  }

  const CodeObject &Object;
  SpanReader Read;
  /// By the offset of their first instruction.
  std::map<const Span *, std::map<uint32_t, Callee>> Known;
  unsigned Depth = 0;
};

Target withModes(Target Chip, const std::optional<Kernel> &Descriptor) {
  if (Descriptor) {
    if (Descriptor->WaveSize && Chip.has(feature::Wave32))
      Chip.WaveSize = Descriptor->WaveSize;
    Chip.CuMode = Descriptor->CuMode;
    Chip.TgSplit = Descriptor->TgSplit;
  }
  return Chip;
}

/// A function has no descriptor, but runs in the modes of the kernels that call it.
std::optional<Kernel> firstKernelOf(const CodeObject &Object) {
  for (const CodeSection &Section : Object.Sections)
    for (const Span &Where : Section.Spans)
      if (Where.Descriptor)
        return Where.Descriptor;
  return std::nullopt;
}

/// Counts the signs of each wave size.
struct WaveSizeVotes {
  size_t Narrow = 0, Wide = 0;

  void add(unsigned Width) {
    Narrow += Width == 32;
    Wide += Width == 64;
  }
  /// 0 if there is none. Wave64 code may write a mask half at a time, so it wins a tie.
  unsigned winner() const { return Narrow > Wide ? 32 : Wide ? 64 : 0; }
};

unsigned waveSizeByExec(llvm::ArrayRef<Slot> Code) {
  WaveSizeVotes Votes;
  for (const Slot &S : Code)
    Votes.add(S.What->MaskWidth);
  return Votes.winner();
}

/// A vector instruction encodes only where its lane mask starts. Scalar logic on it shows its
/// width.
unsigned waveSizeByMaskLogic(llvm::ArrayRef<Slot> Code) {
  auto Decoded = llvm::make_filter_range(Code, [](const Slot &S) { return S.model().Op; });
  llvm::SmallDenseSet<Cell> Masks = {cell::Vcc};
  for (const Slot &S : Decoded)
    if (Register Mask = laneMaskOf(S.model()); Mask.Count)
      Masks.insert(Mask.First);
  if (llvm::any_of(Masks, [](Cell First) { return First % 2; }))
    return 32;
  WaveSizeVotes Votes;
  for (const Slot &S : Decoded)
    if (S.model().is(Role::Bitwise) || S.model().is(Role::Select))
      for (const Operand &O : S.model().Operands)
        if (O.Reg.Count && Masks.contains(O.Reg.First))
          Votes.add(32 * O.Reg.Count);
  return Votes.winner();
}

std::string nameOf(const Routine &Which, const FlowGraph &Graph, const CodeSection &Section) {
  if (Which.Entry == 0 && !Graph.Where.Name.empty())
    return Graph.Where.Name.str();
  // Its leading `s_nop`s cannot be told from padding, so the label may lie ahead of them.
  uint32_t Offset = Graph.Runs[Which.Entry].Code.front().Offset;
  uint32_t Earliest = Offset;
  if (Which.Entry && Graph.Runs[Which.Entry - 1].FallsThrough)
    Earliest = Graph.Runs[Which.Entry - 1].Code.front().Offset;
  auto Label = Section.Labels.upper_bound(Offset);
  if (Label != Section.Labels.begin() && std::prev(Label)->first >= Earliest)
    return std::prev(Label)->second.str();
  return Section.Name.str() + (Offset ? "+0x" + llvm::utohexstr(Offset, /*LowerCase=*/true) : "");
}

/// The runs that the code before them leads to, or may do if it could be decoded.
llvm::BitVector continuationsOf(const FlowGraph &Graph, const CodeSection &Section) {
  llvm::BitVector Continues(Graph.Runs.size());
  for (auto [Index, R] : llvm::enumerate(llvm::drop_end(Graph.Runs))) {
    for (unsigned Target : R.Targets)
      if (Target > Index)
        Continues.set(Target);
    const Slot &Last = R.Code.back();
    bool MayGoOn = Last.What->Goes == Flow::Undecodable || Last.What->Goes == Flow::Branch ||
                   (R.FallsThrough && Continues[Index]);
    if (MayGoOn && !Section.Labels.contains(Last.end()))
      Continues.set(Index + 1);
  }
  return Continues;
}

void readRoutines(const FlowGraph &Graph, const CodeSection &Section, const Function &Blank,
                  const std::shared_ptr<SectionListing> &Text, const CodeSink &Sink) {
  llvm::Expected<std::vector<Routine>> Routines = Graph.routines();
  if (!Routines)
    return Sink.Refuse({llvm::toString(Routines.takeError()), Graph.Where.Name.str()});
  // Empty until a function is refused.
  llvm::BitVector Continues;
  for (const Routine &Which : *Routines) {
    Function F = Blank;
    F.Name = nameOf(Which, Graph, Section);
    F.IsLocal = Which.Entry || !Graph.Where.IsExported;
    if (!Which.Entry && Graph.Where.Descriptor)
      F.Descriptor = Graph.Where.Descriptor->Resources;
    // Nothing is known to reach the rest of a refused function, so it looks like another one.
    const Run &Entry = Graph.Runs[Which.Entry];
    bool MayBeItsRest = !Continues.empty() && !startsWithEntryWait(Entry.Code);
    if (!Sink.Wants(F.Name) || (MayBeItsRest && Continues[Which.Entry]))
      continue;
    std::optional<Obstacle> InTheWay = buildFunction(Graph, Which, Section.Remarks, F);
    if (InTheWay)
      Sink.Refuse({"the instruction at " + Text->describe(InTheWay->Offset) + " " +
                       InTheWay->Predicate.str(),
                   F.Name});
    if (F.Blocks.empty() && Continues.empty())
      Continues = continuationsOf(Graph, Section);
    if (MayBeItsRest)
      F.CalledAs = Convention::Unknown;
    if (!F.Blocks.empty())
      Sink.Take(Snapshot(std::move(F), Text));
  }
}

} // namespace

Decoder &CodeReader::decoderFor(const Target &Chip) {
  return Decoders.try_emplace({Chip.Cpu, Chip.WaveSize}, Chip).first->second;
}

std::vector<Slot> CodeReader::decode(const Span &Where, const CodeSection &Section, Target &Chip,
                                     bool IsDefault) {
  uint32_t Begin = std::min(Where.Begin + Where.HeaderBytes, Where.End);
  llvm::ArrayRef<uint8_t> Bytes = Section.Bytes.slice(Begin, Where.End - Begin);
  std::vector<Slot> Code = decoderFor(Chip).decode(Bytes, Begin);
  if (!Chip.has(feature::Wave32) || (Where.Descriptor && Where.Descriptor->WaveSize))
    return Code;
  unsigned Width = waveSizeByExec(Code);
  if (!Width)
    Width = Where.WaveSize || !IsDefault ? Where.WaveSize : waveSizeByMaskLogic(Code);
  if (!Width || Width == Chip.WaveSize)
    return Code;
  Chip.WaveSize = Width;
  return decoderFor(Chip).decode(Bytes, Begin);
}

bool CodeReader::read(const CodeObject &Object, ListingFor Lister, const CodeSink &Sink) {
  std::optional<Kernel> FirstKernel = firstKernelOf(Object);
  Target ForCallees = withModes(Object.Chip, FirstKernel);
  bool IsDefault = !Object.ShowsWaveSize && !(FirstKernel && FirstKernel->WaveSize);
  std::shared_ptr<Callees> Called;
  auto ReadSpan = [&](CodeReader &With, const CodeSection &Section, const Span &Where,
                      const std::shared_ptr<SectionListing> &Text, const CodeSink &Into) {
    Target Chip = withModes(ForCallees, Where.Descriptor);
    std::vector<Slot> Code = With.decode(Where, Section, Chip, IsDefault);
    if (llvm::all_of(Code, [](const Slot &S) { return S.What->IsPadding; }))
      return false;
    Function Blank{.Chip = Chip,
                   .WrittenAs = Form::Encoded,
                   .Saves = Object.IsForHsa ? SavedSet::Usual : SavedSet::Unknown,
                   .IsHandWritten = Where.IsHandWritten || Object.IsHandWritten,
                   .Done = Progress::complete(),
                   .FlatAvoidsScratch = Where.Descriptor && Where.Descriptor->LacksScratch,
                   .Arena = With.decoderFor(Chip).arena()};
    // A snapshot may be kept for longer than the object.
    Blank.FindCallee = [Weak = std::weak_ptr(Called),
                        From = &Section](uint32_t Origin, int32_t Added) -> const CallEffect & {
      return Weak.expired() ? CallEffect::ofUntracedCallee()
                            : Weak.lock()->find(*From, Origin, Added);
    };
    readRoutines(FlowGraph(Code, Where, Section), Section, Blank, Text, Into);
    return true;
  };
  // Decoding may drop what was decoded before, so callees have decoders of their own.
  CodeReader Aside;
  Called = std::make_shared<Callees>(Object, [&](const CodeSection &Section, const Span &Where) {
    Callees::Functions Found;
    ReadSpan(Aside, Section, Where, Lister(Section),
             {[](llvm::StringRef) { return true; },
              [&](const Snapshot &Code) { Found.push_back(Code.Analyses); },
              [](const Unchecked &) {}});
    return Found;
  });

  bool HasCode = false;
  for (const CodeSection &Section : Object.Sections) {
    std::shared_ptr<SectionListing> Text = Lister(Section);
    for (const Span &Where : Section.Spans) {
      HasCode |= !Where.Name.empty();
      if (!Where.IsSized || Sink.Wants(Where.Name))
        HasCode |= ReadSpan(*this, Section, Where, Text, Sink);
    }
  }
  return HasCode;
}

} // namespace amdgpulint
