#include "driver/input/mc/Expansions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using llvm::StringRef;

namespace amdgpulint {

Expansions::Expansions(StringRef Text, StringRef Path) {
  Sources.AddNewSourceBuffer(withPlaces(Text, Path), {});
  Main = Sources.getMemoryBuffer(Sources.getMainFileID())->getBuffer();
  LastComment = Main.begin();
}

std::unique_ptr<llvm::MemoryBuffer> Expansions::withPlaces(StringRef Text, StringRef Path) {
  std::string Marked, File = ";" + std::to_string(Files.size()) + ":";
  Files.emplace_back(Path);
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Text, '\n'))
    (((Marked += Line) += File) += std::to_string(++Number)) += '\n';
  // LLVM's AMDGPU parser loops for ever if the text ends inside a string or a comment. This line
  // ends either, with an error, and is otherwise a comment itself.
  Marked += "; */ unclosed_comment ; \"\n";
  return llvm::MemoryBuffer::getMemBufferCopy(Marked, Path);
}

void Expansions::supplyInclude(StringRef Name, StringRef Path, StringRef Text) {
  auto OneFile = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  std::ignore = OneFile->setCurrentWorkingDirectory("/");
  Included.push_back(withPlaces(Text, Path));
  OneFile->addFileNoOwn(Name, 0, *Included.back());
  Sources.setVirtualFileSystem(OneFile);
}

void Expansions::supplyBytes() { Sources.setVirtualFileSystem(llvm::vfs::getRealFileSystem()); }

void Expansions::noteNewTexts() {
  for (; KnownTexts < Sources.getNumBuffers(); Repetition = nullptr) {
    StringRef Text = Sources.getMemoryBuffer(++KnownTexts)->getBuffer();
    const char *AskedAt = Repetition ? Repetition : LastComment;
    const Expansion *Outer = expansionAt(AskedAt);
    Expanded[Text.end()] = {Text, AskedAt, Outer ? Outer->Root : AskedAt};
  }
}

void Expansions::noteComment(const char *At) {
  noteNewTexts();
  LastComment = At;
}

void Expansions::noteRepetition(const char *At) {
  noteNewTexts();
  Repetition = At;
}

const Expansions::Expansion *Expansions::expansionAt(const char *At) const {
  auto Found = Expanded.lower_bound(At);
  return Found != Expanded.end() && At >= Found->second.Text.begin() ? &Found->second : nullptr;
}

const char *Expansions::rootOf(const char *At) {
  noteNewTexts();
  // Some errors have no place.
  if (!isInMain(At) && !expansionAt(At))
    At = LastComment;
  const Expansion *Within = expansionAt(At);
  return Within ? Within->Root : At;
}

std::vector<Region> Expansions::stepsTo(const char *At) const {
  std::vector<Region> Steps;
  for (const Expansion *Within; (Within = expansionAt(At)); At = Within->AskedAt) {
    size_t Start = Within->Text.rfind('\n', At - Within->Text.begin()) + 1;
    auto [Line, Place] = Within->Text.substr(Start).split('\n').first.rsplit(';');
    auto [File, Number] = Place.split(':');
    if (unsigned Index = 0, LineNumber = 0; !File.getAsInteger(10, Index) && Index < Files.size() &&
                                            !Number.getAsInteger(10, LineNumber))
      Steps.push_back({.File = Files[Index], .Line = LineNumber, .LineText = Line.trim().str()});
  }
  std::ranges::reverse(Steps);
  return Steps;
}

} // namespace amdgpulint
