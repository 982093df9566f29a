#include "driver/input/ir/IrListing.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace amdgpulint {

std::optional<Region> sourceOf(const llvm::DILocation *Location) {
  if (!Location)
    return std::nullopt;
  return sourceRegion(Location->getDirectory(), Location->getFilename(), Location->getLine(),
                      Location->getColumn());
}

/// Passes may have changed a function that was read from bitcode, so it is read once more.
std::string IrListing::print(const Function &F) const {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  if (!From.File) {
    Live.print(Out);
    return Result;
  }
  llvm::LLVMContext Context;
  auto Module = llvm::expectedToOptional(llvm::getLazyBitcodeModule(From.File->bytes(), Context));
  llvm::Function *Original = Module ? (*Module)->getFunction(F.Name) : nullptr;
  if (Original && !llvm::errorToBool(Original->materialize()))
    Original->print(Out);
  return Result;
}

Step IrListing::locate(const Function &F, Place At, Outcome &Into) const {
  if (From.File && From.File->isText()) {
    if (!Text)
      Text.emplace(From.File->path(), From.File->text());
  } else {
    std::string Name = From.ListingName + " (" + F.Name + ")";
    if (!Text)
      Text.emplace(Name, Printed = print(F));
    Into.Listings.try_emplace(Name, Printed);
  }
  return {.Code = Text->locateAsWritten(F, F[At.Instr]), .Source = sourceOf(Locations[At.Instr])};
}

} // namespace amdgpulint
