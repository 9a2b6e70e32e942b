#include "alea/selfplay/tune/search_space.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/ranges.h>

#include "alea/core/search/constants.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// These two suit a use more than a net, so no model carries them.
constexpr std::string_view kConsidered = "considered";
constexpr std::string_view kNoise = "noise";

struct Knob {
  std::string_view key;
  double value;
  double low;
  double high;
  double least;
};

std::vector<Knob> KnobsOf(const SearchAgentConfig& agent) {
  std::vector<Knob> knobs;
  const auto list = [&](const auto& options) {
    for (const auto& [key, value, low, high, least] : ConstantsOf(options)) {
      knobs.push_back({key, options.*value, low, high, least});
    }
  };
  std::visit(list, agent.search.algorithm);
  if (const MctsOptions* mcts = agent.mcts()) {
    knobs.push_back({kConsidered, mcts->considered > 0 ? mcts->considered : 16.0, 2, 32, 1});
    knobs.push_back({kNoise, mcts->noise, 0, 2, 0});
  }
  return knobs;
}

}  // namespace

SearchSpace::SearchSpace(SearchAgentConfig agent, std::span<const std::string> vary)
    : agent_(std::move(agent)) {
  for (const std::string& text : vary) {
    Range range = ReadRange(text);
    if (std::ranges::count(ranges_, range.key, &Range::key) > 0) {
      throw InputError("--vary gives {} twice", Quoted(range.key));
    }
    ranges_.push_back(std::move(range));
  }
  if (!vary.empty()) return;
  for (const Knob& knob : KnobsOf(agent_)) {
    if (knob.key != kConsidered && knob.key != kNoise) ranges_.push_back(ReadRange(knob.key));
  }
}

SearchSpace::Range SearchSpace::ReadRange(std::string_view text) const {
  const size_t equals = text.find('=');
  const std::string key = Lower(Trim(text.substr(0, equals)));
  const std::vector<Knob> knobs = KnobsOf(agent_);
  const auto knob = std::ranges::find(knobs, key, &Knob::key);
  if (knob == knobs.end()) {
    std::vector<std::string_view> keys(knobs.size());
    std::ranges::transform(knobs, keys.begin(), &Knob::key);
    throw InputError("--vary: {} is not a constant of {}; choose from {}", Quoted(key),
                     agent_.Kind(), fmt::join(keys, ", "));
  }
  if (equals == text.npos) {
    return {key, std::min(knob->low, knob->value), std::max(knob->high, knob->value)};
  }
  const std::string_view ends = text.substr(equals + 1);
  const size_t dots = ends.find("..");
  const std::optional<double> low = ParseNumber<double>(Trim(ends.substr(0, dots)));
  const std::optional<double> high =
      dots == ends.npos ? std::nullopt : ParseNumber<double>(Trim(ends.substr(dots + 2)));
  if (!low || !high || !(*low < *high) || static_cast<float>(*low) < knob->least ||
      *high > kMostConstant) {
    throw InputError(
        "--vary {} must be {}=LOW..HIGH, with LOW below HIGH and both from {:.3g} to {}",
        Quoted(text), key, knob->least, kMostConstant);
  }
  return {key, *low, *high};
}

Spsa::Point SearchSpace::Start() const {
  const std::vector<Knob> knobs = KnobsOf(agent_);
  Spsa::Point point;
  for (const auto& [key, low, high] : ranges_) {
    const double value = std::ranges::find(knobs, key, &Knob::key)->value;
    point.push_back(std::clamp((value - low) / (high - low), 0.0, 1.0));
  }
  return point;
}

double SearchSpace::ValueAt(const Spsa::Point& point, size_t range) const {
  const auto& [key, low, high] = ranges_[range];
  const double value = std::lerp(low, high, point[range]);
  if (key == kConsidered) return std::round(value);
  return std::clamp(*ParseNumber<double>(fmt::format("{:.3g}", value)), low, high);
}

SearchAgentConfig SearchSpace::AgentAt(const Spsa::Point& point) const {
  SearchAgentConfig agent = agent_;
  for (size_t i = 0; i < ranges_.size(); ++i) {
    const auto value = static_cast<float>(ValueAt(point, i));
    if (agent.SetConstant(ranges_[i].key, value)) continue;
    auto& mcts = std::get<MctsOptions>(agent.search.algorithm);
    if (ranges_[i].key == kNoise) mcts.noise = value;
    if (ranges_[i].key == kConsidered) mcts.considered = static_cast<int>(value);
  }
  return agent;
}

}  // namespace alea
