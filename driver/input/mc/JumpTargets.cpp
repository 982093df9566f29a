/// \file
/// From each `s_getpc`, follows every path for as long as a register holds something made from it,
/// with the low halves of the scalar registers as the state. Sections are under 2 GiB, so the low
/// half of an address decides.

#include "driver/input/mc/JumpTargets.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"

#include <deque>

using llvm::ArrayRef;

namespace amdgpulint {
namespace {

/// How many states are kept apart at a branch. Further ones are merged, so that loops end.
constexpr unsigned MostStates = 4;

enum class Effect : uint8_t { Other, GetPc, Copy, Add, Subtract, Negate, Load };

Effect effectOf(const Opcode &Op) {
  if (Op.is(Unit::Smem))
    return Effect::Load;
  if (Op.is(Role::Copy))
    return Effect::Copy;
  return llvm::StringSwitch<Effect>(Op.Stem)
      .Case("S_GETPC_B64", Effect::GetPc)
      .Cases({"S_ADD_U32", "S_ADD_I32", "S_ADD_U64", "S_ADDK_I32"}, Effect::Add)
      .Cases({"S_SUB_U32", "S_SUB_I32", "S_SUB_U64"}, Effect::Subtract)
      // Tensile subtracts the magnitude, on the path that it takes for a negative distance.
      .Case("S_ABS_I32", Effect::Negate)
      .Default(Effect::Other);
}
const OpcodeTable<Effect> Effects(effectOf);

struct Value {
  enum Kind : uint8_t { Unknown, Number, Address, External, Lost } Is = Unknown;
  uint32_t Bits = 0;

  bool isFromPc() const { return Is >= Address; }
  bool operator==(const Value &) const = default;
};

class Registers {
public:
  Value valueOf(const Operand &O) const {
    if (O.isImmediate())
      return {Value::Number, static_cast<uint32_t>(O.Value)};
    if (!O.isRegister())
      return {};
    // `null` reads as 0.
    return O.Reg.Count ? Known.lookup(O.Reg.First) : Value{Value::Number};
  }

  bool holdsAddress() const {
    return llvm::any_of(llvm::make_second_range(Known), std::mem_fn(&Value::isFromPc));
  }

  bool operator==(const Registers &Other) const { return Known == Other.Known; }

  /// Keeps what holds in both. An address that differs becomes one that cannot be resolved.
  void merge(const Registers &Other) {
    for (const auto &Side : {Known, Other.Known})
      for (auto [C, Held] : Side) {
        Value Mine = Known.lookup(C), Theirs = Other.Known.lookup(C);
        if (Mine != Theirs && (Mine.isFromPc() || Theirs.isFromPc()))
          Known[C] = {Value::Lost};
        else if (Mine != Theirs)
          Known.erase(C);
      }
  }

  void run(const Slot &S, const CodeSection &Section) {
    const Instruction &I = S.model();
    if (I.results().empty() || !I.Operands[0].Reg.isScalar())
      return;
    Value Result = resultOf(S);
    if (const auto *Relocation = Section.relocationIn(S.Offset, S.end())) {
      if (Relocation->second)
        Result.Bits += *Relocation->second - Relocation->first;
      else
        Result.Is = Result.isFromPc() ? Value::External : Value::Unknown;
    }
    for (Cell C : I.Operands[0].Reg.cells())
      Known.erase(C);
    if (Result.Is != Value::Unknown)
      Known[I.Operands[0].Reg.First] = Result;
  }

private:
  Value resultOf(const Slot &S) const {
    ArrayRef<Operand> Sources = S.model().sources();
    Value A = Sources.empty() ? Value() : valueOf(Sources[0]);
    Value B = Sources.size() < 2 ? Value() : valueOf(Sources[1]);
    switch (Effects[*S.model().Op]) {
    case Effect::GetPc:
      // A later one gets a search of its own.
      return Known.empty() ? Value{Value::Address, S.end()} : Value();
    case Effect::Copy:
      return A;
    case Effect::Add:
      if (A.Is == Value::Number || B.Is == Value::Number) {
        Value::Kind Other = A.Is == Value::Number ? B.Is : A.Is;
        return {Other, A.Bits + B.Bits};
      }
      break;
    case Effect::Subtract:
      if (B.Is == Value::Number)
        return {A.Is, A.Bits - B.Bits};
      break;
    case Effect::Negate:
      if (A.Is == Value::Number)
        return {A.Is, -A.Bits};
      break;
    case Effect::Load:
      // A fixed place, such as the global offset table, holds the address of a function.
      if (B.Is == Value::Number && (A.Is == Value::Address || A.Is == Value::External))
        return {Value::External};
      break;
    case Effect::Other:
      break;
    }
    return {A.isFromPc() || B.isFromPc() ? Value::Lost : Value::Unknown};
  }

  llvm::SmallDenseMap<Cell, Value, 4> Known;
};

Destination directDestination(const Slot &S, const CodeSection &Section) {
  const auto *Relocation = Section.relocationIn(S.Offset, S.end());
  if (!Relocation)
    return {{S.end() + *S.What->Displacement}};
  return Relocation->second ? Destination{{*Relocation->second}} : Destination{.IsLost = true};
}

void arrive(Destination &At, Value Address, const Slot &GetPc) {
  // An offset of 0 is a relocation that a listing does not show.
  if (Address.Is == Value::External ||
      (Address.Is == Value::Address && Address.Bits == GetPc.end()))
    At.IsExternal = true;
  else if (Address.Is == Value::Lost)
    At.IsLost = true;
  else if (!llvm::is_contained(At.Offsets, Address.Bits))
    At.Offsets.push_back(Address.Bits);
}

/// Adds to \p Made the address that \p S makes or loads from, if it is in this section.
void noteAddress(const Slot &S, const Slot &GetPc, Registers State, const CodeSection &Section,
                 llvm::function_ref<Destination &()> Made) {
  const Instruction &I = S.model();
  ArrayRef<Operand> Sources = I.sources();
  Value Base = Sources.empty() ? Value() : State.valueOf(Sources[0]);
  Value Offset = Sources.size() < 2 ? Value() : State.valueOf(Sources[1]);
  if (Effects[*I.Op] == Effect::Load && Base.Is == Value::Address && Offset.Is == Value::Number)
    return Made().Offsets.push_back(Base.Bits + Offset.Bits);
  bool ReadsBarePc = llvm::any_of(Sources, [&](const Operand &O) {
    return State.valueOf(O).Is == Value::Address && State.valueOf(O).Bits == GetPc.end();
  });
  State.run(S, Section);
  Value Result = I.results().empty() ? Value() : State.valueOf(I.Operands[0]);
  if (Result.Is == Value::Address && Result.Bits != GetPc.end())
    Made().Offsets.push_back(Result.Bits);
  else if (ReadsBarePc && Result.Is != Value::Address && Result.Is != Value::External)
    Made().IsLost = true;
}

/// Returns false if following \p State would show nothing new.
bool admit(Registers &State, std::vector<Registers> &Seen) {
  if (llvm::is_contained(Seen, State))
    return false;
  if (Seen.size() < MostStates) {
    Seen.push_back(State);
    return true;
  }
  State.merge(Seen.back());
  return std::exchange(Seen.back(), State) != State;
}

void follow(unsigned GetPc, ArrayRef<Slot> Code, const CodeSection &Section, bool NotesAddresses,
            llvm::DenseMap<unsigned, Destination> &Found) {
  std::deque<std::pair<unsigned, Registers>> Paths{{GetPc, {}}};
  // By the branch that they leave from.
  llvm::DenseMap<unsigned, std::vector<Registers>> Seen;
  while (!Paths.empty()) {
    auto [Index, State] = std::move(Paths.front());
    Paths.pop_front();
    if (Index == Code.size() || Code[Index].What->Goes == Flow::Undecodable ||
        (Code[Index].What->Displacement && !admit(State, Seen[Index])))
      continue;
    const Slot &S = Code[Index];
    if (S.What->Goes == Flow::Jump)
      if (Value Address = State.valueOf(S.model().Operands[0]); Address.isFromPc())
        arrive(Found[Index], Address, Code[GetPc]);
    if (NotesAddresses)
      noteAddress(S, Code[GetPc], State, Section, [&]() -> auto & { return Found[Index]; });
    State.run(S, Section);
    if (!State.holdsAddress() || S.What->Goes == Flow::Call)
      continue;
    if (S.What->Displacement)
      for (uint32_t Offset : Found[Index].Offsets)
        if (std::optional<unsigned> Target = indexAt(Code, Offset))
          Paths.emplace_back(*Target, State);
    if (S.What->fallsThrough())
      Paths.emplace_back(Index + 1, std::move(State));
  }
}

} // namespace

std::optional<unsigned> indexAt(ArrayRef<Slot> Code, uint32_t Offset) {
  const Slot *Found = llvm::partition_point(Code, [&](const Slot &S) { return S.Offset < Offset; });
  if (Offset != (Found == Code.end() ? Code.back().end() : Found->Offset))
    return std::nullopt;
  return Found - Code.begin();
}

llvm::DenseMap<unsigned, Destination> findDestinations(ArrayRef<Slot> Code,
                                                       const CodeSection &Section) {
  llvm::DenseMap<unsigned, Destination> Found;
  bool HasJump = false;
  for (auto [Index, S] : llvm::enumerate(Code)) {
    Flow Goes = S.What->Goes;
    if (S.What->Displacement)
      Found[Index] = directDestination(S, Section);
    else if (Goes == Flow::Fork || (Goes == Flow::Jump && S.model().Op->Stem == "S_ADD_PC_I64"))
      Found[Index].IsLost = true;
    HasJump |= Goes == Flow::Jump;
  }
  if (HasJump)
    for (auto [Index, S] : llvm::enumerate(Code))
      if (S.What->Goes == Flow::Next && Effects[*S.model().Op] == Effect::GetPc)
        follow(Index, Code, Section, /*NotesAddresses=*/false, Found);
  return Found;
}

llvm::DenseMap<unsigned, Destination> findRelativeAddresses(ArrayRef<Slot> Code,
                                                            const CodeSection &Section) {
  llvm::DenseMap<unsigned, Destination> Found = findDestinations(Code, Section);
  for (auto [Index, S] : llvm::enumerate(Code)) {
    if (S.What->Goes == Flow::Next && Effects[*S.model().Op] == Effect::GetPc)
      follow(Index, Code, Section, /*NotesAddresses=*/true, Found);
    if (S.What->Goes == Flow::Call && S.model().Op->Stem.starts_with("S_CALL_")) {
      Decoded AsBranch{.Displacement =
                           4 * int16_t(llvm::support::endian::read16le(&Section.Bytes[S.Offset]))};
      Found[Index] = directDestination({&AsBranch, S.Offset}, Section);
    }
  }
  return Found;
}

} // namespace amdgpulint
