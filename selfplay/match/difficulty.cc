#include "alea/selfplay/match/difficulty.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/match/logistic_fit.h"

namespace alea {
namespace {

constexpr int kGridProbes = 11;
// Each round's distance from the estimate, in spreads. Wide rounds find the slope, and narrow ones
// keep the curve's bend from biasing the answer.
constexpr std::array<double, 6> kRounds = {1, 1, 0.25, 0.25, 0.25, 0.25};
// A spread is about this many logits, within bounds.
constexpr double kSpreadLogits = 0.7;
constexpr double kLeastSpread = 0.08;
constexpr double kMostSpread = 0.2;
// The curve is logistic only roughly, so games more spreads than this away are left out.
constexpr double kReach = 2.5;
// Difficulties are multiples of its inverse.
constexpr int kResolution = 1000;

constexpr double kFirstStep = 0.4;
constexpr double kLeastStep = 0.04;
constexpr double kGamesToHalveStep = 5;

double OnGrid(double difficulty) {
  return std::round(std::clamp(difficulty, 0.0, 1.0) * kResolution) / kResolution;
}

// Centred, so that the intercept and the slope are nearly independent.
LogisticFit FitAround(std::span<const Probe> probes, double centre, double reach) {
  std::vector<LogisticFit::Row> rows;
  for (const Probe& probe : probes) {
    if (std::abs(probe.difficulty - centre) > reach) continue;
    const std::vector<double> inputs = {1, probe.difficulty - centre};
    for (const double points : probe.points) rows.push_back({inputs, points, 1, rows.size()});
    // A little of a win and of a loss keeps equal results from passing for certainty.
    for (const double points : {0, 1}) rows.push_back({inputs, points, 0.05, rows.size()});
  }
  return {std::move(rows), 2};
}

// White's score falls with the difficulty; a fit that says otherwise is noise around a flat line.
double SlopeOf(const LogisticFit& fit) { return std::min(fit.coefficients()[1], -1e-3); }

// Beyond 0 to 1 if the target is out of reach.
double Crossing(const LogisticFit& fit, double centre, double goal) {
  return centre + (goal - fit.coefficients()[0]) / SlopeOf(fit);
}

// Fieller's interval: every difficulty at which the fit is not clearly off the goal.
Estimate IntervalOf(const LogisticFit& fit, double centre, double goal) {
  const double best = OnGrid(Crossing(fit, centre, goal));
  const double errors = T95(fit.Freedom());
  const auto edge = [&](double step) {
    double difficulty = best;
    while (OnGrid(difficulty + step) != difficulty) {
      difficulty = OnGrid(difficulty + step);
      const std::array<double, 2> inputs = {1, difficulty - centre};
      if (std::abs(fit.Logit(inputs) - goal) > errors * fit.Error(inputs)) break;
    }
    return difficulty;
  };
  return {best, edge(-1.0 / kResolution), edge(1.0 / kResolution)};
}

}  // namespace

void RequireDifficulty(const Variant& variant, std::string_view asker) {
  if (ParseToml(variant.rules().toml, "the rules").Has("setup.difficulty")) return;
  throw InputError("{} moves setup.difficulty, which {} does not have; try --game {}", asker,
                   variant.rules().setup, kDefaultShecsGame);
}

std::vector<std::string> WithDifficulty(std::vector<std::string> overrides, double difficulty) {
  overrides.push_back(fmt::format("setup.difficulty={:.3f}", difficulty));
  return overrides;
}

std::optional<Calibration> Calibrate(double target, uint64_t games, const PlayAtDifficulty& play) {
  Calibration result;
  const auto probe = [&](double difficulty, uint64_t count) {
    std::optional<std::vector<double>> points = play(OnGrid(difficulty), count);
    if (!points) return false;
    result.probes.push_back({OnGrid(difficulty), *std::move(points)});
    return true;
  };
  const uint64_t grid_games = games / 4 / kGridProbes;
  for (int i = 0; i < kGridProbes; ++i) {
    if (!probe(i / (kGridProbes - 1.0), grid_games)) return std::nullopt;
  }

  const double goal = std::log(target / (1 - target));
  const LogisticFit rough = FitAround(result.probes, 0.5, 1);
  const double spread = std::clamp(kSpreadLogits / -SlopeOf(rough), kLeastSpread, kMostSpread);
  double centre = OnGrid(Crossing(rough, 0.5, goal));
  uint64_t left = games - kGridProbes * grid_games;
  size_t probes_left = 2 * kRounds.size();
  for (const double width : kRounds) {
    for (const double offset : {-width * spread, width * spread}) {
      const uint64_t count = left / probes_left--;
      left -= count;
      if (!probe(centre + offset, count)) return std::nullopt;
    }
    const double next = Crossing(FitAround(result.probes, centre, kReach * spread), centre, goal);
    centre = OnGrid(std::clamp(next, centre - spread, centre + spread));
  }

  const LogisticFit fit = FitAround(result.probes, centre, kReach * spread);
  const double crossing = Crossing(fit, centre, goal);
  result.difficulty = IntervalOf(fit, centre, goal);
  // An estimate beyond the range proves nothing while the games leave some difficulty possible.
  // The interval includes the first step that they rule out, so it is always one step wide.
  const bool has_room = result.difficulty.high - result.difficulty.low > 1.5 / kResolution;
  result.reachable = (crossing >= 0 && crossing <= 1) || has_room;
  return result;
}

void AdaptiveLevel::Update(double points) {
  const double step = std::max(kLeastStep, kFirstStep / (1 + games / kGamesToHalveStep));
  difficulty = OnGrid(difficulty + step * (points - 0.5));
  ++games;
}

}  // namespace alea
