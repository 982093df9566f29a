#include "driver/report/Causes.h"
#include "driver/report/Version.h"
#include "driver/support/Json.h"
#include "driver/support/Printable.h"

#include "llvm/Demangle/Demangle.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Nobody reads more by eye, and indentation is almost half of their text.
constexpr size_t MostIndentedFindings = 1000;

Json orNull(const std::string &Text) { return Text.empty() ? Json() : Json(Text); }
Json orNull(unsigned Number) { return Number ? Json(Number) : Json(); }

std::string nameOf(Waiver By) {
  return std::array{"", "comment", "baseline", "project", "reference"}[static_cast<size_t>(By)];
}

/// Findings can come by the hundred thousand, so they go to the stream with no tree in between.
class FindingStream {
public:
  explicit FindingStream(llvm::json::OStream &Out) : Out(Out) {}

  void list(StringRef Key, const auto &Findings, bool OneALine) {
    if (!OneALine)
      return each(Key, Findings);
    Out.attributeArray(Key, [&] {
      for (const ReportedFinding &F : Findings)
        Out.rawValue([&](llvm::raw_ostream &Line) {
          llvm::json::OStream Dense(Line);
          Dense.object([&] { FindingStream(Dense).members(F); });
        });
    });
  }

private:
  using Value = llvm::json::Value;

  static Value textOf(StringRef Bytes) {
    return llvm::json::isUTF8(Bytes) ? Value(Bytes) : Value(llvm::json::fixUTF8(Bytes));
  }
  void text(StringRef Key, StringRef Bytes) { Out.attribute(Key, textOf(Bytes)); }
  void textOrNull(StringRef Key, StringRef Bytes) {
    Out.attribute(Key, Bytes.empty() ? nullptr : textOf(Bytes));
  }
  void numberOrNull(StringRef Key, unsigned Number) {
    Out.attribute(Key, Number ? Value(Number) : nullptr);
  }
  void column(StringRef Key, const Region &R, unsigned Column) {
    numberOrNull(Key, columnIn(ColumnUnit::Character, R.LineText, Column));
  }
  void texts(StringRef Key, llvm::ArrayRef<std::string> Items) {
    Out.attributeArray(Key, [&] {
      for (StringRef Item : Items)
        Out.value(textOf(Item));
    });
  }
  void object(StringRef Key, const auto &Item) {
    Out.attributeObject(Key, [&] { members(Item); });
  }
  template <typename T> void object(StringRef Key, const std::optional<T> &Item) {
    Item ? object(Key, *Item) : Out.attribute(Key, nullptr);
  }
  void each(StringRef Key, const auto &Items) {
    Out.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        Out.object([&] { members(Item); });
    });
  }

  void members(const Region &R) {
    text("file", R.File);
    numberOrNull("line", R.Line);
    column("column", R, R.Column);
    column("endColumn", R, R.EndColumn);
    textOrNull("text", R.LineText);
  }
  void members(const Step &S) {
    text("message", S.Text);
    object("code", S.Code);
    each("expansion", S.Expansion);
    object("source", S.Source);
    textOrNull("address", S.Address ? hexAddress(*S.Address) : "");
  }
  void members(const Blame &B) {
    text("pass", B.Pass);
    Out.attribute("observed", B.Observed);
    textOrNull("before", B.Before);
    textOrNull("after", B.After);
    texts("reproduce", B.Reproduce);
  }
  void members(const Citation &Ground) {
    text("grade", nameOf(Ground.Strength));
    text("source", Ground.Source);
  }
  void members(const LineEdit &Edit) {
    Out.attribute("line", Edit.Line);
    Out.attribute("replacedLines", Edit.ReplacedLines);
    texts("newLines", Edit.NewLines);
  }
  void members(const Fix &Cure) {
    text("description", Cure.Description);
    each("edits", Cure.Edits);
    Out.attribute("applied", Cure.Applied);
    textOrNull("refusal", Cure.Refusal);
  }
  void members(const ReportedFinding &F) {
    const LocatedFinding &D = F.what();
    text("rule", D.Rule);
    textOrNull("kind", D.Kind);
    text("level", nameOf(F.Severity));
    text("message", D.Message);
    text("file", F.In->Path);
    numberOrNull("line", D.InInput.Line);
    column("column", D.InInput, D.InInput.Column);
    text("function", D.Function);
    text("demangled", llvm::demangle(D.Function));
    text("origin", nameOf(D.Origin));
    textOrNull("pass", D.Guilty ? D.Guilty->Pass : "");
    textOrNull("cpu", D.Cpu);
    textOrNull("codeObject", D.CodeObject);
    numberOrNull("runLine", F.From->RunLine);
    texts("llcArguments", F.From->Task.LlcArguments);
    textOrNull("why", D.Why);
    object("evidence", D.Ground);
    object("location", D.Primary);
    object("instruction", D.At);
    each("notes", D.Notes);
    each("path", D.Path);
    object("blame", D.Guilty);
    object("fix", D.Cure);
    text("fingerprint", F.fingerprint());
    if (F.isWaived())
      text("waivedBy", nameOf(F.WaivedBy));
    if (!F.Bug.empty())
      text("bug", F.Bug);
  }

  llvm::json::OStream &Out;
};

Json filesJson(const auto &Same) { return arrayOf(Same.files(), std::mem_fn(&StringRef::str)); }

void writeCauses(const Report &Verdict, JsonStream &Out) {
  llvm::DenseMap<const ReportedFinding *, size_t> IndexOf;
  for (auto [Index, F] : llvm::enumerate(Verdict.activeFindings()))
    IndexOf[&F] = Index;
  Out.list(
      "causes", groupByCause(Verdict.Findings),
      [&](const FindingGroup &Same) {
        const Cause &Shared = *Same.first().Behind;
        return Json{{"rule", Shared.Rule},
                    {"kind", orNull(Shared.Kind)},
                    {"origin", nameOf(Shared.Origin).str()},
                    {"pass", orNull(Shared.Pass)},
                    {"family", orNull(Shared.Family)},
                    {"level", nameOf(Same.severity()).str()},
                    {"count", Same.Members.size()},
                    {"files", filesJson(Same)},
                    {"findings", arrayOf(Same.Members, [&](auto *F) { return IndexOf.at(F); })}};
      },
      /*OneALine=*/true);
}

Json notComparedJson(const ReportedUnchecked &U) {
  return {{"file", U.In->Path},
          {"reason", U.What.Reason},
          {"function", orNull(U.What.Function)},
          {"rule", orNull(U.What.Rule)},
          {"runLine", orNull(U.runLine())}};
}

Json uncheckedJson(const ReportedUnchecked &U) {
  Json Entry = notComparedJson(U);
  Entry["accepted"] = U.isAccepted();
  if (U.isAccepted())
    Entry["acceptedBy"] = nameOf(U.AcceptedBy);
  return Entry;
}

Json uncheckedCauseJson(const Group<ReportedUnchecked> &Same) {
  const Unchecked &First = Same.first().What;
  return {{"rule", orNull(First.Rule)},
          {"reason", First.Reason},
          {"family", orNull(First.Rule.empty() ? "" : familyOf(Same.first().cpu()))},
          {"count", Same.Members.size()},
          {"files", filesJson(Same)}};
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

void writeJsonReport(const Report &Verdict, llvm::raw_ostream &Stream) {
  auto Waived = llvm::make_filter_range(Verdict.Findings, std::mem_fn(&ReportedFinding::isWaived));
  writeJsonDocument(Stream, [&](JsonStream &Out) {
    FindingStream Findings(Out);
    bool OneALine = Verdict.Findings.size() > MostIndentedFindings;
    Out.members({{"version", 1},
                 {"tool",
                  {{"name", ProgramName.str()},
                   {"version", ProgramVersion.str()},
                   {"llvm", EmbeddedLlvmVersion.str()}}}});
    Findings.list("findings", Verdict.activeFindings(), OneALine);
    writeCauses(Verdict, Out);
    Out.list("unchecked", Verdict.NotChecked, uncheckedJson);
    Out.list("uncheckedCauses", groupByCause(Verdict.NotChecked), uncheckedCauseJson);
    Out.list("notCompared", Verdict.NotCompared, notComparedJson);
    Out.members({{"skipped", skippedJson(Verdict)}});
    Findings.list("waived", Waived, OneALine);
    Findings.list("cured", Verdict.Cured, OneALine);
    Out.list("notices", Verdict.Notices, noticeJson);
    Out.members({{"summary", summaryJson(Verdict.totals())}});
  });
}

} // namespace amdgpulint
