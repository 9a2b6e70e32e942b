#pragma once

#include <string>
#include <vector>

#include "alea/selfplay/balance/rule_keys.h"
#include "alea/selfplay/balance/targets.h"
#include "alea/tools/cli/json.h"

namespace alea::cli {

// What one key does to the first target's figure, from one end of its range to the other.
struct KeyEffect {
  VariedKey key;
  Estimate effect;
};

// The answer of a search, beside the study of its fresh games.
struct BalanceReport {
  const std::vector<VariedKey>& keys;
  const std::vector<Target>& targets;
  const Balance& balance;
  // Largest first.
  const std::vector<KeyEffect>& effects;
  const Findings& fresh;

  bool IsReached() const;
  // What to change, and whether that will do.
  std::vector<std::string> Sentences() const;
  // `settings`, `reached`, `targets`, `keys` and `effects`.
  Json ToJson() const;
  // The sentences, for the top of a rule file.
  std::string Comment() const;
  // For a terminal.
  std::string EffectsTable() const;
  // The sentences as markup, and a plot of each key's effect on each target's figure.
  std::string Preface() const;
  std::string Plots() const;
};

}  // namespace alea::cli
