#include "driver/gate/Suppressions.h"

#include "checkers/core/Checker.h"
#include "driver/input/ir/IrText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr unsigned EndOfFile = std::numeric_limits<unsigned>::max();

/// What follows the marker, if that opens a comment.
std::optional<StringRef> commentIn(StringRef Line) {
  size_t At = Line.find(Suppressions::Marker);
  StringRef Before = Line.take_front(At).rtrim();
  if (At == StringRef::npos || Before.empty() || !StringRef(";#/*").contains(Before.back()))
    return std::nullopt;
  return Line.drop_front(At + Suppressions::Marker.size());
}

/// Not blank, a comment, a directive of the assembler, or the start of a YAML document.
bool hasCode(StringRef Line) {
  return !Line.empty() && !StringRef(";#/.").contains(Line.front()) && !Line.starts_with("---");
}

StringRef nameAtStartOf(StringRef Text, StringRef Ends) {
  if (Text.starts_with("\"") || Text.starts_with("'"))
    return Text.drop_front().split(Text.front()).first;
  return Text.take_front(Text.find_first_of(Ends));
}

/// The name of the function that \p Line may start in assembly or MIR; empty if it starts none.
StringRef functionStartedBy(StringRef Line, InputKind Kind) {
  if (Kind == InputKind::Assembly)
    return Line.contains(':') ? nameAtStartOf(Line, ":") : "";
  if (Kind == InputKind::Disassembly)
    return Line.ends_with(">:") ? Line.drop_back(2).split('<').second : "";
  return Line.consume_front("name:") ? nameAtStartOf(Line.ltrim(), " \t") : "";
}

std::string whyUnused(const Suppressions::Entry &Unused, const Input &In) {
  if (Unused.Rule.empty())
    return "expected ignore(RULE), ignore-function(RULE) or ignore-file(RULE)";
  if (!llvm::is_contained(allFullNames(), Unused.Rule))
    return "there is no rule named '" + Unused.Rule + "'";
  return In.whollyCheckedBy(Unused.Rule) ? Unused.Rule + " finds nothing here" : "";
}

} // namespace

Suppressions::Suppressions(StringRef Text, InputKind Kind) {
  unsigned Number = 0;
  size_t Placed = 0;
  Extent *Open = nullptr;
  for (StringRef Whole : llvm::split(Text, '\n')) {
    ++Number;
    StringRef Line = Whole.trim();
    if (std::optional<StringRef> Comment = commentIn(Line))
      readComment(*Comment, Number);
    if (hasCode(Line)) {
      for (; Placed < Entries.size(); ++Placed)
        Entries[Placed].CodeLine = Number;
      if (StringRef Name = functionStartedBy(Line, Kind); !Name.empty())
        Open = &Functions.emplace(Name, Extent{Number})->second;
    }
    if (Open && Kind == InputKind::Mir) {
      Open->Last = Number;
      if (Whole.starts_with("...") || Whole.starts_with("---"))
        Open = nullptr;
    }
  }
  IrText Ir(Text);
  for (const auto &[Name, Start] : Ir.functions())
    Functions.emplace(Name, Extent{Ir.regionOf(Start).Line,
                                   Ir.regionOf(splitDefinition(Start).Body.take_back()).Line});
  for (auto [Index, E] : llvm::enumerate(Entries))
    ByCodeLine.emplace(std::tuple(E.Covers, E.Rule, E.CodeLine), Index);
}

void Suppressions::readComment(StringRef Comment, unsigned Line) {
  auto [Verb, Rest] = Comment.split('(');
  auto Covers = llvm::StringSwitch<std::optional<Scope>>(Verb.trim())
                    .Case("ignore", Scope::Line)
                    .Case("ignore-function", Scope::Function)
                    .Case("ignore-file", Scope::File)
                    .Default(std::nullopt);
  if (!Covers || !Rest.contains(')'))
    return Entries.push_back({Line});
  for (StringRef Rule : llvm::split(Rest.split(')').first, ','))
    Entries.push_back({Line, Rule.trim().str(), *Covers});
}

bool Suppressions::waiveBetween(unsigned First, unsigned Last, Scope Covers,
                                const std::string &Rule) {
  bool Waived = false;
  for (auto Next = ByCodeLine.lower_bound({Covers, Rule, First});
       Next != ByCodeLine.end() && Next->first <= std::tuple(Covers, Rule, Last); ++Next)
    Waived = Entries[Next->second].Used = true;
  return Waived;
}

bool Suppressions::waive(const LocatedFinding &D) {
  unsigned Line = D.InInput.Line;
  bool Waived = false;
  for (const std::string &Name : {D.Rule, fullName(D.Rule, D.Kind)}) {
    Waived |= waiveBetween(0, EndOfFile, Scope::File, Name);
    for (unsigned Each : {Line, D.BlockLine})
      Waived |= Each && waiveBetween(Each, Each, Scope::Line, Name);
    for (const auto &[Symbol, Body] : llvm::make_range(Functions.equal_range(D.Function)))
      Waived |= waiveBetween(Body.First, Body.Last ? Body.Last : Line, Scope::Function, Name);
  }
  return Waived;
}

void applySuppressions(Report &Verdict) {
  auto Next = Verdict.Findings.begin();
  for (const Input &In : Verdict.Inputs) {
    std::optional<Suppressions> Comments;
    if (In.Annotated)
      Comments.emplace(In.Annotated->text(), In.Annotated->kind());
    for (; Next != Verdict.Findings.end() && Next->In == &In; ++Next)
      if (Comments && Comments->waive(Next->what()))
        Next->WaivedBy = Waiver::Comment;
    if (!Comments)
      continue;
    for (const Suppressions::Entry &E : Comments->entries())
      if (std::string Why = E.Used ? "" : whyUnused(E, In); !Why.empty())
        Verdict.Notices.push_back({"unused-suppression", In.Path, E.Line, Why});
  }
}

} // namespace amdgpulint
