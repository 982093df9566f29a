#include "driver/check/Review.h"

#include "driver/compile/Recompiler.h"

namespace amdgpulint {

llvm::Error reviewDumps(Recompiler &Past, Review &Judge, Inspector &Rules) {
  // The end tells what the functions are.
  std::map<Position, Functions> Taken;
  Position End = Past.passes().end();
  if (llvm::Error Failure = Past.snapshots(End).moveInto(Taken[End]))
    return Failure;
  std::vector<llvm::StringRef> Names;
  llvm::append_range(Names, llvm::make_first_range(Taken[End]));
  if (Names.empty())
    return llvm::Error::success();
  for (Position At : Judge.stops().drop_back())
    if (llvm::Error Failure = Past.snapshots(At, Names).moveInto(Taken[At])) {
      std::string Reason = llvm::toString(std::move(Failure));
      for (const Inspection &Step : Judge.plan())
        if (Step.At == At || Step.Since == At)
          Rules.notChecked({.Reason = Reason, .Rule = Step.Rule->name().str()});
    }
  for (llvm::StringRef Name : Names)
    for (auto &[At, Snapshots] : Taken)
      if (auto *Found = Snapshots.find(Name.str()); Found != Snapshots.end())
        Judge.take(At, Found->second);
  return llvm::Error::success();
}

} // namespace amdgpulint
