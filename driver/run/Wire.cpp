#include "driver/run/Child.h"

#include <cstring>
#include <tuple>

namespace amdgpulint {
namespace {

// A structured binding must name every field, so a new one cannot be forgotten here.
#define FIELDS(Type, ...)                                                                          \
  auto fieldsOf(std::type_identity_t<Type> &Value) {                                               \
    auto &[__VA_ARGS__] = Value;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }
FIELDS(Region, File, Line, Column, EndColumn, LineText)
FIELDS(Step, Code, Source, Address, Text, Expansion)
FIELDS(Blame, Pass, Observed, Before, After, Reproduce)
FIELDS(LineEdit, Line, ReplacedLines, NewLines, MovedFrom)
FIELDS(Fix, Description, Edits, Applied, Refusal)
FIELDS(Citation, Strength, Source)
FIELDS(LocatedFinding, Rule, Kind, Ground, Severity, Message, Why, Function, Cpu, CodeObject,
       Primary, InInput, At, Notes, Path, Origin, Guilty, Cure, Signature, BlockLine)
FIELDS(Unchecked, Reason, Function, Rule, Cpu)
FIELDS(Coverage, Functions, Instructions, Ran)
FIELDS(Outcome, Findings, NotChecked, Compared, NotCompared, HasUnreadSettings, Listings,
       WantsListings, Functions, Instructions, UnseenDescriptors, RulesApplied, Cpus, IsOffTarget)
#undef FIELDS

template <typename Key, typename Mapped> auto fieldsOf(std::pair<Key, Mapped> &Entry) {
  return std::tie(Entry.first, Entry.second);
}

/// Writes or reads values, so that one description of each type serves both directions.
class Wire {
public:
  Wire() = default;
  explicit Wire(llvm::StringRef Bytes) : Unread(Bytes) {}

  std::string Written;
  std::optional<llvm::StringRef> Unread;

  template <typename T> void carry(T &Value) {
    if constexpr (std::is_scalar_v<T>)
      carryBytes(&Value, sizeof Value);
    else
      std::apply([&](auto &...Fields) { (carry(Fields), ...); }, fieldsOf(Value));
  }

private:
  void carry(std::string &Text) {
    carrySize(Text);
    carryBytes(Text.data(), Text.size());
  }
  template <typename T> void carry(std::vector<T> &Items) {
    carrySize(Items);
    for (T &Item : Items)
      carry(Item);
  }
  template <typename T> void carry(std::optional<T> &Maybe) {
    bool Present = Maybe.has_value();
    carry(Present);
    if (Present)
      carry(Maybe ? *Maybe : Maybe.emplace());
  }
  template <typename T> void carry(std::set<T> &Set) { carryAsVector<T>(Set); }
  template <typename Key, typename Mapped> void carry(std::map<Key, Mapped> &Map) {
    carryAsVector<std::pair<Key, Mapped>>(Map);
  }

  template <typename Item> void carryAsVector(auto &Container) {
    std::vector<Item> Items(Container.begin(), Container.end());
    carry(Items);
    if (Unread)
      Container.insert(Items.begin(), Items.end());
  }
  void carrySize(auto &Container) {
    size_t Size = Container.size();
    carry(Size);
    Container.resize(Size);
  }
  void carryBytes(void *Data, size_t Size) {
    if (!Unread) {
      Written.append(static_cast<const char *>(Data), Size);
      return;
    }
    std::memcpy(Data, Unread->data(), Size);
    Unread = Unread->drop_front(Size);
  }
};

} // namespace

std::string encodeOutcome(Outcome Result) {
  Wire Out;
  Out.carry(Result);
  return std::move(Out.Written);
}

Outcome decodeOutcome(llvm::StringRef Bytes, llvm::StringRef *Rest) {
  Outcome Result;
  Wire In(Bytes);
  In.carry(Result);
  if (Rest)
    *Rest = *In.Unread;
  return Result;
}

} // namespace amdgpulint
