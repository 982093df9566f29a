#include "checkers/model/Synchronization.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace amdgpulint {

void Synchronization::setScope(StringRef Name) {
  OneAddressSpace = Name.consume_back("one-as");
  Among = llvm::StringSwitch<Scope>(Name.rtrim('-'))
              .Cases({"singlethread", "wavefront"}, Scope::Wave)
              .Case("workgroup", Scope::Workgroup)
              .Cases({"cluster", "agent", ""}, Scope::Device)
              .Default(Scope::Unknown);
}

bool Synchronization::addOrdering(StringRef Name) {
  bool Both = Name == "acq_rel" || Name == "seq_cst";
  Acquires |= Both || Name == "acquire";
  Releases |= Both || Name == "release";
  return Both || llvm::is_contained({"acquire", "release", "monotonic", "unordered"}, Name);
}

void Synchronization::addTag(StringRef Prefix, StringRef Suffix) {
  // The tag was renamed between releases.
  if (Prefix != "amdgpu-as" && Prefix != "amdgpu-synchronize-as")
    return;
  TaggedLocal |= Suffix == "local";
  TaggedGlobal |= Suffix == "global";
}

} // namespace amdgpulint
