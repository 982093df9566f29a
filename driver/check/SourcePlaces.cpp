#include "driver/check/SourcePlaces.h"

#include "driver/input/ir/IrText.h"
#include "driver/support/Paths.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

void forEachStep(LocatedFinding &Found, llvm::function_ref<void(Step &)> Visit) {
  Visit(Found.At);
  for (Step &Each : llvm::concat<Step>(Found.Notes, Found.Path))
    Visit(Each);
}

/// The source of the IR on \p Line, or failing that the line on which the function starts.
std::optional<Region> sourceNear(const IrText &Ir, StringRef Line, StringRef FunctionName) {
  if (std::optional<Region> Own = Ir.sourceOf(Line.split("!dbg ").second))
    return Own;
  return Ir.sourceOfFunction(FunctionName);
}

void keepUnedited(LocatedFinding &Found) {
  if (Found.Cure)
    Found.Cure = Fix{.Description = Found.Cure->Description, .Refusal = "sources are not edited"};
}

} // namespace

SourcePlaces::SourcePlaces(const Source &Input)
    : Input(Input), WorkingDirectory(realPath(".")), RealInput(realPath(Input.path())) {}

void SourcePlaces::relocate(Region &Where) {
  auto [Entry, IsNew] = Opened.try_emplace(Where.File);
  OpenFile &File = Entry->second;
  if (IsNew) {
    std::filesystem::path Real = realPath(Where.File);
    File.Name = Real == RealInput                 ? Input.path()
                : isBelow(Real, WorkingDirectory) ? relativePath(Real, WorkingDirectory)
                                                  : Real.string();
    File.Text = textOrNothing(Real);
    File.Lines = LineTable(File.Text);
  }
  Where.File = File.Name;
  if (Where.LineText.empty())
    Where.LineText = File.Lines[Where.Line];
}

void SourcePlaces::relocateCompiled(Outcome &Part, const Source &Ir, const std::string &Prefix) {
  std::optional<IrText> Text;
  for (LocatedFinding &Found : Part.Findings) {
    if (!Text)
      Text.emplace(Ir.text());
    std::optional<Region> Origin = Found.Primary;
    if (Origin->File == Ir.path())
      Origin = sourceNear(*Text, Origin->LineText, Found.Function);
    if (Origin)
      relocate(*Origin);
    Found.Primary = Origin.value_or(Region{Input.path()});
    Found.InInput = Found.Primary.File == Input.path() ? Found.Primary : Region{Input.path()};
    forEachStep(Found, [&](Step &S) {
      if (S.Code.File == Ir.path())
        Part.Listings.try_emplace(Ir.path(), Ir.text());
      S.Code.File.insert(0, Prefix);
      if (S.Source)
        relocate(*S.Source);
    });
    keepUnedited(Found);
  }
  for (auto &[Name, Listing] : std::exchange(Part.Listings, {}))
    Part.Listings[Prefix + Name] = std::move(Listing);
}

void SourcePlaces::relocatePreprocessed(Outcome &Part, llvm::ArrayRef<PreprocessedFile> Files) {
  auto Restore = [&](Region &Where) {
    bool IsMain = Where.File == Input.path();
    for (const PreprocessedFile &Each : Files.drop_front()) {
      if (Where.File == Each.Copy)
        Where.File = Each.Original;
      if (StringRef(Where.LineText).contains(Each.Copy))
        Where = {Where.File, Where.Line};
    }
    if (IsMain)
      Where.File = RealInput;
    relocate(Where);
  };
  for (LocatedFinding &Found : Part.Findings) {
    Restore(Found.Primary);
    Restore(Found.InInput);
    forEachStep(Found, [&](Step &S) {
      Restore(S.Code);
      llvm::for_each(S.Expansion, Restore);
    });
    keepUnedited(Found);
  }
  for (Unchecked &Gap : Part.NotChecked)
    for (const PreprocessedFile &Each : Files.drop_front())
      if (size_t At = Gap.Reason.find(Each.Copy); At != std::string::npos)
        Gap.Reason.replace(At, Each.Copy.size(), Each.Original);
}

} // namespace amdgpulint
