/// \file
/// Reads the functions of code objects into the model. Assembly comes this way too, once assembled.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/Source.h"
#include "driver/input/mc/CodeObject.h"
#include "driver/input/mc/Decoder.h"
#include "driver/support/AssemblerOptions.h"

namespace amdgpulint {

/// A listing of one section, in which an instruction's origin is its offset.
class SectionListing : public Listing {
public:
  /// For a message: "line 12", "0x1f00".
  virtual std::string describe(uint32_t Offset) const = 0;
  /// Bytes do not show whether they were compiled or written by hand.
  FaultOrigin writerOf(const Function & /*F*/, InstrId /*I*/) const override {
    return FaultOrigin::Unknown;
  }
};

/// Takes what a reader of encoded code finds.
struct CodeSink {
  std::function<bool(llvm::StringRef Function)> Wants;
  std::function<void(const Snapshot &)> Take;
  std::function<void(Unchecked)> Refuse;
};

/// Keeps its decoders from one code object to the next, since their encodings repeat too.
class CodeReader {
public:
  using ListingFor = llvm::function_ref<std::shared_ptr<SectionListing>(const CodeSection &)>;

  /// The chip of \p Object must pass `checkDecodable`. Returns whether it holds any code.
  bool read(const CodeObject &Object, ListingFor Lister, const CodeSink &Sink);

  Decoder &decoderFor(const Target &Chip);

private:
  /// Also sets the wave size of \p Chip, which \p IsDefault says that nothing in the file has
  /// shown.
  std::vector<Slot> decode(const Span &Where, const CodeSection &Section, Target &Chip,
                           bool IsDefault);

  std::map<std::pair<std::string, unsigned>, Decoder> Decoders;
};

/// Reads assembly or a listing of disassembly. \p Asked is the chip for text that names none. It
/// fails if the text holds no code; what cannot be checked goes to \p Sink.
llvm::Error readAssembly(const Source &Input, const Target &Asked, const CodeSink &Sink,
                         const AssemblerOptions &Options = {});

} // namespace amdgpulint
