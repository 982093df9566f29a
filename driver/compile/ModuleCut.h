/// \file
/// Rewrites an IR input for llc without changing the code of the functions that we look at.
#pragma once

#include "driver/input/Source.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace amdgpulint {

class ModuleCutter {
public:
  /// \p Module must outlive this. It is read on first use.
  explicit ModuleCutter(const Source &Module) : Module(Module) {}

  /// The module with no bodies but those that can bear on the code of \p Names: their own, their
  /// callers', and those of all that these call. Nothing if that would save little, or if the
  /// module is not IR that we can rewrite.
  std::optional<Source> keeping(llvm::ArrayRef<llvm::StringRef> Names);

  /// The functions that it defines, in its order. Empty if it is not IR that we can rewrite.
  std::vector<llvm::StringRef> names();

  /// Functions that use no other function of the module, and that no other uses.
  struct Group {
    /// Each comes after those that it uses, as far as cycles allow.
    std::vector<llvm::StringRef> Names;
    /// An estimate, if the module is text.
    size_t Instructions = 0;
  };
  std::vector<Group> groups();

private:
  struct Body {
    std::vector<std::string> Uses, UsedBy;
    size_t Size = 0;
    /// If the module is text: its whole definition, and what lies between the braces.
    llvm::StringRef Definition, Text;
  };

  void read();
  std::vector<llvm::StringRef> namesCalleesFirst();
  void readText();
  void readBitcode();
  std::string cutText(const llvm::StringSet<> &Kept) const;
  std::optional<std::string> cutBitcode(const llvm::StringSet<> &Kept) const;

  const Source &Module;
  bool IsRead = false;
  /// The names that text uses outside any function: in a table, an alias or metadata.
  llvm::StringSet<> UsedByGlobals;
  /// If the module is text: the lines that define numbered metadata, and all its other lines.
  std::map<unsigned, llvm::StringRef> Metadata;
  std::string Code;
  /// In the module's order.
  llvm::MapVector<std::string, Body, llvm::StringMap<unsigned>> Bodies;
};

/// \p Module with names for its unnamed values, as `nameValues` gives them, if it can be rewritten.
Source withNamedValues(const Source &Module);

} // namespace amdgpulint
