#include "alea/selfplay/study/content_trials.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/study/survival.h"

namespace alea {
namespace {

// All trials share the runs without, so those are worth repeating.
constexpr uint64_t kMostControlRuns = 8;
// How many seeds the spread of all trials counts for in each, at most.
constexpr double kBorrowedSeeds = 8;
// That of runs which end on any floor alike. One seed's worth of it keeps every interval open.
constexpr double kVagueVariance = 0.1;

// Of the floors, between the control and none or all.
constexpr double kLeastRoom = 0.1;

std::string ObstacleOf(const Trial& trial, const Study& study) {
  if (!trial.obstacle.empty()) return trial.obstacle;
  const bool asked =
      study.trial_names.empty() || std::ranges::count(study.trial_names, trial.name) > 0;
  return asked && study.trial_runs > 0 ? "" : "not asked for";
}

// For each seed, the mean share of the floors that the hero gets past. Nothing if interrupted.
std::optional<std::vector<double>> FloorsPassed(const Study& study, const AgentSpec& hero,
                                                const Trial* trial, uint64_t repeats,
                                                const std::stop_token& stop,
                                                const std::function<void()>& count) {
  std::vector<std::string> overrides;
  if (trial != nullptr) overrides.push_back(trial->assignment);
  const auto variant = LoadStoredVariant(study.variant.rules().toml, "the study", overrides);
  // No net is the default for a trial's rules, and the same players must meet in all of them.
  const auto load = [&](const AgentSpec& like) {
    AgentContext context = study.context;
    context.default_net = like.net;
    return MakeAgent(like.config, *variant, context);
  };
  const AgentSpec white = load(hero);
  const AgentSpec black = load(study.black);
  const auto fixture = [&](uint64_t n) {
    return Fixture{.seed = Mix(study.seed + 3), .index = n, .start_index = n / repeats};
  };
  const std::string part = trial != nullptr
                               ? fmt::format("{}/{}", InfoOf(TopicOf(*trial)).name, trial->name)
                               : fmt::format("control-{}", repeats);
  const Contest contest = {
      .series = {*variant, white, black, study.trial_runs * repeats, fixture, study.threads},
      .folder = study.folder.empty() ? study.folder : study.folder / "trials" / part};
  std::vector<double> shares(study.trial_runs);
  const bool whole = PlayContest(contest, stop, [&](const v1::Game& game) {
    const RunProgress end = EndOfRun(*variant, game);
    shares[game.index() / repeats] +=
        end.floors_survived / (static_cast<double>(repeats) * end.floors);
    count();
    return true;
  });
  return whole ? std::optional(shares) : std::nullopt;
}

}  // namespace

Topic TopicOf(const Trial& trial) {
  return static_cast<Topic>(static_cast<int>(Topic::kItemEffects) + static_cast<int>(trial.sort));
}

std::vector<Estimate> TrialEffects(std::span<const std::vector<double>> differences) {
  std::vector<double> means;
  std::vector<double> squares;
  double freedom = 0;
  for (const std::vector<double>& seeds : differences) {
    const double mean = means.emplace_back(std::reduce(seeds.begin(), seeds.end()) / seeds.size());
    double& sum = squares.emplace_back();
    for (const double difference : seeds) sum += std::pow(difference - mean, 2);
    freedom += static_cast<double>(seeds.size()) - 1;
  }
  const double pooled = std::reduce(squares.begin(), squares.end(), kVagueVariance) / (freedom + 1);
  std::vector<Estimate> effects;
  for (size_t i = 0; i < means.size(); ++i) {
    const auto seeds = static_cast<double>(differences[i].size());
    const double borrowed = std::min(kBorrowedSeeds, freedom - seeds + 2);
    const double variance = (squares[i] + borrowed * pooled) / (seeds - 1 + borrowed);
    const double margin = T95(seeds - 1 + borrowed) * std::sqrt(variance / seeds);
    effects.push_back(
        {means[i], std::max(means[i] - margin, -1.0), std::min(means[i] + margin, 1.0)});
  }
  return effects;
}

bool RunTrials(const Study& study, const AgentSpec& hero, std::span<const Trial> trials,
               const std::stop_token& stop, Findings& findings,
               const std::function<void()>& count) {
  std::vector<const Trial*> tried;
  for (const Trial& trial : trials) {
    const std::string obstacle = ObstacleOf(trial, study);
    if (obstacle.empty()) {
      tried.push_back(&trial);
    } else {
      findings.untested.push_back({TopicOf(trial), trial.name, obstacle});
    }
  }
  if (tried.empty()) return true;
  const auto repeats =
      std::min(kMostControlRuns, static_cast<uint64_t>(std::ceil(std::sqrt(tried.size()))));
  const auto control = FloorsPassed(study, hero, nullptr, repeats, stop, count);
  if (!control) return false;
  std::vector<std::vector<double>> differences;
  for (const Trial* trial : tried) {
    const auto shares = FloorsPassed(study, hero, trial, 1, stop, count);
    if (!shares) return false;
    std::ranges::transform(*shares, *control, std::back_inserter(differences.emplace_back()),
                           std::minus());
  }
  const std::vector<Estimate> effects = TrialEffects(differences);
  std::vector<Figure> figures;
  figures.reserve(tried.size());
  for (size_t i = 0; i < tried.size(); ++i) {
    figures.push_back(
        {TopicOf(*tried[i]), tried[i]->name, effects[i], static_cast<int64_t>(study.trial_runs)});
  }
  std::ranges::stable_sort(figures, std::greater(),
                           [](const Figure& figure) { return figure.estimate.value; });
  findings.figures.insert(findings.figures.end(), figures.begin(), figures.end());
  const double passed = std::reduce(control->begin(), control->end()) / control->size();
  const bool has_room = std::min(passed, 1 - passed) >= kLeastRoom;
  findings.notes.push_back(fmt::format(
      "In the trials {} is the hero. Without any, it gets past {:.0f}% of the floors{}.",
      hero.Title(), 100 * passed,
      has_room ? "" : ", which leaves little room for an effect; try another --agent"));
  return true;
}

}  // namespace alea
