#include "driver/report/Fingerprint.h"

#include "driver/input/TargetId.h"
#include "driver/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

std::string hashOf(std::vector<std::string> Parts, const Input &In, const Check *From,
                   BaselineVersion Version) {
  Parts.push_back(llvm::sys::path::filename(In.Path).str());
  if (From && From->RunLine && Version == BaselineVersion::First)
    llvm::append_range(Parts, From->Task.LlcArguments);
  else if (From && From->RunLine)
    Parts.push_back(From->Identity);
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(Parts, "\n")), /*LowerCase=*/true, 16);
}

} // namespace

std::string shapeOf(const Input &In, const Check &From, const LocatedFinding &Found, Level Severity,
                    BaselineVersion Version) {
  std::string Cpu = Version == BaselineVersion::First ? Found.Cpu : numberedCpu(Found.Cpu).str();
  return hashOf({Found.Rule, Found.Function, Cpu, Found.Signature, nameOf(Severity).str()}, In,
                &From, Version);
}

std::string shapeOf(const Input &In, const Check *From, const Unchecked &Gap,
                    BaselineVersion Version) {
  std::vector<std::string> Parts = {Gap.Rule, Gap.Function};
  if (Version == BaselineVersion::First)
    llvm::append_range(Parts, lastingWords(Gap.Reason));
  else if (Gap.Function.empty())
    // The program may go by another name the next time.
    llvm::copy_if(lastingWords(StringRef(Gap.Reason).split("  Try: ").first),
                  std::back_inserter(Parts), [](StringRef Word) { return !Word.contains("llc"); });
  return hashOf(std::move(Parts), In, From, Version);
}

std::vector<std::string> lastingWords(StringRef Reason) {
  std::vector<std::string> Words;
  for (StringRef Word : llvm::split(Reason.split(HintMark).first, ' '))
    if (Word.find_first_of("/.0123456789") == StringRef::npos)
      Words.push_back(Word.str());
  return Words;
}

} // namespace amdgpulint
