#include "driver/compile/InputPlaces.h"

#include "driver/compile/Excerpt.h"
#include "driver/input/mir/MirReader.h"

namespace amdgpulint {
namespace {

class TiedListing final : public Listing {
public:
  TiedListing(std::shared_ptr<const Listing> Own, std::shared_ptr<InputPlaces> Places,
              std::shared_ptr<const void> Text)
      : Text(std::move(Text)), Own(std::move(Own)), Places(std::move(Places)) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override {
    return Own->locate(F, At, Into);
  }
  std::optional<Region> locateInInput(const Function &F, Place At) const override {
    return Places->find(F, At);
  }

private:
  std::shared_ptr<const void> Text;
  std::shared_ptr<const Listing> Own;
  std::shared_ptr<InputPlaces> Places;
};

} // namespace

Snapshot InputPlaces::tie(Snapshot Code, std::shared_ptr<const void> Text) {
  Code.Text = std::make_shared<TiedListing>(Code.Text, shared_from_this(), std::move(Text));
  return Code;
}

std::optional<Region> InputPlaces::find(const Function &F, Place At) {
  if (Input.kind() != InputKind::Mir)
    return std::nullopt;
  if (!MirFunctions) {
    MirFunctions.emplace();
    llvm::consumeError(readMir({.Name = Input.path(), .Text = Input.text()}, [&](Snapshot Code) {
      MirFunctions->try_emplace(Code.function().Name, std::move(Code));
    }));
  }
  auto Found = MirFunctions->find(F.Name);
  if (Found == MirFunctions->end())
    return std::nullopt;
  const Snapshot &Written = Found->second;
  std::optional<InstrId> Same = counterpart(F, At.Instr, Written.function());
  if (!Same)
    return std::nullopt;
  Outcome Unused;
  return Written.Text->locate(Written.function(), *Same, Unused).Code;
}

} // namespace amdgpulint
