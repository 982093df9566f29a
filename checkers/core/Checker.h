/// \file
/// The interface of a rule, and the list of all rules.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/core/Finding.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace amdgpulint {

/// The stop points of a compile, in the order that it passes them.
enum class Stage : uint8_t {
  InputIr,      ///< Before llc's IR passes.
  LoweredIr,    ///< After them, as instruction selection sees it.
  Selected,     ///< After `finalize-isel`.
  Optimized,    ///< After the last pass that keeps SSA form.
  Allocated,    ///< After the last register allocation.
  BeforeFences, ///< Before `si-memory-legalizer`: fences are still there, and waits are not.
  Final,        ///< As it goes to the assembly printer.
};

inline bool isOnIr(Stage S) { return S <= Stage::LoweredIr; }

/// The kinds of input, from the one that tells the most. Each can be compiled into the next.
enum class InputForm : uint8_t { Ir, Mir, Assembly, Binary };

/// A stop point that a rule needs. With `Since`, it compares the two snapshots.
struct Look {
  Stage At;
  std::optional<Stage> Since;
  /// A later stop point, at which `Checker::clears` can tell that this look is not needed.
  std::optional<Stage> Screen;
};

/// How far a rule that runs a function on sample inputs has got.
struct Sampling {
  /// Those of the earlier snapshot, and how many of them some run reached.
  unsigned Instructions = 0, Ran = 0;
  /// Empty if the function was compared.
  std::string WhyNot;
};

/// The kinds of one rule's findings that the user has named.
struct KindChoice {
  /// Asked for, even if they are cautious.
  std::vector<std::string> Selected;
  std::vector<std::string> Ignored;
  /// The rule itself was not selected, so only `Selected` is wanted.
  bool OnlySelected = false;

  bool leavesOut(llvm::StringRef Kind) const {
    return llvm::is_contained(Ignored, Kind) ||
           (OnlySelected && !llvm::is_contained(Selected, Kind));
  }
};

/// Collects one rule's verdict on one function: clean, findings, or not checked.
class Reporter {
public:
  explicit Reporter(bool Strict, unsigned Effort = 1, KindChoice Chosen = {})
      : Strict(Strict), Effort(Effort), Chosen(std::move(Chosen)) {}

  /// Whether harmless breaches of LLVM's own rules are wanted too.
  bool strict() const { return Strict; }
  /// The driver drops the findings of other kinds. A rule asks where one finding hides another.
  bool wants(const FindingKind &Kind) const {
    return !Chosen.leavesOut(Kind.Name) &&
           (Strict || !Kind.isCautious() || llvm::is_contained(Chosen.Selected, Kind.Name));
  }
  /// How many times its usual number of samples a rule is to take.
  unsigned effort() const { return Effort; }

  template <typename... Args> Finding &report(Place At, const char *Format, Args &&...Arguments) {
    return Findings.emplace_back(
        Finding{At, llvm::formatv(Format, std::forward<Args>(Arguments)...).str()});
  }
  /// The rule applies here but could not decide. Findings made so far still stand.
  void giveUp(std::string Reason) { GaveUp = std::move(Reason); }

  std::deque<Finding> Findings;
  std::optional<std::string> GaveUp;
  std::optional<Sampling> Sampled;

private:
  bool Strict;
  unsigned Effort;
  KindChoice Chosen;
};

class Checker {
public:
  virtual ~Checker() = default;

  /// Where a compile has to stop for this rule.
  virtual llvm::SmallVector<Look, 2> looks() const = 0;

  /// The rule applies to this kind of input and to those before it.
  virtual InputForm lastInputForm() const { return InputForm::Binary; }

  /// Whether the rule has a meaning for code of this form and at this point of a compile. It may be
  /// asked about any snapshot: a file as it stands, or the code after any pass.
  virtual bool appliesTo(const Function &F) const = 0;

  /// Whether `check` is for code that stands alone, even if a compile only ever compares.
  virtual bool judgesAlone() const {
    return llvm::any_of(looks(), [](Look L) { return !L.Since; });
  }

  /// Whether it compares two snapshots by running them, and sets `Reporter::Sampled`. A function
  /// that it cannot judge fails no gate. It makes at most one finding for a function, which is
  /// left out if a rule about values explains it.
  virtual bool samples() const { return false; }
  /// Whether its faults would change a value even if every instruction finished at once.
  virtual bool isAboutValues() const { return true; }
  /// Whether a compile is to show it each kernel once more, with the descriptor that was printed.
  virtual bool readsDescriptor() const { return false; }

  /// Every kind that its findings can have. A name comes once for each evidence that it has.
  virtual std::vector<FindingKind> kinds() const { return {}; }

  /// Whether \p Later shows that no fault from before its `Look::Screen` is left. A named llc then
  /// need not print the code for that look.
  virtual bool clears(Context & /*Later*/) const { return false; }

  /// Judges one snapshot.
  virtual void check(Context & /*Now*/, Reporter & /*R*/) const {}
  /// Judges what passes did between two snapshots. `appliesTo` holds for \p After.
  virtual void compare(Context & /*Before*/, Context & /*After*/, Reporter & /*R*/) const {}

  /// The rule's name, which is also that of its page in `rules/`.
  llvm::StringRef name() const { return Name; }

protected:
  friend void registerChecker(llvm::StringRef Name, Checker &C);
  llvm::StringRef Name;
};

void registerChecker(llvm::StringRef Name, Checker &C);

/// Sorted by name.
llvm::ArrayRef<const Checker *> allCheckers();
const Checker *findChecker(llvm::StringRef Name);

/// `RULE/KIND`, or `RULE` if \p Kind is empty.
std::string fullName(llvm::StringRef Rule, llvm::StringRef Kind);
/// Each `RULE` and `RULE/KIND` that users may write, sorted.
std::vector<std::string> allFullNames();

template <typename Rule> struct RegisterChecker {
  explicit RegisterChecker(llvm::StringRef Name) { registerChecker(Name, Instance); }
  Rule Instance;
};

} // namespace amdgpulint

template <> struct llvm::format_provider<amdgpulint::Register> {
  static void format(const amdgpulint::Register &R, raw_ostream &Out, StringRef /*Style*/) {
    Out << R.str();
  }
};
