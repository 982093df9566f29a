#include "driver/compile/clang/Preprocessed.h"

#include "llvm/ADT/StringExtras.h"

#include <optional>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// `#line` may name any number. Past this many blank lines in all, numbers are no longer kept.
constexpr size_t MostPadding = 1 << 22;

/// `# 12 "file" 1`
struct LineMarker {
  unsigned Line = 0;
  std::string File;
  bool Enters = false, Returns = false;
};

std::optional<LineMarker> markerIn(StringRef Line) {
  LineMarker Found;
  if (!Line.consume_front("# ") || Line.consumeInteger(10, Found.Line) ||
      !Line.consume_front(" \""))
    return std::nullopt;
  auto [Name, Flags] = Line.rsplit('"');
  for (; !Name.empty(); Name = Name.substr(1)) {
    // A byte that is not ASCII is written as three octal digits.
    if (uint8_t Byte = 0; Name.consume_front("\\") && !Name.take_front(3).getAsInteger(8, Byte)) {
      Found.File += static_cast<char>(Byte);
      Name = Name.substr(2);
    } else {
      Found.File += Name.take_front(1);
    }
  }
  Found.Enters = Flags.starts_with(" 1");
  Found.Returns = Flags.starts_with(" 2");
  return Found;
}

class Splitter {
public:
  explicit Splitter(StringRef Directory) : Directory(Directory) {}

  void take(StringRef Line) {
    std::optional<LineMarker> Marker = markerIn(Line);
    if (!Marker)
      return Line.trim().empty() ? void(++Open.back().Next) : write(Line);
    if (Marker->Enters)
      Open.emplace_back();
    else if (Marker->Returns && Open.size() > 1)
      close(Marker->Line);
    if (Open.back().File.Original.empty())
      Open.back().File.Original = Marker->File;
    Open.back().Next = Marker->Line;
  }

  std::vector<PreprocessedFile> finish() {
    while (Open.size() > 1)
      close(0);
    Closed.insert(Closed.begin(), std::move(Open.back().File));
    return std::move(Closed);
  }

private:
  struct OpenFile {
    PreprocessedFile File;
    /// How many lines it has, and the number that the next one had.
    unsigned Lines = 0, Next = 1;
  };

  void write(const llvm::Twine &Line) {
    OpenFile &Into = Open.back();
    for (; Into.Lines + 1 < Into.Next && Padding < MostPadding; ++Padding, ++Into.Lines)
      Into.File.Text += '\n';
    (Into.File.Text += Line.str()) += '\n';
    ++Into.Lines;
    ++Into.Next;
  }

  /// \p NextLine is the one after the `#include`.
  void close(unsigned NextLine) {
    PreprocessedFile Done = std::move(Open.back().File);
    Open.pop_back();
    if (Done.Text.empty())
      return;
    Done.Copy = (Directory + "/included-" + llvm::Twine(Closed.size()) + ".s").str();
    Open.back().Next = std::max(NextLine, 1U) - 1;
    write(".include \"" + Done.Copy + "\"");
    Closed.push_back(std::move(Done));
  }

  StringRef Directory;
  std::vector<OpenFile> Open{1};
  std::vector<PreprocessedFile> Closed;
  size_t Padding = 0;
};

} // namespace

std::vector<PreprocessedFile> splitPreprocessed(StringRef Output, StringRef Directory) {
  Splitter Files(Directory);
  for (StringRef Line : llvm::split(Output, '\n'))
    Files.take(Line);
  return Files.finish();
}

} // namespace amdgpulint
