#include "driver/input/mc/StatementLog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using llvm::SMLoc;
using llvm::StringRef;

namespace amdgpulint {
namespace {

/// How LLVM prints meta instructions.
constexpr std::pair<StringRef, StringRef> MetaComments[] = {{"DEBUG_VALUE:", "DBG_VALUE"},
                                                            {"DEBUG_LABEL:", "DBG_LABEL"},
                                                            {"implicit-def: $", "IMPLICIT_DEF"},
                                                            {"kill:", "KILL"}};

std::vector<std::string> sourceFilesOf(llvm::MCContext &Context,
                                       const std::string &CompilationDir) {
  const llvm::MCDwarfLineTable &Table = Context.getMCDwarfLineTable(0);
  std::vector<std::string> Paths;
  auto Add = [&](const llvm::MCDwarfFile &File) {
    llvm::SmallString<128> Path;
    if (!File.Name.empty() && llvm::sys::path::is_relative(File.Name))
      Path = File.DirIndex ? Table.getMCDwarfDirs()[File.DirIndex - 1] : CompilationDir;
    llvm::sys::path::append(Path, File.Name);
    llvm::sys::path::remove_dots(Path);
    Paths.emplace_back(Path);
  };
  Add(Table.getRootFile());
  for (size_t Number = 1; Number < Table.getMCDwarfFiles().size(); ++Number)
    Add(Table.getMCDwarfFiles()[Number]);
  return Paths;
}

} // namespace

StatementLog::StatementLog(Expansions &Texts, llvm::MCObjectStreamer &Out)
    : Texts(Texts), Out(Out), LastComment(Texts.mainText().begin()) {}

void StatementLog::noteComment(SMLoc At, StringRef Comment) {
  Texts.noteComment(At.getPointer());
  if (!Texts.isInMain(At.getPointer()) || At.getPointer() <= LastComment)
    return;
  LastComment = At.getPointer();
  Comment = Comment.ltrim();
  for (auto [Prefix, Name] : MetaComments) {
    if (!Comment.consume_front(Prefix))
      continue;
    StringRef Defines = Comment.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    Pending.push_back({LastComment - 1, &Opcode::named(Name),
                       Prefix.ends_with("$") ? Register::named(Defines) : Register()});
  }
}

Statement StatementLog::locate(SMLoc At) {
  bool IsExpanded = !Texts.isInMain(At.getPointer());
  const char *Shown = IsExpanded ? Texts.rootOf(At.getPointer()) : At.getPointer();
  StringRef Before = Texts.mainText().take_front(Shown - Texts.mainText().begin());
  StringRef Line = Before.substr(Before.rfind('\n') + 1);
  const llvm::SourceMgr &Sources = Texts.sources();
  return {.Line = Sources.FindLineNumber(SMLoc::getFromPointer(Shown), Sources.getMainFileID()),
          .Column = static_cast<uint32_t>(IsExpanded ? Line.take_while(llvm::isSpace).size()
                                                     : Line.size()),
          .IsExpanded = IsExpanded,
          .ExpandedAt = IsExpanded ? At.getPointer() : nullptr};
}

std::string StatementLog::describeExpansion(SMLoc At) const {
  std::vector<Region> Steps = Texts.stepsTo(At.getPointer());
  // Inline assembly has no file.
  if (Steps.empty() || Steps.back().File.empty())
    return "";
  const Region &Last = Steps.back();
  return llvm::formatv("{0}it is in `{1}` at {2}:{3}", HintMark, Last.LineText.substr(0, 80),
                       Last.File, Last.Line);
}

StatementLog::Entry &StatementLog::add(SMLoc At) {
  Statement Where = locate(At);
  const llvm::MCDwarfLoc &Source = Out.getContext().getCurrentDwarfLoc();
  Where.Offset = Out.getCurFragSize();
  Where.SourceFile = Source.getFileNum();
  Where.SourceLine = Source.getLine();
  Where.SourceColumn = Source.getColumn();
  return Entries.emplace_back(Entry{Out.getCurrentFragment(), Where});
}

void StatementLog::addCommentsBefore(SMLoc At) {
  const char *Limit = Texts.isInMain(At.getPointer()) ? At.getPointer() : LastComment;
  for (; !Pending.empty() && Pending.front().At < Limit; Pending.pop_front()) {
    Entry &Added = add(SMLoc::getFromPointer(Pending.front().At));
    Added.Meta = Pending.front().Op;
    Added.Defines = Pending.front().Defines;
  }
}

void StatementLog::noteCode(SMLoc At) {
  addCommentsBefore(At);
  add(At);
  FirstOpenRemark = Entries.size();
}

void StatementLog::noteLabel(SMLoc At) {
  addCommentsBefore(At);
  for (; FirstOpenRemark < Entries.size(); ++FirstOpenRemark)
    Entries[FirstOpenRemark].PrecedesLabel = true;
}

void StatementLog::noteMeta(SMLoc At, const Opcode &Op) {
  addCommentsBefore(At);
  add(At).Meta = &Op;
}

void StatementLog::finish(Assembled &Into) const {
  for (const Entry &E : Entries) {
    // Writing the object has made each section's ordinal its index.
    AssembledSection &Section = Into.Sections[E.Fragment->getParent()->getOrdinal()];
    Statement Where = E.Where;
    Where.Offset += Out.getAssembler().getFragmentOffset(*E.Fragment);
    if (!E.Meta) {
      Section.Statements.push_back(Where);
      continue;
    }
    uint32_t Origin = FirstRemarkOrigin + Section.RemarkStatements.size();
    Section.Remarks.push_back({Where.Offset, E.Meta, E.Defines, Origin, E.PrecedesLabel});
    Section.RemarkStatements.push_back(Where);
  }
  // Subsections are laid out in another order than they are written in.
  auto ByOffset = [](const auto &A, const auto &B) { return A.Offset < B.Offset; };
  for (AssembledSection &Section : llvm::make_second_range(Into.Sections)) {
    llvm::stable_sort(Section.Statements, ByOffset);
    llvm::stable_sort(Section.Remarks, ByOffset);
  }
  Into.SourceFiles = sourceFilesOf(Out.getContext(), CompilationDir);
}

} // namespace amdgpulint
