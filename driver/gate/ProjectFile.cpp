#include "driver/gate/ProjectFile.h"

#include "checkers/core/Checker.h"
#include "driver/gate/RunLines.h"
#include "driver/input/Source.h"
#include "driver/report/Report.h"
#include "driver/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

using llvm::StringRef;
using namespace amdgpulint;

LLVM_YAML_IS_SEQUENCE_VECTOR(ProjectFile::Override)
LLVM_YAML_IS_SEQUENCE_VECTOR(KnownCause)
LLVM_YAML_IS_STRING_MAP(Level)

namespace llvm::yaml {

template <> struct ScalarTraits<Level> {
  static StringRef input(StringRef Text, void * /*Context*/, Level &Value) {
    Value = Text.equals_insensitive("error") ? Level::Error : Level::Warning;
    return Text.equals_insensitive(nameOf(Value)) ? "" : "a level is 'error' or 'warning'";
  }
  static void output(const Level &Value, void * /*Context*/, raw_ostream &Out) {
    Out << nameOf(Value);
  }
  static QuotingType mustQuote(StringRef /*Text*/) { return QuotingType::None; }
};

template <> struct MappingTraits<Settings> {
  static void mapping(IO &Yaml, Settings &Value) {
    Yaml.mapOptional("select", Value.Select);
    Yaml.mapOptional("ignore", Value.Ignore);
    Yaml.mapOptional("levels", Value.Levels);
    Yaml.mapOptional("strict", Value.Strict);
    Yaml.mapOptional("effort", Value.Effort);
    Yaml.mapOptional("mcpu", Value.Cpu);
    Yaml.mapOptional("llc-arguments", Value.LlcArguments);
  }
};

template <> struct MappingTraits<ProjectFile::Override> {
  static void mapping(IO &Yaml, ProjectFile::Override &Value) {
    Yaml.mapRequired("match", Value.Match);
    Yaml.mapOptional("exclude", Value.Changes.Exclude);
    MappingTraits<Settings>::mapping(Yaml, Value.Changes);
  }
};

template <> struct MappingTraits<KnownCause> {
  static void mapping(IO &Yaml, KnownCause &Value) {
    Yaml.mapOptional("rule", Value.Rule);
    Yaml.mapOptional("pass", Value.Pass);
    Yaml.mapOptional("chips", Value.Chips);
    Yaml.mapOptional("reason", Value.Reason);
    Yaml.mapOptional("bug", Value.Bug);
  }
};

template <> struct MappingTraits<ProjectFile> {
  static void mapping(IO &Yaml, ProjectFile &Value) {
    MappingTraits<Settings>::mapping(Yaml, Value.Defaults);
    Yaml.mapOptional("paths", Value.Paths);
    Yaml.mapOptional("known-bugs", Value.Known.Bugs);
    Yaml.mapOptional("accept-unchecked", Value.Known.Gaps);
  }
};

} // namespace llvm::yaml

namespace amdgpulint {
namespace {

constexpr const char *ProjectFileName = ".amdgpu-lint.yaml";
/// LLVM's YAML reader recurses once for each of these signs that nests.
constexpr int MostNestingSigns = 10000;

llvm::Expected<llvm::GlobPattern> globOf(StringRef Match) {
  constexpr size_t MostAlternatives = 1024;
  return llvm::GlobPattern::create(llvm::sys::path::remove_leading_dotslash(Match).rtrim('/'),
                                   MostAlternatives);
}

bool matches(StringRef Match, StringRef Path) {
  llvm::GlobPattern Glob = llvm::cantFail(globOf(Match));
  for (; !Path.empty() && Path != "/"; Path = llvm::sys::path::parent_path(Path))
    if (Glob.match(Path))
      return true;
  return false;
}

llvm::Error vet(Settings &S) {
  std::vector<std::string> Names = S.Select;
  llvm::append_range(Names, S.Ignore);
  llvm::append_range(Names, llvm::make_first_range(S.Levels));
  if (llvm::Error Unknown = checkRuleNames(Names))
    return Unknown;
  if (S.Effort && (*S.Effort < 1 || *S.Effort > MostEffort))
    return llvm::createStringError("effort is a number from 1 to " + llvm::Twine(MostEffort));
  llvm::Expected<LlcArguments> Vetted = vetArguments(S.LlcArguments);
  if (Vetted)
    S.LlcArguments = Vetted->words();
  return Vetted.takeError();
}

llvm::Error vet(const KnownCauses &Known) {
  for (const KnownCause &Entry : llvm::concat<const KnownCause>(Known.Bugs, Known.Gaps))
    if (llvm::Error Unknown =
            Entry.Rule.empty() ? llvm::Error::success() : checkRuleNames(Entry.Rule))
      return Unknown;
  return checkKnownCauses(Known);
}

void change(Settings &S, const Settings &Changes) {
  auto Replace = [](auto &Old, const auto &New) {
    if (New != std::remove_cvref_t<decltype(New)>())
      Old = New;
  };
  Replace(S.Select, Changes.Select);
  Replace(S.Strict, Changes.Strict);
  Replace(S.Effort, Changes.Effort);
  Replace(S.Cpu, Changes.Cpu);
  Replace(S.LlcArguments, Changes.LlcArguments);
  Replace(S.Exclude, Changes.Exclude);
  llvm::append_range(S.Ignore, Changes.Ignore);
  for (const auto &[Rule, Severity] : Changes.Levels)
    S.Levels[Rule] = Severity;
}

std::string nearestTo(const std::string &InputPath) {
  std::filesystem::path Directory = absolutePath(InputPath).parent_path();
  // A link may lead into a project from outside.
  for (std::filesystem::path Below : {Directory / "", realPath(Directory) / ""})
    do {
      Below = Below.parent_path();
      if (std::string Candidate = Below / ProjectFileName; llvm::sys::fs::exists(Candidate))
        return Candidate;
    } while (Below.has_relative_path());
  return "";
}

} // namespace

Settings ProjectFile::settingsFor(StringRef Path) const {
  Settings Result = Defaults;
  for (const Override &Each : Paths)
    if (matches(Each.Match, Path))
      change(Result, Each.Changes);
  return Result;
}

llvm::Expected<ProjectFile> parseProjectFile(StringRef Text, const std::string &Path) {
  if (llvm::count_if(Text, [](char C) { return StringRef("[{?-").contains(C); }) > MostNestingSigns)
    return llvm::createStringError("it is too large: it has over %d brackets and dashes",
                                   MostNestingSigns);
  std::string Complaint;
  auto KeepFirst = [](const llvm::SMDiagnostic &D, void *Into) {
    if (auto &First = *static_cast<std::string *>(Into); First.empty())
      First = "line " + std::to_string(D.getLineNo()) + ": " + D.getMessage().str() + " in `" +
              D.getLineContents().trim().take_front(100).str() + "`";
  };
  ProjectFile Project;
  llvm::yaml::Input Yaml(Text, nullptr, KeepFirst, &Complaint);
  Yaml >> Project;
  if (Yaml.error())
    return llvm::createStringError(Complaint.empty() ? "it is not YAML" : Complaint);
  if (llvm::Error Wrong = vet(Project.Defaults))
    return Wrong;
  if (llvm::Error Wrong = vet(Project.Known))
    return Wrong;
  Project.Known.File = Path;
  Project.Defaults.Known = std::make_shared<KnownCauses>(Project.Known);
  for (ProjectFile::Override &Each : Project.Paths) {
    if (llvm::Error Wrong = globOf(Each.Match).takeError())
      return llvm::createStringError(Each.Match + ": " + llvm::toString(std::move(Wrong)));
    if (llvm::Error Wrong = vet(Each.Changes))
      return Wrong;
  }
  return Project;
}

llvm::Error checkRuleNames(llvm::ArrayRef<std::string> Names) {
  std::vector<std::string> Known = Names.empty() ? std::vector<std::string>() : allFullNames();
  for (StringRef Name : Names) {
    if (llvm::is_contained(Known, Name))
      continue;
    StringRef Rule = Name.split('/').first;
    StringRef Nearest = *llvm::min_element(Known, [&](StringRef A, StringRef B) {
      return Name.edit_distance(A) < Name.edit_distance(B);
    });
    std::string Hint = Name.edit_distance(Nearest) <= 3 ? "did you mean '" + Nearest.str() + "'?"
                       : findChecker(Rule)
                           ? "`amdgpu-lint explain " + Rule.str() + "` lists its kinds"
                           : "`amdgpu-lint explain` lists them";
    return llvm::createStringError("unknown rule '" + Name + "'; " + Hint);
  }
  return llvm::Error::success();
}

llvm::Expected<Settings> ProjectFiles::settingsFor(const std::string &InputPath) {
  std::string Path = Chosen.empty() ? nearestTo(InputPath) : Chosen;
  if (Path.empty())
    return Settings();
  if (!Loaded.contains(Path)) {
    llvm::Expected<std::string> Text = readText(Path);
    llvm::Expected<ProjectFile> Project = Text ? parseProjectFile(*Text, Path) : Text.takeError();
    if (!Project)
      return llvm::createStringError("project file " + Path + ": " +
                                     llvm::toString(Project.takeError()));
    Loaded[Path] = std::move(*Project);
  }
  return Loaded[Path].settingsFor(relativePath(InputPath, absolutePath(Path).parent_path()));
}

} // namespace amdgpulint
