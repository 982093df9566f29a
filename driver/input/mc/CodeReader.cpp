#include "driver/input/mc/CodeReader.h"

#include "driver/input/mc/FunctionBuilder.h"

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {
namespace {

Target withModes(Target Chip, const std::optional<Kernel> &Descriptor) {
  if (Descriptor) {
    if (Descriptor->WaveSize && Chip.Major >= 10)
      Chip.WaveSize = Descriptor->WaveSize;
    Chip.CuMode = Descriptor->CuMode;
    Chip.TgSplit = Descriptor->TgSplit;
  }
  return Chip;
}

/// A function has no descriptor, but runs in the modes of the kernels that call it.
Target targetOfCallees(const CodeObject &Object) {
  for (const CodeSection &Section : Object.Sections)
    for (const Span &Where : Section.Spans)
      if (Where.Descriptor)
        return withModes(Object.Chip, Where.Descriptor);
  return Object.Chip;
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

void readRoutines(const FlowGraph &Graph, const CodeSection &Section, const Function &Blank,
                  const std::shared_ptr<SectionListing> &Text, const CodeSink &Sink) {
  llvm::Expected<std::vector<Routine>> Routines = Graph.routines();
  if (!Routines)
    return Sink.Refuse({llvm::toString(Routines.takeError()), Graph.Where.Name.str()});
  for (const Routine &Which : *Routines) {
    Function F = Blank;
    F.Name = nameOf(Which, Graph, Section);
    if (!Sink.Wants(F.Name))
      continue;
    if (std::optional<Obstacle> InTheWay = buildFunction(Graph, Which, Section.Remarks, F))
      Sink.Refuse({"the instruction at " + Text->describe(InTheWay->Offset) + " " +
                       InTheWay->Predicate.str(),
                   F.Name});
    else
      Sink.Take(Snapshot(std::move(F), Text));
  }
}

} // namespace

Decoder &CodeReader::decoderFor(const Target &Chip) {
  return Decoders.try_emplace({Chip.Cpu, Chip.WaveSize}, Chip).first->second;
}

std::vector<Slot> CodeReader::decode(const Span &Where, const CodeSection &Section, Target &Chip) {
  uint32_t Begin = std::min(Where.Begin + Where.HeaderBytes, Where.End);
  llvm::ArrayRef<uint8_t> Bytes = Section.Bytes.slice(Begin, Where.End - Begin);
  std::vector<Slot> Code = decoderFor(Chip).decode(Bytes, Begin);
  if (Chip.Major < 10 || (Where.Descriptor && Where.Descriptor->WaveSize))
    return Code;
  auto Votes = [&](unsigned Width) {
    return llvm::count_if(Code, [&](const Slot &S) { return S.What->MaskWidth == Width; });
  };
  // Wave64 code may write `exec` a half at a time, so it wins a tie.
  auto Narrow = Votes(32), Wide = Votes(64);
  unsigned Width = Narrow > Wide ? 32 : 64;
  if (Narrow + Wide == 0 || Width == Chip.WaveSize)
    return Code;
  Chip.WaveSize = Width;
  return decoderFor(Chip).decode(Bytes, Begin);
}

bool CodeReader::read(const CodeObject &Object, ListingFor Lister, const CodeSink &Sink) {
  Target ForCallees = targetOfCallees(Object);
  bool HasCode = false;
  for (const CodeSection &Section : Object.Sections) {
    std::shared_ptr<SectionListing> Text = Lister(Section);
    for (const Span &Where : Section.Spans) {
      HasCode |= !Where.Name.empty();
      if (Where.IsSized && !Sink.Wants(Where.Name))
        continue;
      Target Chip = withModes(ForCallees, Where.Descriptor);
      std::vector<Slot> Code = decode(Where, Section, Chip);
      if (llvm::all_of(Code, [](const Slot &S) { return S.What->IsPadding; }))
        continue;
      HasCode = true;
      Function Blank{.Chip = Chip,
                     .WrittenAs = Form::Encoded,
                     .Done = Progress::complete(),
                     .FlatAvoidsScratch = Where.Descriptor && Where.Descriptor->LacksScratch,
                     .Arena = decoderFor(Chip).arena()};
      readRoutines(FlowGraph(Code, Where, Section), Section, Blank, Text, Sink);
    }
  }
  return HasCode;
}

} // namespace amdgpulint
