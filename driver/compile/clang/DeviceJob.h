/// \file
/// What a compiler's driver would run for each GPU, as `-###` tells. hipcc, amdclang++ and clang
/// differ in what they add to a command, but all end in clang's `-cc1`.
#pragma once

#include "checkers/model/Target.h"
#include "driver/support/AssemblerOptions.h"
#include "driver/support/CompileCommand.h"

#include "llvm/Support/Error.h"

namespace amdgpulint {

struct DeviceJob {
  /// clang itself.
  std::string Executable;
  /// From `-cc1` on, without the action, the input and every file that it would write.
  std::vector<std::string> Arguments;
  /// As `-x` takes it.
  std::string Language, File;
  std::string Triple, Cpu, Features;
  /// It writes bitcode, of which a linker makes the code.
  bool LeavesCodeToLinker = false;
  /// For assembly.
  AssemblerOptions Assembler;

  bool isAssembly() const { return Language.starts_with("assembler"); }
  bool hasLocations() const;
  Target chip() const { return Target::named(Cpu, Features); }
  /// As `--offload-arch` takes it: `gfx90a:xnack-`.
  std::string targetId() const;
};

/// Reads what `-###` prints. Fails if that is an error, or not what clang prints.
llvm::Expected<std::vector<DeviceJob>> parseDeviceJobs(llvm::StringRef Log);

/// \name These run the user's compiler in the working directory.
/// @{
llvm::Expected<std::vector<DeviceJob>> deviceJobsOf(const CompileCommand &Command);

/// The text that the job's back end or assembler is given: optimised IR, or
/// preprocessed assembly. \p Program is what errors call the compiler.
llvm::Expected<std::string> runFrontEnd(const DeviceJob &Job, const std::string &Program,
                                        bool AddsLocations = false);
/// @}

/// The `-cc1` arguments that compile the IR from `runFrontEnd` to assembly, but for the file.
std::vector<std::string> backEndArguments(const DeviceJob &Job);

/// \p Command as a user would type it to have \p Job stop where llc's option \p Stop says.
std::vector<std::string> commandToStop(const CompileCommand &Command, const DeviceJob &Job,
                                       const std::string &Stop);

} // namespace amdgpulint
