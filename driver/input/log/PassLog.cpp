#include "driver/input/log/PassLog.h"

#include "driver/input/ir/IrSyntax.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr StringRef BannerStart = "*** IR Dump ", MirStart = "# Machine code for function ",
                    MirEnd = "# End machine code";

/// These run once in a compile, so a second dump of one belongs to another compile.
constexpr StringRef FirstModulePass = "pre-isel-intrinsic-lowering";
constexpr StringRef SingleMachinePasses[] = {
    "amdgpu-isel",  "finalize-isel",       "machine-sink",       "phi-node-elimination",
    "prologepilog", "si-memory-legalizer", "si-insert-waitcnts", "post-RA-hazard-rec"};

/// `Early CSE (early-cse)`, `Early CSE` before LLVM 13, or the new manager's `GVNPass on main`.
/// `-print-changed` names the function after the first form too.
StringRef passOf(StringRef Title) {
  auto [Argument, After] = Title.rsplit(" (").second.split(')');
  if (!Argument.empty() && !Argument.contains(' ') && (After.empty() || After.starts_with(" on ")))
    return Argument;
  return passTitled(Title.split(" on ").first);
}

class Splitter {
public:
  PassLog run(StringRef Text, unsigned FirstLine) {
    LineNumber = FirstLine;
    for (StringRef Line : llvm::split(Text, '\n')) {
      read(Line);
      if (IsAnotherCompile && EndOfLastDump) {
        Log.Rest = Text.substr(EndOfLastDump - Text.begin());
        return std::move(Log);
      }
      ++LineNumber;
    }
    breakOff();
    Log.ShowsStartOfLlc = ShowsStartOfLlc;
    if (IsBare)
      Log.Problems.emplace_back("the log is cut off: nothing follows its last banner");
    return std::move(Log);
  }

private:
  void read(StringRef Line) {
    StringRef Trimmed = trimmed(Line);
    if (size_t At = offsetIn(Line, BannerStart); At != StringRef::npos)
      readBanner(Line.substr(At + BannerStart.size()), Line.take_front(At).trim());
    else if (Open.IsMir && IsOpen)
      continueMir(Line, Trimmed);
    else if (IsOpen && Trimmed == "}")
      close(Line.end());
    else if (Open.Pass.empty() && Line.contains("-mcpu="))
      Log.Cpu = Line.split("-mcpu=").second.take_while(
          [](char C) { return llvm::isAlnum(C) || C == '-'; });
    else if (!IsOpen && (!Open.Pass.empty() || Trimmed.starts_with(MirStart)))
      readBetweenFunctions(Line, Trimmed);
  }

  void readBanner(StringRef Rest, StringRef CommentSign) {
    breakOff();
    auto [Heading, Following] = Rest.split(" ***");
    bool IsUnchanged = Heading.consume_back(" omitted because no change");
    Open.IsBefore = Heading.starts_with("Before");
    Open.Pass = passOf(Heading.split(' ').second);
    Open.IsChange = CommentSign.empty() && Heading.contains(" on ");
    IsOfModule = false;
    IsBare = !IsUnchanged && !Heading.ends_with(" filtered out");
    Log.NamesIdlePasses |= !IsBare;
    ShowsStartOfLlc |= Open.Pass == FirstModulePass && !Heading.ends_with(" filtered out");
    if (IsUnchanged)
      repeatLastDump(Heading.rsplit(" on ").second);
    if (!IsBare)
      return;
    if (Open.Pass == FirstModulePass)
      noteSingleRun("");
    Following.consume_front(":");
    // A call graph pass puts no line end after its banner.
    readBetweenFunctions(Following, Following.trim());
  }

  void repeatLastDump(StringRef FunctionName) {
    if (auto Known = Spans.find(FunctionName); Known != Spans.end()) {
      Log.Dumps.push_back(Log.Dumps[Known->second.Last]);
      Log.Dumps.back().Pass = Open.Pass;
      Log.Dumps.back().IsBefore = false;
    }
  }

  void noteSingleRun(StringRef FunctionName) {
    IsAnotherCompile |= !SingleRuns.emplace(Open.Pass, Open.IsBefore, FunctionName).second;
  }

  void readBetweenFunctions(StringRef Line, StringRef Trimmed) {
    IsBare &= MirStart.starts_with(Trimmed);
    if (Trimmed.starts_with("; ModuleID"))
      LastModuleLine = LineNumber;
    // A module that follows machine code is the same one again, or another compile's.
    if (Trimmed.starts_with("; ModuleID") && (!HasMir || Log.Attributes.empty())) {
      IsOfModule = true;
      Log.Attributes.clear();
    } else if (Trimmed.consume_front(MirStart)) {
      open(true, Trimmed.rsplit(':').first.str(), nullptr);
      Open.Heading = Trimmed;
    } else if (Trimmed.starts_with("define ")) {
      open(false, readLlvmName(Trimmed.split('@').second), Line.begin());
      if (IsOfModule)
        Log.DefineLines[Open.FunctionName] = Trimmed;
    } else if (IsOfModule &&
               (Trimmed.starts_with("attributes #") || Trimmed.starts_with("module asm "))) {
      Log.Attributes.append(Trimmed) += '\n';
    } else if ((Trimmed.starts_with("%") && Trimmed.contains(" = type ")) ||
               Trimmed.starts_with("@llvm.amdgcn.")) {
      if (Declared.insert(Trimmed.split(" = ").first).second)
        Log.Declarations.append(Trimmed) += '\n';
    } else if (Trimmed == "; Preheader:" && !Open.FunctionName.empty()) {
      Log.Dumps.push_back({Open.Pass, Open.IsBefore, false, Open.FunctionName});
    }
  }

  void continueMir(StringRef Line, StringRef Trimmed) {
    if (Trimmed.starts_with(MirEnd))
      return close(Line.begin());
    // Frame objects, constants and live-ins come before the first block.
    if (!Start && (Trimmed.starts_with("bb.") || Trimmed.starts_with("0B"))) {
      Start = Line.begin();
      Open.Heading = StringRef(Open.Heading.begin(), Start - Open.Heading.begin());
      Open.Line = LineNumber;
    }
  }

  void open(bool IsMir, std::string Name, const char *At) {
    IsOpen = true;
    Start = At;
    Open.Heading = "";
    Open.IsMir = IsMir;
    Open.FunctionName = std::move(Name);
    Open.Line = LineNumber;
    HasMir |= IsMir;
    // LLVM 11 runs this one twice, so it counts only in a log that does not show selection.
    bool MayRepeat = Open.Pass == "finalize-isel" &&
                     SingleRuns.contains({"amdgpu-isel", Open.IsBefore, Open.FunctionName});
    if (llvm::is_contained(SingleMachinePasses, Open.Pass) && !MayRepeat)
      noteSingleRun(Open.FunctionName);
    // A function that is machine code and meets its first IR pass again is being compiled anew.
    if (auto Known = Spans.find(Open.FunctionName); !IsMir && Known != Spans.end())
      IsAnotherCompile |=
          Log.Dumps[Known->second.Last].IsMir && Log.Dumps[Known->second.First].Pass == Open.Pass;
  }

  void close(const char *End) {
    IsOpen = false;
    EndOfLastDump = End;
    Log.RestLine = LineNumber;
    Log.ShowsStartOfLlc = ShowsStartOfLlc;
    Log.LastModuleLine = LastModuleLine;
    Spans.try_emplace(Open.FunctionName, Span{Log.Dumps.size()}).first->second.Last =
        Log.Dumps.size();
    Log.Dumps.push_back(Open);
    Log.Dumps.back().Text = Start ? StringRef(Start, End - Start) : "";
  }

  void breakOff() {
    if (std::exchange(IsOpen, false))
      Log.Problems.push_back("the log is cut off: the dump of " + Open.FunctionName + " on line " +
                             std::to_string(Open.Line) + " has no end");
  }

  PassLog Log;
  llvm::StringSet<> Declared;
  LoggedDump Open;
  /// Where in `Log.Dumps` a function's are.
  struct Span {
    size_t First = 0, Last = 0;
  };
  llvm::StringMap<Span> Spans;
  std::set<std::tuple<StringRef, bool, std::string>> SingleRuns;
  const char *Start = nullptr, *EndOfLastDump = nullptr;
  bool IsOpen = false, IsOfModule = false, HasMir = false, IsAnotherCompile = false;
  /// No dump has followed the last banner yet.
  bool IsBare = false;
  /// These two go into `Log` once it is clear that they are not about the next compile.
  bool ShowsStartOfLlc = false;
  unsigned LastModuleLine = 0;
  unsigned LineNumber = 0;
};

/// How much of \p Line is a margin like \p Sample, or 0 if it has none. Numbers and spacing may
/// differ, as a margin may tell the time or count lines.
size_t marginOf(StringRef Line, StringRef Sample) {
  StringRef Rest = Line;
  while (!(Sample = Sample.ltrim()).empty()) {
    Rest = Rest.ltrim();
    if (llvm::isDigit(Sample.front()) && !Rest.empty() && llvm::isDigit(Rest.front())) {
      Sample = Sample.drop_while(llvm::isDigit);
      Rest = Rest.drop_while(llvm::isDigit);
    } else if (Rest.consume_front(Sample.take_front())) {
      Sample = Sample.drop_front();
    } else {
      return 0;
    }
  }
  return Line.size() - Rest.size();
}

} // namespace

PassLog splitPassLog(StringRef Text, unsigned FirstLine) { return Splitter().run(Text, FirstLine); }

std::string withBlankMargin(StringRef Text) {
  std::string Blanked = Text.str();
  size_t Banner = std::min(Text.find(BannerStart), Text.find(MirStart));
  StringRef Margin = Text.slice(Text.rfind('\n', Banner) + 1, Banner);
  // llc's own banners are comments.
  if (Margin.ends_with("# ") || Margin.ends_with("; "))
    Margin = Margin.drop_back(2);
  if (!marginOf(Text.substr(Banner).split('\n').second, Margin))
    Margin = "";
  bool IsDiff = Text.contains("+bb.0");
  for (StringRef Line : llvm::split(Text, '\n')) {
    size_t Blanks = marginOf(Line, Margin);
    StringRef Rest = Line.drop_front(Blanks).ltrim();
    if (IsDiff && Rest.consume_front("+"))
      Blanks = Line.size() - Rest.size();
    else if (IsDiff && Rest.starts_with("-") && !Rest.contains("-mcpu="))
      Blanks = Line.size();
    std::fill_n(Blanked.begin() + (Line.begin() - Text.begin()), Blanks, ' ');
  }
  return Blanked;
}

} // namespace amdgpulint
