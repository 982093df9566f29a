#include "driver/input/mir/MirBody.h"

#include "driver/input/mir/MirMemory.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// In a pass log, a line may start with its place in the live intervals: `128B`.
StringRef withoutSlotIndex(StringRef Line) {
  StringRef Rest = Line.drop_while(llvm::isDigit);
  return Rest.size() < Line.size() && Rest.consume_front("B") ? trimmed(Rest) : Line;
}

class BodyReader {
public:
  BodyReader(StringRef Body, bool IsLog, MirOperandReader &Operands, Function &F)
      : Body(Body), IsLog(IsLog), Operands(Operands), F(F) {}

  std::optional<SyntaxError> run() {
    for (StringRef Line : llvm::split(Body, '\n'))
      if (std::optional<SyntaxError> Failure = readLine(withoutSlotIndex(trimmed(Line))))
        return Failure;
    for (BlockId B : llvm::seq<BlockId>(F.Blocks.size()))
      if (std::optional<SyntaxError> Failure = link(B))
        return Failure;
    F.finish();
    return std::nullopt;
  }

private:
  struct Successors {
    /// Where they are listed; null if they are left to be inferred.
    const char *ListedAt = nullptr;
    llvm::SmallVector<uint32_t, 2> Numbers;
  };

  std::optional<SyntaxError> readLine(StringRef Line) {
    if (Line.empty() || Line.starts_with(";") || Line.starts_with("}"))
      return std::nullopt;
    if (Line.starts_with("bb."))
      return readLabel(Line);
    if (F.Blocks.empty())
      return SyntaxError{Line.begin(), "expected a block label, such as bb.0:"};
    if (Line.starts_with("successors:"))
      return readSuccessors(Line);
    if (F.LiveIns && F.Blocks.size() == 1 && Line.starts_with("liveins:"))
      for (StringRef Name : llvm::drop_begin(llvm::split(Line.split(';').first, '$')))
        F.LiveIns->push_back(Register::named(Name));
    // `liveins:`, and any such list that a later release adds.
    if (llvm::isLower(Line.front()) && Line.take_until(llvm::isSpace).ends_with(":"))
      return std::nullopt;
    return readInstruction(Line);
  }

  std::optional<SyntaxError> readLabel(StringRef Line) {
    StringRef Rest = Line.drop_front(3);
    uint32_t Number = 0;
    if (Rest.consumeInteger(10, Number) || !Rest.contains(':'))
      return SyntaxError{Line.begin(), "expected a block label, such as bb.0:"};
    if (!BlockOfNumber.try_emplace(Number, F.Blocks.size()).second)
      return SyntaxError{Line.begin(), "bb." + std::to_string(Number) + " is defined twice"};
    Block &B = F.openBlock();
    Listed.emplace_back();
    if (Rest.consume_front(".") || (Rest.consume_front(" (%ir-block.") && Rest.starts_with("\"")))
      B.IrName = StringRef(readLlvmName(Rest)).copy(*F.Arena);
    return std::nullopt;
  }

  std::optional<SyntaxError> readSuccessors(StringRef Line) {
    Listed.back().ListedAt = Line.data();
    for (StringRef Each : llvm::drop_begin(llvm::split(Line.split(';').first, "%bb.")))
      if (Each.consumeInteger(10, Listed.back().Numbers.emplace_back()))
        return SyntaxError{Each.begin(), "expected a number after %bb."};
    return std::nullopt;
  }

  std::optional<SyntaxError> readInstruction(StringRef Line) {
    if (std::optional<SyntaxError> Failure = splitInstruction(Line, Parts))
      return Failure;
    if (Parts.Opcode == "BUNDLE")
      return std::nullopt;
    llvm::MutableArrayRef<Operand> Read(F.Arena->Allocate<Operand>(Parts.Operands.size()),
                                        Parts.Operands.size());
    for (auto [Index, Text] : llvm::enumerate(Parts.Operands))
      if (auto Failure = Operands.read(Text, Index < Parts.Results, Read[Index]))
        return Failure;
    Instruction &I = F.append({.Op = &Opcode::named(Parts.Opcode),
                               .Operands = Read,
                               .Origin = static_cast<uint32_t>(Line.data() - Body.data())});
    // The function may have corrected the operands, in a copy that is ours to finish.
    Unresolved.emplace_back(const_cast<Operand *>(I.Operands.data()), I.Operands.size());
    Memory.read(Parts.Memory, I);
    return std::nullopt;
  }

  template <typename Number> std::optional<SyntaxError> toBlockId(Number &N, const char *At) {
    auto Found = BlockOfNumber.find(N);
    if (Found == BlockOfNumber.end())
      return SyntaxError{At, "there is no block bb." + std::to_string(N)};
    N = Found->second;
    return std::nullopt;
  }

  std::optional<SyntaxError> link(BlockId B) {
    auto &[ListedAt, Numbers] = Listed[B];
    for (uint32_t &Number : Numbers)
      if (std::optional<SyntaxError> Failure = toBlockId(Number, ListedAt))
        return Failure;
    for (InstrId I : F.Blocks[B].ids()) {
      for (Operand &O : Unresolved[I]) {
        Operands.resolve(O);
        if (O.Is != Operand::Kind::Block)
          continue;
        if (std::optional<SyntaxError> Failure = toBlockId(O.Value, Body.data() + F[I].Origin))
          return Failure;
        if (!ListedAt && !F[I].is(Role::Phi))
          Numbers.push_back(O.Value);
      }
    }
    if (!ListedAt && !IsLog && B + 1 < F.Blocks.size() && fallsThrough(F.body(B)))
      Numbers.push_back(B + 1);
    F.Blocks[B].Successors = std::move(Numbers);
    return std::nullopt;
  }

  StringRef Body;
  bool IsLog;
  MirOperandReader &Operands;
  Function &F;
  InstructionSyntax Parts;
  MirMemoryReader Memory;
  llvm::DenseMap<uint64_t, BlockId> BlockOfNumber;
  std::vector<Successors> Listed;
  std::vector<llvm::MutableArrayRef<Operand>> Unresolved;
};

} // namespace

bool fallsThrough(llvm::ArrayRef<Instruction> Body) {
  auto Code = llvm::reverse(Body);
  auto Last = llvm::find_if(Code, [](const Instruction &I) { return !I.is(Unit::Meta); });
  return Last == Code.end() || !llvm::is_contained({Role::Branch, Role::IndirectJump,
                                                    Role::TailCall, Role::Return, Role::EndProgram},
                                                   Last->Op->Does);
}

std::optional<SyntaxError> readMirBody(StringRef Body, bool IsLog, MirOperandReader &Operands,
                                       Function &F) {
  return BodyReader(Body, IsLog, Operands, F).run();
}

} // namespace amdgpulint
