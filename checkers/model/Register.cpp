#include "checkers/model/Register.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using llvm::StringRef;

namespace amdgpulint {
namespace {

struct Numbered {
  StringRef LlvmPrefix, AssemblyPrefix;
  Cell First;
  unsigned Count;
};
constexpr Numbered NumberedFiles[] = {
    {"vgpr", "v", cell::Vgpr, cell::Agpr - cell::Vgpr},
    {"sgpr", "s", cell::Sgpr, cell::Vcc},
    {"agpr", "a", cell::Agpr, cell::PhysicalEnd - cell::Agpr},
    {"ttmp", "ttmp", cell::Ttmp, cell::M0 - cell::Ttmp},
};

struct Special {
  StringRef LlvmName, AssemblyName;
  Cell First;
  unsigned Count;
};
constexpr Special Specials[] = {
    {"exec", "exec", cell::Exec, 2},
    {"vcc", "vcc", cell::Vcc, 2},
    {"scc", "scc", cell::Scc, 1},
    {"src_scc", "scc", cell::Scc, 1},
    {"mode", "mode", cell::Mode, 1},
    {"m0", "m0", cell::M0, 1},
    {"flat_scr", "flat_scratch", cell::FlatScratch, 2},
    {"xnack_mask", "xnack_mask", cell::XnackMask, 2},
    {"lds_direct", "lds_direct", cell::LdsDirect, 1},
    {"src_private_base", "src_private_base", cell::PrivateBase, 2},
    {"src_shared_base", "src_shared_base", cell::SharedBase, 2},
    {"src_flat_scratch_base", "src_flat_scratch_base", cell::FlatScratchBase, 2},
    {"src_vccz", "vccz", cell::VccZero, 1},
    {"src_execz", "execz", cell::ExecZero, 1},
};

/// Logs spell names in capitals. One copy is far quicker than many comparisons that ignore case.
llvm::SmallString<64> lowered(StringRef Name) {
  return {llvm::map_iterator(Name.begin(), llvm::toLower),
          llvm::map_iterator(Name.end(), llvm::toLower)};
}

Half takeHalf(StringRef &Name) {
  if (Name.consume_back("lo16"))
    return Half::Low;
  return Name.consume_back("hi16") ? Half::High : Half::Both;
}

} // namespace

Register Register::physical(Cell First, unsigned Count) {
  Bank File = First >= cell::Agpr   ? Bank::Accumulator
              : First >= cell::Vgpr ? Bank::Vector
                                    : Bank::Scalar;
  return {First, static_cast<uint16_t>(Count), File};
}

Register Register::named(StringRef Spelling) {
  llvm::SmallString<64> Lower = lowered(Spelling);
  StringRef Name = Lower;
  Half Part = takeHalf(Name);
  for (const Numbered &File : NumberedFiles) {
    StringRef Rest = Name;
    unsigned Index = 0;
    if (!Rest.consume_front(File.LlvmPrefix) || Rest.consumeInteger(10, Index))
      continue;
    size_t Count = 1;
    while (Rest.consume_front("_") && Rest.consume_front(File.LlvmPrefix)) {
      Rest = Rest.drop_while(llvm::isDigit);
      ++Count;
    }
    if (Index >= File.Count || Count > File.Count - Index)
      return physical(cell::Other);
    Register Result = physical(File.First + Index, Count);
    Result.Part = Part;
    return Result;
  }
  if (Name == "noreg" || Name.starts_with("sgpr_null"))
    return {};
  for (const Special &S : Specials) {
    StringRef Rest = Name;
    if (!Rest.consume_front(S.LlvmName))
      continue;
    if (Rest.starts_with("_hi"))
      return physical(S.First + S.Count - 1);
    return physical(S.First, Rest.starts_with("_lo") ? 1 : S.Count);
  }
  return physical(cell::Other);
}

Register Register::subregister(StringRef Index) const {
  Register Result = *this;
  Result.Part = takeHalf(Index);
  unsigned Offset = 0;
  size_t Cells = std::max<size_t>(Index.count("sub"), 1);
  if (Index.consume_front("sub"))
    Index.consumeInteger(10, Offset);
  Offset = std::min(Offset, cell::PerVirtual - 1);
  Result.First += Offset;
  Result.Count = std::min<size_t>(Cells, cell::PerVirtual - Offset);
  return Result;
}

std::string Register::str() const {
  if (!Count)
    return "null";
  if (First >= cell::Stack)
    return "a stack slot";
  if (isVirtual())
    return "%" + std::to_string(virtualNumber());
  for (const Numbered &F : NumberedFiles) {
    unsigned Index = First - F.First;
    if (Index >= F.Count)
      continue;
    if (Count > 1)
      return F.AssemblyPrefix.str() + "[" + std::to_string(Index) + ":" +
             std::to_string(Index + Count - 1) + "]";
    return F.AssemblyPrefix.str() + std::to_string(Index) +
           (Part == Half::Both  ? ""
            : Part == Half::Low ? ".l"
                                : ".h");
  }
  for (const Special &S : Specials)
    if (First - S.First < S.Count)
      return S.AssemblyName.str() + (Count == S.Count ? "" : First == S.First ? "_lo" : "_hi");
  return "a special register";
}

std::string Register::mirName() const {
  for (const Numbered &F : NumberedFiles)
    if (First - F.First < F.Count)
      return "$" + llvm::join(llvm::map_range(cells(),
                                              [&](Cell C) {
                                                return F.LlvmPrefix.str() +
                                                       std::to_string(C - F.First);
                                              }),
                              "_");
  return isVirtual() ? str() : "$" + str();
}

Bank bankOfClass(StringRef ClassName) {
  llvm::SmallString<64> Lower = lowered(ClassName);
  auto Has = [&](StringRef Part) {
    return std::string_view(Lower.str()).find(Part) != std::string_view::npos;
  };
  // `vreg_1` and the `vcc` bank hold lane masks, which end up in scalar registers.
  if (Has("sreg") || Has("sgpr") || Has("ttmp") || Lower == "vreg_1" || Lower == "vcc")
    return Bank::Scalar;
  if (Has("areg") || Has("agpr"))
    return Bank::Accumulator;
  return Has("vreg") || Has("vgpr") || Has("av_") ? Bank::Vector : Bank::Unknown;
}

std::optional<unsigned> cellsOfClass(StringRef ClassName) {
  StringRef Digits = ClassName.drop_until(llvm::isDigit);
  unsigned Bits = 0;
  if (Digits.consumeInteger(10, Bits) || Bits == 0 || Bits > 32 * cell::PerVirtual)
    return std::nullopt;
  return (Bits + 31) / 32;
}

} // namespace amdgpulint
