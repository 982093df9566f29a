#include "driver/gate/Baseline.h"

#include "driver/input/TargetId.h"
#include "driver/report/Fingerprint.h"
#include "driver/support/Files.h"
#include "driver/support/Json.h"
#include "driver/support/Paths.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr int FormatVersion = static_cast<int>(BaselineVersion::Current);

/// Why a `RUN:` line without a chip was not checked when version 1 was written.
constexpr StringRef NoCpuInVersion1 = "the file names no cpu, so --mcpu is needed";

/// As JSON holds it: with U+FFFD for each byte that is not UTF-8.
std::string asText(StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

/// The same for every way to a file. Fingerprints hold the name that it was given by.
std::string fileKey(const std::string &Path) {
  return Path == "-" ? Path
                     : asText((realPath(Path) / std::filesystem::path(Path).filename()).string());
}

std::string shapeIn(const BaselineEntry &E) {
  return StringRef(E.Fingerprint).split(':').first.str();
}

std::string codeOf(const LocatedFinding &D) { return asText(StringRef(D.At.Code.LineText).trim()); }

BaselineEntry entryFor(const ReportedFinding &F) {
  const LocatedFinding &D = F.what();
  return {F.In->Path,
          D.Rule,
          D.Function,
          F.fingerprint(),
          codeOf(D),
          "",
          asText(F.From->Identity),
          F.From->RunLine ? "" : numberedCpu(D.Cpu).str()};
}

BaselineEntry entryFor(const ReportedUnchecked &U) {
  return {U.In->Path,
          U.What.Rule,
          U.What.Function,
          U.shape(),
          "",
          U.What.Reason,
          U.From ? asText(U.From->Identity) : "",
          U.From && U.From->RunLine ? "" : numberedCpu(U.What.Cpu).str()};
}

/// Files are named from the baseline's directory, so that it works from anywhere. If the baseline
/// lies outside the current directory they are named from there, so that a checkout can move.
std::string writtenPath(const std::string &File, const std::string &BaselinePath) {
  if (File == "-")
    return File;
  std::filesystem::path Directory = absolutePath(BaselinePath).parent_path();
  bool IsOutside = isBelow(File, ".") && !isBelow(Directory, ".");
  return asText(realRelativePath(File, IsOutside ? "." : Directory));
}

std::string loadedPath(const std::string &File, const std::string &BaselinePath) {
  if (File == "-")
    return File;
  std::filesystem::path Beside = absolutePath(BaselinePath).parent_path() / File;
  // The baseline, or a directory above it, may be a link.
  for (const std::filesystem::path &Candidate :
       {Beside, Beside.lexically_normal(), realPath(BaselinePath).parent_path() / File})
    if (llvm::sys::fs::exists(Candidate.string()))
      return Candidate;
  return llvm::sys::fs::exists(File) || !isBelow(BaselinePath, ".") ? File : Beside.string();
}

/// One input's entries, and what this run has of that input.
class Matcher {
public:
  Matcher(const Input &In, Baseline Entries) : In(In), Unmatched(std::move(Entries)) {
    for (BaselineEntry &E : Unmatched)
      if (!E.Run && !E.Unchecked.empty())
        upgrade(E);
  }

  /// Among findings of one shape, those whose code is the same go first.
  void waive(llvm::MutableArrayRef<ReportedFinding> Findings) {
    for (bool SameCode : {true, false})
      for (bool Regraded : {false, true})
        for (BaselineVersion Version : {BaselineVersion::Current, BaselineVersion::First})
          waive(Findings, Version, SameCode, Regraded);
  }

  void accept(llvm::ArrayRef<ReportedUnchecked *> Gaps) {
    // Such a line is run by now. What still cannot be checked in it was accepted with the whole.
    auto CoversLine = [](const BaselineEntry &E, const Check *Line) {
      return E.Unchecked == NoCpuInVersion1 && Line && Line->RunLine &&
             E.Run == asText(Line->Identity);
    };
    Baseline WholeLines;
    llvm::copy_if(Unmatched, std::back_inserter(WholeLines),
                  [](auto &E) { return E.Unchecked == NoCpuInVersion1; });
    Pool Waiting(Unmatched, [](auto &E) { return E.Unchecked.empty() ? "" : shapeIn(E); });
    for (ReportedUnchecked *U : Gaps) {
      auto Whole = llvm::find_if(WholeLines, [&](auto &E) { return CoversLine(E, U->From); });
      if (Whole != WholeLines.end())
        Waiting.take(shapeIn(*Whole));
      if (!Waiting.take(U->shape()) && Whole == WholeLines.end())
        continue;
      U->AcceptedBy = Waiver::Baseline;
      if (U->What.Rule.empty() && U->What.Function.empty())
        AcceptedWhole.insert(U->From);
    }
    Waiting.dropTaken();
  }

  const Baseline &unmatched() const { return Unmatched; }

  /// Empty if this run cannot tell that \p E is stale.
  StringRef whyStale(const BaselineEntry &E) const {
    if (mayBeForOtherChip(E))
      return "";
    // Version 1 does not tell the line, but it is not one that the baseline knows to be unchecked.
    auto Lines = llvm::make_filter_range(In.Checks, [&](const Check &C) {
      return E.Run ? asText(C.Identity) == *E.Run : !AcceptedWhole.contains(&C);
    });
    auto Judges = [&](const Check &C) { return C.judges(E.Rule, E.Function); };
    if (!Lines.empty())
      return llvm::all_of(Lines, Judges) ? "is no longer found" : "";
    bool IsGone =
        E.Run && !E.Run->empty() && In.FollowsRunLines &&
        llvm::none_of(In.Skipped, [&](auto &Line) { return asText(Line.Identity) == *E.Run; }) &&
        llvm::all_of(In.Checks, [&](const Check &C) { return C.RunLine || Judges(C); });
    return IsGone ? "is for a RUN line that is gone" : "";
  }

private:
  /// A build or a bundle may be checked one chip at a time.
  bool mayBeForOtherChip(const BaselineEntry &E) const {
    bool HasAny = false;
    for (const Check &C : In.Checks) {
      if (!E.Run && !C.Task.Cpu.empty() && kindOfExtension(In.Path) == InputKind::Binary)
        return true;
      if (llvm::is_contained(llvm::map_range(C.Result.Cpus, numberedCpu), E.Cpu))
        return false;
      HasAny |= !C.Result.Cpus.empty();
    }
    return HasAny && !E.Cpu.empty();
  }

  /// Hands out each entry once, by a key. Those with an empty key take no part.
  class Pool {
  public:
    Pool(Baseline &Entries, llvm::function_ref<std::string(const BaselineEntry &)> KeyOf)
        : Entries(Entries), IsTaken(Entries.size()) {
      for (auto [Index, E] : llvm::enumerate(Entries))
        if (std::string Key = KeyOf(E); !Key.empty())
          Free.emplace(std::move(Key), Index);
    }
    bool empty() const { return Free.empty(); }
    bool take(const std::string &Key) {
      auto First = Free.lower_bound(Key);
      if (First == Free.end() || First->first != Key)
        return false;
      IsTaken[Free.extract(First).mapped()] = true;
      return true;
    }
    void dropTaken() {
      Baseline Left;
      for (auto [Index, E] : llvm::enumerate(Entries))
        if (!IsTaken[Index])
          Left.push_back(std::move(E));
      Entries = std::move(Left);
    }

  private:
    Baseline &Entries;
    std::vector<bool> IsTaken;
    std::multimap<std::string, size_t> Free;
  };

  /// An accepted entry holds all that its fingerprint was made of but the `RUN:` line, which can
  /// therefore be found. Its own reason is hashed, so it does not matter how that is worded today.
  void upgrade(BaselineEntry &E) const {
    Unchecked Gap{E.Unchecked, E.Function, E.Rule};
    std::vector<const Check *> Lines = {nullptr};
    llvm::append_range(Lines, llvm::make_pointer_range(In.Checks));
    for (const Check *From : Lines)
      if (!E.Run && shapeOf(In, From, Gap, BaselineVersion::First) == shapeIn(E)) {
        E.Run = From ? asText(From->Identity) : "";
        E.Fingerprint = shapeOf(In, From, Gap) + E.Fingerprint.substr(shapeIn(E).size());
      }
  }

  /// With \p Regraded, a finding that has evidence takes an entry that was made at its other level.
  void waive(llvm::MutableArrayRef<ReportedFinding> Findings, BaselineVersion Version,
             bool SameCode, bool Regraded) {
    Pool Waiting(Unmatched, [&](const BaselineEntry &E) {
      bool TakesPart =
          E.Unchecked.empty() && E.Run.has_value() == (Version != BaselineVersion::First);
      return TakesPart ? shapeIn(E) + (SameCode ? E.Code : "") : "";
    });
    for (ReportedFinding &F : Findings) {
      if (Waiting.empty() || F.isWaived() || (Regraded && !F.what().Ground))
        continue;
      const LocatedFinding &D = F.what();
      Level Severity = (D.Severity == Level::Error) != Regraded ? Level::Error : Level::Warning;
      if (Waiting.take(shapeOf(In, *F.From, D, Severity, Version) + (SameCode ? codeOf(D) : "")))
        F.WaivedBy = Waiver::Baseline;
    }
    Waiting.dropTaken();
  }

  const Input &In;
  Baseline Unmatched;
  std::set<const Check *> AcceptedWhole;
};

Notice staleNotice(const BaselineEntry &E, const std::string &File, StringRef Why) {
  std::string What = E.Unchecked.empty() ? E.Rule : "'" + E.Unchecked + "'";
  if (!E.Function.empty())
    What += " in function " + llvm::demangle(E.Function);
  if (E.Unchecked.empty())
    What += " (" + E.Fingerprint + ")";
  if (E.Run && !E.Run->empty())
    What += " under `" + *E.Run + "`";
  return {"stale-baseline-entry", File, 0, What + " " + Why.str()};
}

} // namespace

llvm::Expected<Baseline> parseBaseline(StringRef Text) try {
  nlohmann::json Document = nlohmann::json::parse(Text.begin(), Text.end());
  const nlohmann::json &Version = Document.at("version");
  if (Version.is_number() && Version > FormatVersion)
    return llvm::createStringError("its format has version " + Version.dump() +
                                   ", which only a newer amdgpu-lint can read");
  if ((Version != 1 && Version != FormatVersion) || !Document.at("entries").is_array())
    return llvm::createStringError("it is damaged: expected a version and a list of entries");
  Baseline Entries;
  for (const nlohmann::json &E : Document.at("entries"))
    Entries.push_back(
        {E.at("file"), E.at("rule"), E.at("function"), E.at("fingerprint"), E.value("code", ""),
         E.value("unchecked", ""),
         E.contains("run") ? std::optional(E["run"].get<std::string>()) : std::nullopt,
         E.value("cpu", "")});
  return Entries;
} catch (const nlohmann::json::exception &Damage) {
  return llvm::createStringError("it is damaged, or is no baseline: " +
                                 StringRef(Damage.what()).split("] ").second.take_front(300));
}

llvm::Expected<Baseline> loadBaselines(llvm::ArrayRef<std::string> Paths) {
  Baseline All;
  std::set<std::pair<std::string, std::string>> Seen;
  for (const std::string &Path : Paths) {
    llvm::Expected<std::string> Text = readText(Path);
    llvm::Expected<Baseline> One = Text ? parseBaseline(*Text) : Text.takeError();
    if (!One)
      return llvm::createStringError("baseline " + Path + ": " + llvm::toString(One.takeError()));
    for (BaselineEntry &E : *One) {
      E.File = loadedPath(E.File, Path);
      // An entry that two baselines hold must not waive two findings.
      if (Seen.emplace(fileKey(E.File), E.Fingerprint).second)
        All.push_back(std::move(E));
    }
  }
  return All;
}

Baseline applyBaseline(const Baseline &Known, Report &Verdict, bool ReportMissingFiles) {
  if (Known.empty())
    return {};
  std::map<std::string, Baseline> ByFile;
  for (const BaselineEntry &E : Known)
    ByFile[fileKey(E.File)].push_back(E);
  std::map<const Input *, std::vector<ReportedUnchecked *>> Gaps;
  for (ReportedUnchecked &U : Verdict.NotChecked)
    Gaps[U.In].push_back(&U);

  Baseline Undecided;
  llvm::MutableArrayRef<ReportedFinding> Rest = Verdict.Findings;
  for (const Input &In : Verdict.Inputs) {
    auto Own = Rest.take_while([&](const ReportedFinding &F) { return F.In == &In; });
    Rest = Rest.drop_front(Own.size());
    auto Entries = ByFile.extract(fileKey(In.Path));
    if (!Entries)
      continue;
    Matcher File(In, std::move(Entries.mapped()));
    File.waive(Own);
    File.accept(Gaps[&In]);
    for (const BaselineEntry &E : File.unmatched())
      if (StringRef Why = File.whyStale(E); Why.empty())
        Undecided.push_back(E);
      else
        Verdict.Notices.push_back(staleNotice(E, In.Path, Why));
  }
  for (const Baseline &Entries : llvm::make_second_range(ByFile))
    for (const BaselineEntry &E : Entries)
      if (ReportMissingFiles && E.File != "-" && !llvm::sys::fs::exists(E.File))
        Verdict.Notices.push_back(
            staleNotice(E, relativePath(E.File, "."), "is in a file that is gone"));
      else
        Undecided.push_back(E);
  return Undecided;
}

llvm::Error writeBaseline(const std::string &Path, const Report &Verdict, Baseline Kept) {
  for (const ReportedFinding &F : Verdict.Findings)
    if (F.WaivedBy == Waiver::Baseline)
      Kept.push_back(entryFor(F));
  for (const ReportedUnchecked &U : Verdict.NotChecked)
    if (U.AcceptedBy == Waiver::Baseline)
      Kept.push_back(entryFor(U));
  for (BaselineEntry &E : Kept)
    E.File = writtenPath(E.File, Path);
  llvm::stable_sort(Kept, [](const BaselineEntry &A, const BaselineEntry &B) {
    return std::tie(A.File, A.Function, A.Rule) < std::tie(B.File, B.Function, B.Rule);
  });
  // Kept entries and findings of one shape are numbered afresh, so that no two are alike.
  std::map<std::pair<std::string, std::string>, unsigned> Occurrences;
  auto EntryJson = [&](const BaselineEntry &E) {
    std::string Shape = shapeIn(E);
    Json Entry = {{"file", E.File},
                  {"rule", E.Rule},
                  {"function", E.Function},
                  {"fingerprint", Shape + ":" + std::to_string(++Occurrences[{E.File, Shape}])},
                  {E.Unchecked.empty() ? "code" : "unchecked", E.Code + E.Unchecked}};
    if (E.Run)
      Entry["run"] = *E.Run;
    if (!E.Cpu.empty())
      Entry["cpu"] = E.Cpu;
    return Entry;
  };
  return streamOutput(Path, [&](llvm::raw_ostream &Stream) {
    writeJsonDocument(Stream, [&](JsonStream &Out) {
      Out.attribute("version", FormatVersion);
      Out.list("entries", Kept, EntryJson);
    });
  });
}

bool isBaseline(StringRef Bytes) {
  // Without its zero bytes, UTF-16 reads as ASCII.
  std::string Text = Bytes.str();
  llvm::erase(Text, '\0');
  StringRef Start = StringRef(Text).ltrim(" \t\r\n\xEF\xBB\xBF\xFF\xFE");
  return (Start.starts_with("{") || Start.starts_with("<<<<<<<")) &&
         Start.contains("\"version\"") && Start.contains("\"entries\"");
}

} // namespace amdgpulint
