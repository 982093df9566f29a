/// \file
/// Shows the instructions of a code object, as excerpts that are disassembled on demand.
#pragma once

#include "driver/input/mc/CodeReader.h"

namespace amdgpulint {

struct DebugInfo;

/// What the listings of one code object's sections share.
struct ListedObject {
  /// What excerpts are named after: the file, and the code object in it.
  std::string Name;
  llvm::StringRef Elf;
  CodeReader &Reader;
  /// Read when a finding first needs it.
  std::shared_ptr<DebugInfo> Debug;
};

/// It must not outlive its arguments.
class BinaryListing final : public SectionListing {
public:
  BinaryListing(ListedObject &Object, const CodeSection &Section)
      : Object(Object), Section(Section) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override;
  std::string describe(uint32_t Offset) const override;

private:
  std::string lineOf(const Function &F, InstrId I) const;

  ListedObject &Object;
  const CodeSection &Section;
  /// By offset. A finding names most of its instructions twice.
  mutable std::map<uint32_t, std::string> Located;
};

} // namespace amdgpulint
