#include "driver/gate/Baseline.h"

#include "driver/support/Files.h"
#include "driver/support/Json.h"
#include "driver/support/Paths.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr int FormatVersion = 1;

/// As JSON holds it: with U+FFFD for each byte that is not UTF-8.
std::string asText(StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

/// The same for every way to a file. Fingerprints hold the name that it was given by.
std::string fileKey(const std::string &Path) {
  return Path == "-" ? Path
                     : asText((realPath(Path) / std::filesystem::path(Path).filename()).string());
}

BaselineEntry entryFor(const ReportedFinding &F) {
  return {F.In->Path, F.What->Rule, F.What->Function, F.fingerprint(),
          asText(StringRef(F.What->At.Code.LineText).trim())};
}

BaselineEntry entryFor(const ReportedUnchecked &U) {
  return {U.In->Path, U.What.Rule, U.What.Function, U.shape(), "", U.What.Reason};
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

/// Pairs findings with entries of the same file and shape, and removes those from \p Unmatched.
/// With \p Regraded, a finding that has evidence takes an entry that was made at its other level.
void match(Baseline &Unmatched, Report &Verdict, bool SameCode, bool Regraded) {
  auto KeyOf = [&](const BaselineEntry &E) {
    return std::tuple(fileKey(E.File), StringRef(E.Fingerprint).split(':').first.str(),
                      SameCode ? E.Code : "");
  };
  std::map<decltype(KeyOf({})), Baseline> Waiting;
  for (BaselineEntry &E : llvm::reverse(Unmatched))
    Waiting[KeyOf(E)].push_back(std::move(E));
  auto Take = [&](const BaselineEntry &Wanted) {
    Baseline &Like = Waiting[KeyOf(Wanted)];
    return !Like.empty() && (Like.pop_back(), true);
  };
  for (ReportedFinding &F : Verdict.Findings) {
    if (F.isWaived() || (Regraded && !F.What->Ground))
      continue;
    BaselineEntry Wanted = entryFor(F);
    if (Regraded)
      Wanted.Fingerprint = F.shapeAtOtherLevel();
    if (Take(Wanted))
      F.WaivedBy = ReportedFinding::Waiver::Baseline;
  }
  for (ReportedUnchecked &U : Verdict.NotChecked)
    U.Accepted = U.Accepted || Take(entryFor(U));
  Unmatched.clear();
  for (Baseline &Left : llvm::make_second_range(Waiting))
    llvm::move(llvm::reverse(Left), std::back_inserter(Unmatched));
}

Notice staleNotice(const BaselineEntry &E, const std::string &File, StringRef Why) {
  std::string What = E.Unchecked.empty() ? E.Rule : "'" + E.Unchecked + "'";
  if (!E.Function.empty())
    What += " in function " + llvm::demangle(E.Function);
  return {"stale-baseline-entry", File, 0, What + " (" + E.Fingerprint + ") " + Why.str()};
}

} // namespace

llvm::Expected<Baseline> parseBaseline(StringRef Text) try {
  nlohmann::json Document = nlohmann::json::parse(Text.begin(), Text.end());
  const nlohmann::json &Version = Document.at("version");
  if (Version.is_number() && Version > FormatVersion)
    return llvm::createStringError("its format has version " + Version.dump() +
                                   ", which only a newer amdgpu-lint can read");
  if (Version != FormatVersion || !Document.at("entries").is_array())
    return llvm::createStringError("it is damaged: expected version 1 and a list of entries");
  Baseline Entries;
  for (const nlohmann::json &E : Document.at("entries"))
    Entries.push_back({E.at("file"), E.at("rule"), E.at("function"), E.at("fingerprint"),
                       E.value("code", ""), E.value("unchecked", "")});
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
  Baseline Unmatched = Known, Undecided;
  for (bool SameCode : {true, false})
    for (bool Regraded : {false, true})
      match(Unmatched, Verdict, SameCode, Regraded);
  std::map<std::string, const Input *> InputAt;
  for (const Input &In : Verdict.Inputs)
    InputAt[fileKey(In.Path)] = &In;
  for (const BaselineEntry &E : Unmatched) {
    const Input *In = InputAt[fileKey(E.File)];
    if (In && In->whollyCheckedBy(E.Rule, E.Function))
      Verdict.Notices.push_back(staleNotice(E, In->Path, "is no longer found"));
    else if (!In && ReportMissingFiles && E.File != "-" && !llvm::sys::fs::exists(E.File))
      Verdict.Notices.push_back(
          staleNotice(E, relativePath(E.File, "."), "is in a file that is gone"));
    else
      Undecided.push_back(E);
  }
  return Undecided;
}

llvm::Error writeBaseline(const std::string &Path, const Report &Verdict, Baseline Kept) {
  for (const ReportedFinding &F : Verdict.Findings)
    if (F.WaivedBy == ReportedFinding::Waiver::Baseline)
      Kept.push_back(entryFor(F));
  for (const ReportedUnchecked &U : Verdict.NotChecked)
    if (U.Accepted)
      Kept.push_back(entryFor(U));
  for (BaselineEntry &E : Kept)
    E.File = writtenPath(E.File, Path);
  llvm::stable_sort(Kept, [](const BaselineEntry &A, const BaselineEntry &B) {
    return std::tie(A.File, A.Function, A.Rule) < std::tie(B.File, B.Function, B.Rule);
  });
  // Kept entries and findings of one shape are numbered afresh, so that no two are alike.
  std::map<std::pair<std::string, std::string>, unsigned> Occurrences;
  auto EntryJson = [&](const BaselineEntry &E) {
    std::string Shape = StringRef(E.Fingerprint).split(':').first.str();
    return Json{{"file", E.File},
                {"rule", E.Rule},
                {"function", E.Function},
                {"fingerprint", Shape + ":" + std::to_string(++Occurrences[{E.File, Shape}])},
                {E.Unchecked.empty() ? "code" : "unchecked", E.Code + E.Unchecked}};
  };
  return writeOutput(Path, jsonDocument([&](JsonStream &Out) {
                       Out.attribute("version", FormatVersion);
                       Out.list("entries", Kept, EntryJson);
                     }));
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
