#include "alea/selfplay/match/difficulty.h"

#include <algorithm>
#include <cmath>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"

namespace alea {
namespace {

// Difficulties are multiples of its inverse.
constexpr int kResolution = 1000;

constexpr double kFirstStep = 0.4;
constexpr double kLeastStep = 0.04;
constexpr double kGamesToHalveStep = 5;

double OnGrid(double difficulty) {
  return std::round(std::clamp(difficulty, 0.0, 1.0) * kResolution) / kResolution;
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

void AdaptiveLevel::Update(double points) {
  const double step = std::max(kLeastStep, kFirstStep / (1 + games / kGamesToHalveStep));
  difficulty = OnGrid(difficulty + step * (points - 0.5));
  ++games;
}

}  // namespace alea
