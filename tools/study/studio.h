#pragma once

// What `study` and `balance` share: who plays, and the whole study of one variant.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "alea/selfplay/study/study.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/progress.h"

namespace alea::cli {

// A variant with its agents.
struct Subject {
  std::shared_ptr<const Variant> variant;
  AgentSpec white;
  AgentSpec black;
  std::unique_ptr<AgentSpec> referee;
};

struct Studied {
  Findings findings;
  // Its entry in study.json.
  Json json;
};

class Studio {
 public:
  // Of one core, for a study of the usual size.
  static constexpr double kLearningSeconds = 75;

  // `common` and `progress` must outlive it.
  Studio(const CommonFlags& common, Progress& progress) : common_(common), progress_(progress) {}

  // --agent, --black, --games, --trials, --trial and --referee.
  void Declare(Flags& flags);
  // Throws the `InputError` that a study of it would, before any time is spent.
  void Check(const std::shared_ptr<const Variant>& variant) const;

  // As --trial does.
  void AddTrial(const std::string& name) { trial_names_.push_back(name); }

  bool NamesAgent() const { return agent_.has_value(); }
  std::string NamedAgent() const { return agent_.value_or(""); }
  // The main games of a study, and that over the usual number.
  uint64_t GamesFor(const Variant& variant) const;
  double SizeFor(const Variant& variant) const;
  // The search of the default agent. `net` is empty for a shipped one.
  static uint64_t NodesFor(const Variant& variant, const std::filesystem::path& net);

  // Without --agent, `best` plays with these nodes and with `net`, unless that is empty.
  Subject Cast(const std::shared_ptr<const Variant>& variant, uint64_t nodes,
               const std::filesystem::path& net) const;
  // A study of the usual parts, with no folder.
  Study PlanFor(const Subject& subject) const;

  // Learns a net if there is no --agent and no shipped net fits, and plays every part. `place`
  // names its net and its games in `folder`. Nothing if interrupted.
  std::optional<Studied> StudyWhole(const std::shared_ptr<const Variant>& variant,
                                    const std::string& name, const std::filesystem::path& folder,
                                    size_t place, uint64_t seed);
  // Chess and Riisfeldt's chess, for scale. None beside a run. Nothing if interrupted.
  std::optional<std::vector<Studied>> References(const Variant& beside,
                                                 const std::filesystem::path& folder);

  // How the `uci` agents came by their moves.
  const Json& engines() const { return engines_; }

 private:
  std::optional<Studied> Run(const Study& study, const Subject& subject, const std::string& name);

  const CommonFlags& common_;
  Progress& progress_;
  RefereeFlag referee_;
  std::optional<std::string> agent_;
  std::optional<std::string> black_;
  std::optional<int64_t> games_;
  std::optional<int64_t> trial_runs_;
  std::vector<std::string> trial_names_;
  Json engines_ = Json::array();
};

}  // namespace alea::cli
