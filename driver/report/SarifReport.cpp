/// \file
/// SARIF 2.1.0, within the limits of GitHub's code scanning.
#include "checkers/core/Checker.h"
#include "driver/report/Report.h"
#include "driver/report/RulePages.h"
#include "driver/report/Version.h"
#include "driver/support/Json.h"
#include "driver/support/Paths.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

// GitHub rejects a run that has more.
constexpr size_t MostResults = 25000, MostLocations = 1000, LongestDescription = 1024;

constexpr const char *SourceRoot = "SRCROOT";
/// GitHub takes 10 MB after gzip, which shrinks listings about ten times.
constexpr size_t MostEmbeddedBytes = 48 << 20;

std::string uriPath(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += llvm::isAlnum(C) || StringRef("/-._~").contains(C)
                   ? std::string(1, C)
                   : "%" + llvm::toHex(StringRef(&C, 1));
  return Encoded;
}

Json locationOfFile(const std::string &Path) {
  if (isBelow(Path, "."))
    return {{"uri", uriPath(relativePath(Path, "."))}, {"uriBaseId", SourceRoot}};
  return {{"uri", "file://" + uriPath(absolutePath(Path).string())}};
}

/// The files that a SARIF run points into: the user's by URI, and ours with their text embedded.
class SarifArtifacts {
public:
  /// An `artifactLocation` for the input, a source file, or a listing of \p From.
  Json locate(const std::string &File, const Input &In, const Check *From = nullptr) {
    if (From)
      if (auto Listing = From->details().Listings.find(File);
          Listing != From->details().Listings.end()) {
        size_t Number = CheckNumbers.try_emplace(From, CheckNumbers.size() + 1).first->second;
        std::string Name = File;
        llvm::replace(Name, '/', '_');
        return add({{"uri", "listings/" + llvm::utostr(Number) + "/" + uriPath(Name)}},
                   Listing->second);
      }
    // `--fix` and `--diff` hold the text of a real file too.
    if (File != In.Path || !In.HeldBytes ||
        (File != "-" && File != "/dev/stdin" && llvm::sys::fs::is_regular_file(File))) {
      auto [Entry, IsNew] = LocationOfPath.try_emplace(File);
      if (IsNew)
        Entry->second = add(locationOfFile(File), "");
      return Entry->second;
    }
    StringRef Bytes = In.HeldBytes->getBuffer();
    return add(
        {{"uri", File == "-" ? "stdin" : "pipes/" + uriPath(llvm::sys::path::filename(File))}},
        Bytes.take_front(16).contains('\0') ? "" : Bytes);
  }

  /// The run's `artifacts`, which the locations index.
  Json takeAll() { return std::move(Artifacts); }
  /// The run's `originalUriBaseIds`.
  static Json bases() {
    std::string Root = StringRef(absolutePath(".").string()).rtrim('/').str();
    return {{SourceRoot, {{"uri", "file://" + uriPath(Root) + "/"}}}};
  }

private:
  Json add(Json Location, StringRef Contents) {
    auto [Entry, IsNew] = IndexOfUri.try_emplace(Location["uri"], Artifacts.size());
    if (IsNew) {
      Artifacts.push_back({{"location", Location}});
      if (!Contents.empty() && Embedded + Contents.size() <= MostEmbeddedBytes) {
        Embedded += Contents.size();
        Artifacts.back()["contents"] = {{"text", Contents.str()}};
      }
    }
    Location["index"] = Entry->second;
    return Location;
  }

  Json Artifacts = Json::array();
  std::map<std::string, size_t> IndexOfUri;
  /// Placing a path asks the file system about each of its parts.
  std::map<std::string, Json> LocationOfPath;
  /// Two checks may give their listings the same name.
  std::map<const Check *, size_t> CheckNumbers;
  size_t Embedded = 0;
};

/// Section 3.11: braces are doubled, and `[text](target)` would be a link.
Json message(StringRef Text) {
  bool LooksLikeLink = Text.contains("](");
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (LooksLikeLink && (C == '[' || C == ']' || C == '\\'))
      Escaped += '\\';
    Escaped += C;
  }
  return {{"text", Escaped}};
}

Json ruleJson(const Checker *Rule) {
  RulePage Page = pageOf(Rule->name());
  std::string Full = Page.summary() + " " + Page.rationale();
  return {
      {"id", Rule->name().str()},
      {"shortDescription", {{"text", Page.summary()}}},
      {"fullDescription", {{"text", Full.size() <= LongestDescription ? Full : Page.summary()}}},
      {"help", {{"text", Page.Markdown.str()}, {"markdown", Page.Markdown.str()}}},
      {"defaultConfiguration", {{"level", "error"}}},
      {"properties", {{"tags", Json::array({"correctness"})}}}};
}

Json regionJson(const Region &R) {
  Json Result = {{"startLine", R.Line}};
  if (R.Column)
    Result["startColumn"] = columnIn(ColumnUnit::Utf16, R.LineText, R.Column);
  if (R.Column && R.EndColumn > R.Column)
    Result["endColumn"] = columnIn(ColumnUnit::Utf16, R.LineText, R.EndColumn);
  return Result;
}

/// The shape of a text file, which an edit to it has to keep.
struct Layout {
  std::string LineEnd = "\n";
  /// Where the file ends: on an empty line, unless it lacks a final newline.
  unsigned EndLine = 1, EndColumn = 1;

  explicit Layout(const Input &In) {
    std::optional<Source> File = llvm::expectedToOptional(In.open());
    if (!File)
      return;
    StringRef Text = File->text(), LastLine = Text.substr(Text.rfind('\n') + 1);
    if (File->bytes().getBuffer().contains('\r'))
      LineEnd = "\r\n";
    EndLine += Text.count('\n');
    EndColumn = columnIn(ColumnUnit::Utf16, LastLine, LastLine.size() + 1);
  }

  Json replacement(const LineEdit &Edit) const {
    unsigned From = Edit.Line, To = Edit.Line + Edit.ReplacedLines;
    std::string Text = llvm::join(Edit.NewLines, LineEnd);
    if (!Edit.NewLines.empty() && To <= EndLine)
      Text += LineEnd;
    if (From > EndLine)
      Text = LineEnd + Text;
    return {{"deletedRegion",
             {{"startLine", std::min(From, EndLine)},
              {"startColumn", From > EndLine ? EndColumn : 1},
              {"endLine", std::min(To, EndLine)},
              {"endColumn", To > EndLine ? EndColumn : 1}}},
            {"insertedContent", {{"text", Text}}}};
  }
};

/// Viewers show little else, so this holds all of the text report but the excerpt.
std::string resultText(const ReportedFinding &F) {
  const LocatedFinding &D = F.what();
  std::string Text = D.Message + " (" + F.whereabouts() + ").";
  if (F.From->RunLine)
    Text += "\nUnder " + F.runLine();
  if (!D.Why.empty())
    Text += "\nWhy: " + D.Why;
  if (!D.Kind.empty())
    Text += "\nKind: " + fullName(D.Rule, D.Kind);
  if (D.Ground)
    Text += "\nEvidence: " + describe(*D.Ground);
  for (const Region &Line : D.At.Expansion)
    Text +=
        "\nExpands to: " + Line.LineText + " (" + Line.File + ":" + std::to_string(Line.Line) + ")";
  Text += "\nOrigin: " + describe(D.Origin).str();
  if (D.Guilty)
    Text += "\nBlame: " + describe(*D.Guilty);
  if (D.Guilty && !D.Guilty->Reproduce.empty())
    Text += "\nReproduce: " + shellCommand(D.Guilty->Reproduce);
  if (D.Cure)
    Text += "\nFix: " + describe(*D.Cure);
  return Text;
}

Json resultProperties(const ReportedFinding &F) {
  const LocatedFinding &D = F.what();
  Json Properties = {{"input", F.In->Path}, {"cpu", D.Cpu}, {"origin", nameOf(D.Origin).str()}};
  if (!D.Kind.empty())
    Properties["kind"] = D.Kind;
  if (D.Ground)
    Properties["evidence"] = {{"grade", nameOf(D.Ground->Strength).str()},
                              {"source", D.Ground->Source}};
  if (D.Guilty)
    Properties["blame"] = {{"pass", D.Guilty->Pass},
                           {"observed", D.Guilty->Observed},
                           {"before", D.Guilty->Before},
                           {"after", D.Guilty->After},
                           {"reproduce", D.Guilty->Reproduce}};
  return Properties;
}

class SarifWriter {
public:
  void writeRun(const Report &Verdict, JsonStream &Out) {
    Out.members({{"tool",
                  {{"driver",
                    {{"name", ProgramName.str()},
                     {"fullName", versionLine()},
                     {"version", ProgramVersion.str()},
                     {"semanticVersion", ProgramVersion.str()},
                     {"rules", arrayOf(allCheckers(), ruleJson)}}}}},
                 {"columnKind", "utf16CodeUnits"},
                 {"originalUriBaseIds", SarifArtifacts::bases()}});
    // Each of these gathers entries for the next.
    writeResults(Verdict, Out);
    Out.members({{"invocations", Json::array({invocation(Verdict)})}});
    Out.members({{"artifacts", Files.takeAll()}});
  }

private:
  void writeResults(const Report &Verdict, JsonStream &Out) {
    auto Shown = llvm::to_vector(llvm::make_pointer_range(Verdict.activeFindings()));
    if (Shown.size() > MostResults) {
      std::ranges::stable_partition(Shown, [](auto *F) { return F->Severity == Level::Error; });
      Notifications.push_back(
          {{"level", "warning"},
           {"message", message(counted(Shown.size() - MostResults, "finding") +
                               " did not fit into this report; --format json has them all")}});
      Shown.truncate(MostResults);
    }
    Out.list("results", Shown, [&](auto *F) { return result(*F); }, /*OneALine=*/true);
  }

  Json invocation(const Report &Verdict) {
    for (const ReportedUnchecked &U : Verdict.NotChecked)
      notify(U.isAccepted() ? "note" : "error", "not checked: " + U.describe(),
             {U.In->Path, U.runLine()}, *U.In);
    for (const Notice &N : Verdict.Notices)
      notify("warning", N.Kind + ": " + N.Message, {N.File, N.Line}, {});
    for (const Input &In : Verdict.Inputs)
      for (const Omission &S : In.Skipped)
        notify("note", "skipped: " + S.Reason, {In.Path, S.Line}, In);
    for (const ReportedFinding &F : Verdict.Cured)
      notify("note", "cured: " + F.Behind->name() + " (" + F.whereabouts() + ")",
             {F.In->Path, F.what().InInput.Line}, *F.In);
    for (const std::string &Line : Verdict.coverageLines())
      Notifications.push_back({{"level", "note"}, {"message", message(Line)}});
    // GitHub drops all results of an unsuccessful run, which is right only if it checked nothing.
    bool IsOfUse =
        Verdict.exitStatus() != 2 || Verdict.totals().Functions || !Verdict.Findings.empty();
    return {{"executionSuccessful", IsOfUse},
            {"exitCode", Verdict.exitStatus()},
            {"toolExecutionNotifications", std::move(Notifications)}};
  }

  Json location(const Region &R, const Input &In, const Check *From = nullptr) {
    Json Physical = {{"artifactLocation", Files.locate(R.File, In, From)}};
    if (R.Line)
      Physical["region"] = regionJson(R);
    if (R.Line && !R.LineText.empty())
      Physical["contextRegion"] = {{"startLine", R.Line}, {"snippet", {{"text", R.LineText}}}};
    return {{"physicalLocation", std::move(Physical)}};
  }

  Json location(const Step &S, const ReportedFinding &F) {
    Json Result = location(S.Code, *F.In, F.From);
    if (S.Address)
      Result["physicalLocation"]["address"] = {{"absoluteAddress", *S.Address}};
    Result["message"] = message(S.Text.empty() ? "here" : S.Text);
    return Result;
  }

  void notify(const char *Severity, StringRef Text, const Region &Where, const Input &In) {
    Notifications.push_back({{"level", Severity},
                             {"message", message(Where.File + ": " + Text.str())},
                             {"locations", Json::array({location(Where, In)})}});
  }

  Json primaryLocation(const ReportedFinding &F) {
    const LocatedFinding &D = F.what();
    Json Primary = location(D.Primary, *F.In, F.From);
    if (D.At.Address && !D.Primary.Line)
      Primary["physicalLocation"]["address"] = {{"absoluteAddress", *D.At.Address}};
    Primary["logicalLocations"].push_back({{"name", llvm::demangle(D.Function)},
                                           {"decoratedName", D.Function},
                                           {"kind", "function"}});
    return Primary;
  }

  Json relatedLocations(const ReportedFinding &F) {
    const LocatedFinding &D = F.what();
    Json Related = Json::array({location(D.At, F)});
    if (D.Primary.File != D.InInput.File && D.At.Code.File != D.InInput.File)
      Related.push_back(location(Step{.Code = D.InInput, .Text = "in the input"}, F));
    for (const Step &Note : llvm::ArrayRef(D.Notes).take_front(MostLocations - 3))
      Related.push_back(location(Note, F));
    for (size_t Id = 0; Id < Related.size(); ++Id)
      Related[Id]["id"] = Id + 1;
    return Related;
  }

  /// The witness, up to and with the fault.
  Json codeFlow(const ReportedFinding &F) {
    auto StepJson = [&](const Step &S) { return Json{{"location", location(S, F)}}; };
    const LocatedFinding &D = F.what();
    Json Steps = arrayOf(llvm::ArrayRef(D.Path).take_back(MostLocations - 1), StepJson);
    if (llvm::none_of(D.Path, [&](const Step &S) { return S.Code.Line == D.At.Code.Line; }))
      Steps.push_back(StepJson(D.At));
    Json Flow;
    Flow["threadFlows"].push_back({{"locations", std::move(Steps)}});
    return Flow;
  }

  Json fix(const ReportedFinding &F) {
    const Layout &Shape = Layouts.try_emplace(F.In, *F.In).first->second;
    auto Replacement = [&](const LineEdit &Edit) { return Shape.replacement(Edit); };
    Json Result = {{"description", message(F.what().Cure->Description)}};
    Result["artifactChanges"].push_back(
        {{"artifactLocation", Files.locate(F.In->Path, *F.In)},
         {"replacements", arrayOf(F.what().Cure->Edits, Replacement)}});
    return Result;
  }

  Json result(const ReportedFinding &F) {
    const LocatedFinding &D = F.what();
    Json Result = {
        {"ruleId", D.Rule},
        {"ruleIndex", llvm::find(allCheckers(), findChecker(D.Rule)) - allCheckers().begin()},
        {"level", nameOf(F.Severity).str()},
        {"message", message(resultText(F))},
        {"partialFingerprints", {{"primaryLocationLineHash", F.fingerprint()}}},
        {"properties", resultProperties(F)}};
    Result["locations"].push_back(primaryLocation(F));
    Result["relatedLocations"] = relatedLocations(F);
    if (!D.Path.empty())
      Result["codeFlows"].push_back(codeFlow(F));
    if (D.Cure && !D.Cure->Edits.empty() && !D.Cure->Applied && D.Cure->Refusal.empty())
      Result["fixes"].push_back(fix(F));
    return Result;
  }

  SarifArtifacts Files;
  Json Notifications = Json::array();
  std::map<const Input *, Layout> Layouts;
};

} // namespace

void writeSarifReport(const Report &Verdict, llvm::raw_ostream &Stream) {
  writeJsonDocument(Stream, [&](JsonStream &Out) {
    Out.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                             "sarif-schema-2.1.0.json");
    Out.attribute("version", "2.1.0");
    Out.attributeArray("runs", [&] { Out.object([&] { SarifWriter().writeRun(Verdict, Out); }); });
  });
}

} // namespace amdgpulint
