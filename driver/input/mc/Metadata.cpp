#include "driver/input/mc/Metadata.h"

#include "driver/input/Yaml.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SourceMgr.h"

using llvm::StringRef;
using llvm::msgpack::Type;

namespace amdgpulint {
namespace {

/// A MessagePack value, which is read as it is walked. A binary's metadata can be larger than its
/// code, so no tree is built.
class Packed {
public:
  explicit Packed(llvm::msgpack::Reader &In) : In(In) {
    if (!llvm::expectedToOptional(In.read(Head)).value_or(false))
      Head.Kind = Type::Empty;
    Left = childrenOf(Head);
  }
  Packed(const Packed &) = delete;
  ~Packed() {
    for (llvm::msgpack::Object Skipped;
         Left && llvm::expectedToOptional(In.read(Skipped)).value_or(false); --Left)
      Left += childrenOf(Skipped);
  }

  bool hasMore(Type Kind) const { return Head.Kind == Kind && Left; }
  Packed &next(std::optional<Packed> &Into) {
    Into.emplace(In);
    Left = Into->Head.Kind == Type::Empty || !Left ? 0 : Left - 1;
    return *Into;
  }

  llvm::msgpack::Object Head;

private:
  static uint64_t childrenOf(const llvm::msgpack::Object &O) {
    return O.Kind == Type::Map ? 2 * O.Length : O.Kind == Type::Array ? O.Length : 0;
  }

  llvm::msgpack::Reader &In;
  uint64_t Left;
};

/// \name For both encodings, the functions that `Yaml.h` has for one.
/// @{
using amdgpulint::forEachItem;
using amdgpulint::forEachKey;
using amdgpulint::scalar;

StringRef scalar(Packed *Node) { return Node->Head.Kind == Type::String ? Node->Head.Raw : ""; }

void forEachKey(Packed *Node, llvm::function_ref<void(StringRef, Packed *)> Visit) {
  for (std::optional<Packed> Child; Node->hasMore(Type::Map);) {
    StringRef Key = scalar(&Node->next(Child));
    Visit(Key, &Node->next(Child));
  }
}

void forEachItem(Packed *Node, llvm::function_ref<void(Packed *)> Visit) {
  for (std::optional<Packed> Child; Node->hasMore(Type::Array);)
    Visit(&Node->next(Child));
}

std::optional<uint64_t> numberOf(Packed *Node) {
  return Node->Head.Kind == Type::UInt      ? std::optional(Node->Head.UInt)
         : Node->Head.Kind == Type::Boolean ? std::optional<uint64_t>(Node->Head.Bool)
                                            : std::nullopt;
}

std::optional<uint64_t> numberOf(llvm::yaml::Node *Node) {
  std::string Text = scalar(Node);
  uint64_t Number = Text == "true";
  return Number || llvm::to_integer(Text, Number) ? std::optional(Number) : std::nullopt;
}
/// @}

template <typename Node> uint64_t endOfArgument(Node Argument) {
  uint64_t End = 0;
  forEachKey(Argument, [&](StringRef Key, Node Value) {
    if (Key == ".offset" || Key == ".size")
      End = llvm::SaturatingAdd(End, numberOf(Value).value_or(0));
  });
  return End;
}

template <typename Node> void readKernel(Node Entry, MetadataByKernel &Into) {
  KernelMetadata Read;
  std::string Symbol;
  forEachKey(Entry, [&](StringRef Key, Node Value) {
    if (auto *Count = llvm::StringSwitch<std::optional<uint64_t> *>(Key)
                          .Case(".vgpr_count", &Read.Vgprs)
                          .Case(".sgpr_count", &Read.Sgprs)
                          .Case(".private_segment_fixed_size", &Read.StackBytes)
                          .Case(".group_segment_fixed_size", &Read.LdsBytes)
                          .Case(".kernarg_segment_size", &Read.ArgumentBytes)
                          .Case(".wavefront_size", &Read.WaveSize)
                          .Case(".max_flat_workgroup_size", &Read.MostWorkItems)
                          .Default(nullptr))
      *Count = numberOf(Value);
    else if (Key == ".symbol")
      Symbol = scalar(Value);
    else if (Key == ".uses_dynamic_stack")
      Read.HasDynamicStack = numberOf(Value).value_or(0);
    else if (Key == ".vgpr_spill_count")
      Read.CountsSpills = true;
    else if (Key == ".args")
      forEachItem(Value, [&](Node Argument) {
        Read.ArgumentsEnd = std::max(Read.ArgumentsEnd, endOfArgument(Argument));
      });
  });
  if (StringRef Name = Symbol; Name.consume_back(".kd"))
    Into[Name] = Read;
}

template <typename Node> void readKernels(Node Root, MetadataByKernel &Into) {
  forEachKey(Root, [&](StringRef Key, Node Value) {
    if (Key == "amdhsa.kernels")
      forEachItem(Value, [&](Node Entry) { readKernel(Entry, Into); });
  });
}

} // namespace

void readPackedMetadata(StringRef Bytes, MetadataByKernel &Into) {
  llvm::msgpack::Reader In(Bytes);
  Packed Root(In);
  readKernels(&Root, Into);
}

void readMetadataText(StringRef Text, MetadataByKernel &Into) {
  std::string Plain;
  for (StringRef Line : llvm::split(Text, '\n'))
    (Plain += Line.split(';').first.split("//").first) += '\n';
  llvm::SourceMgr Sources;
  Sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  llvm::yaml::Stream Stream(Plain, Sources);
  readKernels(Stream.begin()->getRoot(), Into);
}

} // namespace amdgpulint
