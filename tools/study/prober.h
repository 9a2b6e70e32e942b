#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "alea/selfplay/balance/rule_keys.h"
#include "alea/selfplay/balance/targets.h"
#include "alea/tools/study/studio.h"

namespace alea::cli {

// Plays the probes of a search for balanced rules, with a net that follows the search from round to
// round. It keeps all games and nets in a folder, from which the same search is soon made again.
class Prober {
 public:
  // Loads the game with some KEY=VALUE more, or throws `InputError`.
  using Loader = std::function<std::shared_ptr<const Variant>(const std::vector<std::string>&)>;

  // All arguments must outlive it.
  Prober(const Studio& studio, const CommonFlags& common, Progress& progress, const Loader& load,
         std::span<const Target> targets, std::filesystem::path folder);

  // `stage` names its part of the folder. `keys` and this must outlive the result.
  Balancing Task(const std::string& stage, std::span<const VariedKey> keys, uint64_t games);

 private:
  // Makes the net that plays `variant` from now on. False if interrupted.
  bool Adapt(const Variant& variant, const std::string& name);
  bool Play(const std::shared_ptr<const Variant>& variant, const std::string& name, Probe& probe,
            const std::function<void(double)>& progress);

  const Studio& studio_;
  const CommonFlags& common_;
  Progress& progress_;
  const Loader& load_;
  const std::span<const Target> targets_;
  const std::filesystem::path folder_;
  const std::shared_ptr<const Variant> original_;
  // Set with the first net.
  uint64_t nodes_ = 0;
  // The latest for each encoding and combat rule. An empty path stands for a shipped net.
  std::map<std::string, std::filesystem::path> nets_;
  // Those that --agent has played with.
  std::set<std::string> evaluators_;
  uint64_t draws_ = 0;
};

}  // namespace alea::cli
