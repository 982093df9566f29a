#include "checkers/model/Synchronization.h"

#include "llvm/ADT/StringSwitch.h"

#include <algorithm>

using llvm::StringRef;

namespace amdgpulint {

void Synchronization::setScope(StringRef Name) {
  bool IsLimited = Name.consume_back("one-as");
  OneAddressSpace = IsLimited && (OneAddressSpace || !isAtomic());
  Among = std::max(Among, llvm::StringSwitch<Scope>(Name.rtrim('-'))
                              .Cases({"singlethread", "wavefront"}, Scope::Wave)
                              .Case("workgroup", Scope::Workgroup)
                              .Case("cluster", Scope::Cluster)
                              .Case("agent", Scope::Agent)
                              .Case("", Scope::System)
                              .Default(Scope::Unknown));
}

bool Synchronization::addOrdering(StringRef Name) {
  bool Both = Name == "acq_rel" || Name == "seq_cst";
  Acquires |= Both || Name == "acquire";
  Releases |= Both || Name == "release";
  bool Coheres = Both || Name == "acquire" || Name == "release" || Name == "monotonic";
  IsCoherent |= Coheres;
  return Coheres || Name == "unordered";
}

void Synchronization::addTag(StringRef Prefix, StringRef Suffix) {
  // The tag was renamed between releases.
  if (Prefix != "amdgpu-as" && Prefix != "amdgpu-synchronize-as")
    return;
  TaggedLocal |= Suffix == "local";
  TaggedGlobal |= Suffix == "global";
}

} // namespace amdgpulint
