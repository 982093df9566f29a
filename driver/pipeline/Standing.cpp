#include "driver/pipeline/Standing.h"

#include "driver/input/mir/MirReader.h"
#include "driver/pipeline/IrModule.h"

namespace amdgpulint {

llvm::Error readStanding(const Source &File, const LlcArguments &Arguments, const Inspector &Rules,
                         llvm::function_ref<void(Snapshot)> Each) {
  std::string Cpu = Arguments.value("mcpu").str();
  if (File.kind() != InputKind::Mir)
    return readIrFile({.Code = File,
                       .EveryFunction = true,
                       .Verify = true,
                       .Cpu = Cpu,
                       .Features = Arguments.features()},
                      [&](Snapshot Code) {
                        if (Rules.wants(Code.function().Name))
                          Each(std::move(Code));
                      });
  MirText Mir{.Name = File.path(),
              .Text = File.text(),
              .Cpu = Cpu,
              .Features = Arguments.features(),
              .Wants = [&](llvm::StringRef Name) { return Rules.wants(Name); }};
  if (Rules.job().Finished)
    Mir.Done = Progress::complete();
  return readMir(Mir, Each);
}

} // namespace amdgpulint
