/// \file
/// Makes up the scenarios for one function. It takes a run that came next to a block or an edge
/// that none has taken, and changes the answers of the comparisons that the branch there depends
/// on. With nowhere new to go, it takes the way to the block that has run least, with other values.
#pragma once

#include "checkers/analysis/values/Conditions.h"
#include "checkers/analysis/values/Interpreter.h"

#include <random>

namespace amdgpulint::values {

class Explorer {
public:
  /// What the scenarios have to respect.
  struct Limits {
    /// All lanes have to be alike, or those of each quad.
    bool IsUniform = false, HasQuads = false;
    bool AllowsAliases = true;
    bool Synchronizes = false;
  };

  /// \p Effort multiplies how often a block is tried for.
  Explorer(const Program &Code, Limits Given, unsigned Effort);

  /// With \p Explores it makes for new blocks, if any is left that is worth another try.
  const Scenario &next(bool Explores);
  bool isExploring() const { return IsExploring; }
  /// Takes in the run of the last scenario. True if it entered a new block, or by a new way.
  bool learn(const Interpreter &Ran, const Decisions &Answers, const Record &Seen);
  /// Notes that the later code was run on it too.
  void countComparison(const Interpreter &Ran);

  /// How many instructions lie in the blocks that runs have entered.
  unsigned instructionsRun() const;

  Limits Allowed;

private:
  struct Past {
    uint32_t Seed = 0;
    Scenario::Inputs Are = Scenario::Inputs::Wide;
    LaneSet Active = AllLanes;
    bool Returned = false;
    /// The sites in the order that it came to them, with what each said at first.
    std::vector<std::pair<uint32_t, LaneSet>> Answers;
  };
  struct Reach {
    /// Into `Archive`.
    std::optional<uint32_t> By;
    /// How many of that run's sites come before the block.
    uint32_t SitesBefore = 0;
    /// One that came to the block in that run.
    uint8_t Lane = 0;
    /// See `Interpreter::Visit`.
    uint8_t Exits = 0;
    uint32_t Attempts = 0;
    /// How many lanes have been compared in it, and how often it has been made for again.
    uint32_t Weight = 0;
  };

  uint32_t roll(uint32_t Sides) { return (Dice() >> 4) % Sides; }
  LaneSet anyLanes() { return roll(AllLanes + 1); }
  LaneSet anyAnswer(uint32_t Site);
  void drawInputs();
  bool leadsToNewBlock(const Block &B) const;
  std::vector<BlockId> frontier() const;
  void explore(llvm::ArrayRef<BlockId> Open);
  void steer(BlockId From, const Past &Parent);
  void revisit();

  const Program &Code;
  const Function &F;
  Conditions Uses;
  uint32_t MostAttempts;
  std::minstd_rand Dice;
  Scenario Current;
  unsigned RunCount = 0;
  bool IsExploring = false;
  std::vector<Past> Archive;
  /// By block.
  std::vector<Reach> Reached;
};

} // namespace amdgpulint::values
