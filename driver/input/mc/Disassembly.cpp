#include "driver/input/mc/AssemblyText.h"

#include "driver/input/mc/Decoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Entry points are aligned to this.
constexpr uint64_t EntryAlignment = 256;
constexpr uint64_t LongestInstruction = 16;

/// The number of a section, and an address in it.
using Place = std::pair<unsigned, uint64_t>;

struct Line {
  enum Kind : uint8_t { Other, Section, Heading, Instruction, Zeros } Is = Other;
  /// The name, or the instruction without its comment.
  StringRef Text;
  std::optional<uint64_t> Address;
  llvm::SmallVector<uint32_t, 2> Words;
  /// Addresses start again in each section.
  unsigned SectionNumber = 0;

  Place place() const { return {SectionNumber, *Address}; }
  std::optional<Place> target() const {
    if (Words.empty() || !(Text.starts_with("s_branch ") || Text.starts_with("s_cbranch_")))
      return std::nullopt;
    return Place(SectionNumber, *Address + 4 + 4 * static_cast<int16_t>(Words[0]));
  }

  /// A literal in a sum of addresses that would fit the instruction itself. To leave it out would
  /// move the code, and with it the targets of long branches.
  bool hasSmallLiteral() const {
    return Words.size() == 2 && (Text.starts_with("s_add") || Text.starts_with("s_sub")) &&
           !Text.contains("0x");
  }
};

/// `s_endpgm    // 000000001700: BF810000`
Line readInstruction(StringRef Text) {
  // The true name of a VGPR may end right before the comment: `v0 /*v256*/// 1700: ...`.
  size_t End = Text.find("//");
  if (End != StringRef::npos && Text.take_front(End).ends_with("*"))
    ++End;
  StringRef Code = Text.take_front(End), Comment = Text.substr(End).substr(2);
  Line L{Line::Instruction, Code.rtrim()};
  uint64_t Address = 0;
  if (Comment = Comment.ltrim(); Comment.consumeInteger(16, Address) || !Comment.consume_front(":"))
    return L;
  L.Address = Address;
  for (uint32_t Word = 0; !(Comment = Comment.ltrim()).consumeInteger(16, Word);)
    L.Words.push_back(Word);
  return L;
}

Line readLine(StringRef Text) {
  if (Text.consume_front("Disassembly of section "))
    return {Line::Section, Text.rtrim(':')};
  if (Text == "...")
    return {Line::Zeros};
  // The command, if it was pasted too; the title; a relocation, as `-r` shows them.
  if (Text.contains("objdump ") || Text.contains("objdump-") || Text.contains("file format ") ||
      Text.contains(" R_AMDGPU_"))
    return {};
  auto [Number, Rest] = llvm::getToken(Text);
  if (uint64_t Address = 0; !Number.getAsInteger(16, Address) && Rest.consume_back(":"))
    return {Line::Heading, Rest.trim().ltrim('<').rtrim('>'), Address};
  if (Text.starts_with("<") && Text.consume_back(">:"))
    return {Line::Heading, Text.drop_front()};
  return Text.empty() ? Line() : readInstruction(Text);
}

class Rewriter {
public:
  Rewriter(StringRef Listing, const Target &Chip) {
    if (Chip.has(feature::VgprBanks) && !llvm::errorToBool(checkDecodable(Chip)))
      Printer.emplace(Chip);
    unsigned Sections = 0;
    for (StringRef Text : llvm::split(Listing, '\n')) {
      Line &L = Lines.emplace_back(readLine(withoutLineNumber(Text).rtrim()));
      L.SectionNumber = Sections += L.Is == Line::Section;
      if (std::optional<Place> Target = L.target())
        Targets.insert(*Target);
    }
  }

  std::string rewrite() {
    for (const Line &L : Lines) {
      if (L.Is == Line::Section)
        startSection(L);
      else if (L.Is == Line::Heading)
        addHeading(L);
      else if (L.Is == Line::Instruction)
        addInstruction(L);
      else if (L.Is == Line::Zeros)
        skipZeros(L);
      Out << '\n';
    }
    // A branch out of the listing then loses only its own function.
    Out << ".section .elsewhere\n";
    for (Place Target : Targets)
      if (!Defined.contains(Target))
        Out << label(Target) << ":\n";
    return Result + Declarations;
  }

private:
  void startSection(const Line &L) {
    Out << llvm::formatv(".section {0},\"ax\",@progbits,unique,{1}", quoted(L.Text),
                         L.SectionNumber);
    Previous = nullptr;
    // Code that has no symbol is headed by its section's name, which the assembler has taken.
    ++Names[L.Text];
  }

  /// `...` stands for as many zeros as fit between the addresses on either side of it.
  void skipZeros(const Line &L) {
    const Line *End = std::to_address(Lines.end());
    const Line *Next = std::find_if(&L + 1, End, [](const Line &N) { return N.Is != Line::Other; });
    if (Previous && Next != End && Next->Address > Previous->Address)
      Out << ".zero " << *Next->Address - *Previous->Address - 4 * Previous->Words.size();
  }

  /// A heading may be any label. Control flow tells most functions apart, but not one that the
  /// code before it seems to run into: padding, or a call that never returns.
  bool startsFunction(const Line &L) const {
    if (!L.Address || Targets.contains(L.place()))
      return false;
    return !Previous || (*L.Address % EntryAlignment == 0 &&
                         llvm::is_contained({"s_nop", "s_code_end", "s_swappc_b64"},
                                            llvm::getToken(Previous->Text).first));
  }

  void addHeading(const Line &L) {
    unsigned Earlier = Names[L.Text]++;
    std::string Name = quoted(Earlier ? (L.Text + "." + llvm::Twine(Earlier)).str() : L.Text.str());
    Out << Name << ':';
    if (startsFunction(L))
      Declarations += ".type " + Name + ",@function\n";
  }

  /// Branches get labels, and so survive lines that were added or taken out.
  void addInstruction(const Line &L) {
    if (L.Address) {
      // A target whose own line was taken out passes to the next.
      auto First =
          Previous ? Targets.upper_bound(Previous->place()) : Targets.lower_bound(L.place());
      for (; First != Targets.end() && *First <= L.place(); ++First)
        if (Defined.insert(*First).second)
          Out << label(*First) << ": ";
    }
    // What follows a word that objdump could not decode may be the rest of that instruction.
    if (L.Address && L.Text.starts_with(".long"))
      OutOfStepUntil = {L.SectionNumber, *L.Address + LongestInstruction};
    if (L.Address && !L.Words.empty() && !L.target() &&
        (L.place() < OutOfStepUntil || isPackedAsEncoded(L)))
      Out << ".long "
          << llvm::join(llvm::map_range(L.Words, [](uint32_t W) { return std::to_string(W); }),
                        ", ");
    else if (std::optional<Place> Target = L.target())
      Out << llvm::getToken(L.Text).first << ' ' << label(*Target);
    else if (L.Words.size() == 1 && L.Words[0] == 0)
      // Padding, which shows as an instruction that gfx9's assembler refuses.
      Out << ".long 0";
    else if (L.hasSmallLiteral())
      Out << ".long " << L.Words[0] << ", " << L.Words[1];
    else
      Out << L.Text;
    if (L.Address)
      Previous = &L;
  }

  /// On gfx1250, LLVM 22 prints packed operations on SGPRs that it refuses to assemble. Their
  /// encoding serves as well, unless the text has been edited.
  bool isPackedAsEncoded(const Line &L) const {
    if (!Printer || !L.Text.starts_with("v_pk_") || !L.Text.contains("s["))
      return false;
    std::string Text;
    for (StringRef Rest = L.Text; !Rest.empty(); Rest = Rest.split("*/").second)
      Text += Rest.split(" /*").first;
    return Text ==
           Printer->print({reinterpret_cast<const uint8_t *>(L.Words.data()), 4 * L.Words.size()});
  }

  static std::string label(Place At) { return llvm::formatv(".L{0}_{1:x-}", At.first, At.second); }

  static std::string quoted(StringRef Name) {
    std::string Plain = Name.str();
    llvm::replace(Plain, '"', '\'');
    llvm::replace(Plain, '\\', '/');
    return '"' + Plain + '"';
  }

  std::vector<Line> Lines;
  std::set<Place> Targets, Defined;
  llvm::StringMap<unsigned> Names = {{".text", 1}, {".elsewhere", 1}};
  /// The last instruction with an address so far in this section.
  const Line *Previous = nullptr;
  Place OutOfStepUntil;
  std::optional<Decoder> Printer;
  std::string Result, Declarations;
  llvm::raw_string_ostream Out{Result};
};

} // namespace

StringRef withoutLineNumber(StringRef Line) {
  Line = Line.ltrim();
  StringRef Number = Line.take_while(llvm::isDigit), Rest = Line.drop_front(Number.size());
  // The address in a heading is longer.
  if (Number.empty() || Number.size() >= 8)
    return Line;
  return Rest.ltrim(":.|)").ltrim().ltrim('|').ltrim();
}

std::string assemblyOfListing(StringRef Listing, const Target &Chip) {
  return Rewriter(Listing, Chip).rewrite();
}

} // namespace amdgpulint
