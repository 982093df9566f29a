#include "driver/input/log/PassLog.h"

#include "driver/input/log/PassTitles.h"
#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr StringRef BannerStart = "*** IR Dump ", MirStart = "# Machine code for function ",
                    MirEnd = "# End machine code";

/// `Early CSE (early-cse)`, `Early CSE` before LLVM 13, or the new manager's `GVNPass on main`.
StringRef passOf(StringRef Title) {
  auto [Words, Argument] = Title.rsplit(" (");
  if (Argument.consume_back(")") && !Argument.contains(' '))
    return Argument;
  StringRef Class = Title.split(" on ").first;
  return passTitled(Class.contains(' ') ? Title : Class);
}

class Splitter {
public:
  PassLog run(StringRef Text) {
    for (StringRef Line : llvm::split(Text, '\n')) {
      ++LineNumber;
      read(Line);
    }
    breakOff();
    if (IsBare)
      Log.Problems.emplace_back("the log is cut off: nothing follows its last banner");
    return std::move(Log);
  }

private:
  void read(StringRef Line) {
    StringRef Trimmed = Line.trim();
    if (size_t At = Line.find(BannerStart); At != StringRef::npos)
      readBanner(Line.substr(At + BannerStart.size()));
    else if (Open.IsMir && IsOpen)
      continueMir(Line, Trimmed);
    else if (IsOpen && Trimmed == "}")
      close(Line.end());
    else if (Open.Pass.empty() && Line.contains("-mcpu="))
      Log.Cpu = Line.split("-mcpu=").second.take_while(
          [](char C) { return llvm::isAlnum(C) || C == '-'; });
    else if (!IsOpen && !Open.Pass.empty())
      readBetweenFunctions(Line, Trimmed);
  }

  void readBanner(StringRef Rest) {
    breakOff();
    auto [Heading, Following] = Rest.split(" ***");
    Open.IsBefore = Heading.starts_with("Before");
    Open.Pass = passOf(Heading.split(' ').second);
    IsOfModule = false;
    IsBare = true;
    Following.consume_front(":");
    // A call graph pass puts no line end after its banner.
    readBetweenFunctions(Following, Following.trim());
  }

  void readBetweenFunctions(StringRef Line, StringRef Trimmed) {
    IsBare &= MirStart.starts_with(Trimmed);
    if (Trimmed.starts_with("; ModuleID")) {
      IsOfModule = true;
      Log.Attributes.clear();
    } else if (Trimmed.consume_front(MirStart)) {
      open(true, Trimmed.rsplit(':').first.str(), nullptr);
    } else if (Trimmed.starts_with("define ")) {
      open(false, readLlvmName(Trimmed.split('@').second), Line.begin());
      if (IsOfModule)
        Log.DefineLines[Open.FunctionName] = Trimmed;
    } else if (Trimmed.starts_with("attributes #")) {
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
      Open.Line = LineNumber;
    }
  }

  void open(bool IsMir, std::string Name, const char *At) {
    IsOpen = true;
    Start = At;
    Open.IsMir = IsMir;
    Open.FunctionName = std::move(Name);
    Open.Line = LineNumber;
  }

  void close(const char *End) {
    IsOpen = false;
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
  const char *Start = nullptr;
  bool IsOpen = false, IsOfModule = false;
  /// The last banner has had nothing but the start of a heading after it.
  bool IsBare = false;
  unsigned LineNumber = 0;
};

} // namespace

PassLog splitPassLog(StringRef Text) { return Splitter().run(Text); }

} // namespace amdgpulint
