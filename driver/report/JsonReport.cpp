#include "driver/report/Report.h"
#include "driver/report/Version.h"
#include "driver/support/Json.h"
#include "driver/support/Printable.h"

#include "llvm/Demangle/Demangle.h"

namespace amdgpulint {
namespace {

Json orNull(const std::string &Text) { return Text.empty() ? Json() : Json(Text); }
Json orNull(unsigned Number) { return Number ? Json(Number) : Json(); }

Json regionJson(const Region &R) {
  return {{"file", R.File},
          {"line", orNull(R.Line)},
          {"column", orNull(columnIn(ColumnUnit::Character, R.LineText, R.Column))},
          {"endColumn", orNull(columnIn(ColumnUnit::Character, R.LineText, R.EndColumn))},
          {"text", orNull(R.LineText)}};
}

Json stepJson(const Step &S) {
  return {{"message", S.Text},
          {"code", regionJson(S.Code)},
          {"expansion", arrayOf(S.Expansion, regionJson)},
          {"source", S.Source ? regionJson(*S.Source) : Json()},
          {"address", S.Address ? Json(hexAddress(*S.Address)) : Json()}};
}

Json blameJson(const Blame &B) {
  return {{"pass", B.Pass},
          {"observed", B.Observed},
          {"before", orNull(B.Before)},
          {"after", orNull(B.After)},
          {"reproduce", B.Reproduce}};
}

Json evidenceJson(const Citation &Ground) {
  return {{"grade", nameOf(Ground.Strength).str()}, {"source", Ground.Source}};
}

Json fixJson(const Fix &F) {
  auto EditJson = [](const LineEdit &E) {
    return Json{{"line", E.Line}, {"replacedLines", E.ReplacedLines}, {"newLines", E.NewLines}};
  };
  return {{"description", F.Description},
          {"edits", arrayOf(F.Edits, EditJson)},
          {"applied", F.Applied},
          {"refusal", orNull(F.Refusal)}};
}

Json findingJson(const ReportedFinding &F) {
  const LocatedFinding &D = *F.What;
  Json Entry = {
      {"rule", D.Rule},
      {"kind", orNull(D.Kind)},
      {"level", nameOf(F.Severity).str()},
      {"message", D.Message},
      {"file", F.In->Path},
      {"line", orNull(D.InInput.Line)},
      {"column", orNull(columnIn(ColumnUnit::Character, D.InInput.LineText, D.InInput.Column))},
      {"function", D.Function},
      {"demangled", llvm::demangle(D.Function)},
      {"origin", nameOf(D.Origin).str()},
      {"pass", D.Guilty ? Json(D.Guilty->Pass) : Json()},
      {"cpu", orNull(D.Cpu)},
      {"codeObject", orNull(D.CodeObject)},
      {"runLine", orNull(F.From->RunLine)},
      {"llcArguments", F.From->Task.LlcArguments},
      {"why", orNull(D.Why)},
      {"evidence", D.Ground ? evidenceJson(*D.Ground) : Json()},
      {"location", regionJson(D.Primary)},
      {"instruction", stepJson(D.At)},
      {"notes", arrayOf(D.Notes, stepJson)},
      {"path", arrayOf(D.Path, stepJson)},
      {"blame", D.Guilty ? blameJson(*D.Guilty) : Json()},
      {"fix", D.Cure ? fixJson(*D.Cure) : Json()},
      {"fingerprint", F.fingerprint()}};
  if (F.isWaived())
    Entry["waivedBy"] = F.WaivedBy == ReportedFinding::Waiver::Comment ? "comment" : "baseline";
  return Entry;
}

Json uncheckedJson(const ReportedUnchecked &U) {
  return {{"file", U.In->Path},
          {"reason", U.What.Reason},
          {"function", orNull(U.What.Function)},
          {"rule", orNull(U.What.Rule)},
          {"runLine", orNull(U.runLine())},
          {"accepted", U.Accepted}};
}

Json notComparedJson(const ReportedUnchecked &U) {
  Json Entry = uncheckedJson(U);
  Entry.erase("accepted");
  return Entry;
}

Json skippedJson(const Report &Verdict) {
  Json Skipped = Json::array();
  for (const Input &In : Verdict.Inputs)
    for (const Omission &S : In.Skipped)
      Skipped.push_back({{"file", In.Path}, {"runLine", orNull(S.Line)}, {"reason", S.Reason}});
  return Skipped;
}

Json noticeJson(const Notice &N) {
  return {{"kind", N.Kind}, {"file", N.File}, {"line", orNull(N.Line)}, {"message", N.Message}};
}

Json summaryJson(const Totals &Sum) {
  return {{"files", Sum.Files},
          {"functions", Sum.Functions},
          {"instructions", Sum.Instructions},
          {"runLines", Sum.RunLines},
          {"errors", Sum.Errors},
          {"warnings", Sum.Warnings},
          {"fixed", Sum.Fixed},
          {"compared",
           {{"functions", Sum.Compared.Functions},
            {"instructions", Sum.Compared.Instructions},
            {"instructionsRun", Sum.Compared.Ran}}},
          {"rulesApplied", Sum.RulesApplied},
          {"rulesNotApplied", Sum.RulesNotApplied}};
}

} // namespace

std::string jsonReport(const Report &Verdict) {
  auto Waived = llvm::make_filter_range(Verdict.Findings, std::mem_fn(&ReportedFinding::isWaived));
  return jsonDocument([&](JsonStream &Out) {
    Out.members({{"version", 1},
                 {"tool",
                  {{"name", ProgramName.str()},
                   {"version", ProgramVersion.str()},
                   {"llvm", EmbeddedLlvmVersion.str()}}}});
    Out.list("findings", Verdict.activeFindings(), findingJson);
    Out.list("unchecked", Verdict.NotChecked, uncheckedJson);
    Out.list("notCompared", Verdict.NotCompared, notComparedJson);
    Out.members({{"skipped", skippedJson(Verdict)}});
    Out.list("waived", Waived, findingJson);
    Out.list("notices", Verdict.Notices, noticeJson);
    Out.members({{"summary", summaryJson(Verdict.totals())}});
  });
}

} // namespace amdgpulint
