#include "alea/selfplay/agents/strength.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "alea/core/search/request.h"
#include "alea/core/util/portable_math.h"

namespace alea {
namespace {

// How far each strength of 0, 20, 40 and so on is along the way from the least skill to the most.
// These make the steps even; docs/benchmarks.md has the tournament.
constexpr std::array<float, 6> kSkills = {0, 0.29f, 0.4f, 0.535f, 0.75f, 1};
// About what one core searches.
constexpr double kNodesPerSecond = 1e6;

float SkillAt(int strength) {
  constexpr int kStep = kFullStrength / (kSkills.size() - 1);
  const float below = kSkills[strength / kStep];
  const float above = kSkills[(strength + kStep - 1) / kStep];
  return below + (above - below) * static_cast<float>(strength % kStep) / kStep;
}

// On this scale a lead keeps growing after the value has come close to a win.
float LeadOf(float value) {
  const float within = std::clamp(value, -0.999f, 0.999f);
  return Log((1 + within) / (1 - within)) / 2;
}

class WeakenedAgent final : public SearchAgent {
 public:
  WeakenedAgent(std::unique_ptr<Agent> search, const SearchConfig& config, int strength)
      : search_(std::move(search)), budget_(config.budget), skill_(SkillAt(strength)) {
    if (const auto* minimax = std::get_if<MinimaxOptions>(&config.algorithm)) {
      depth_ = minimax->depth;
    }
    dynamic_cast<SearchAgent&>(*search_).Attach(narrowed_);
  }

  void NewGame() override { search_->NewGame(); }
  // Attach another request to it, since its present one goes with this agent.
  std::unique_ptr<Agent> TakeSearch() { return std::move(search_); }

  bool Decide(const Turn& turn, Decision& decision) override {
    Narrow(request() != nullptr ? *request() : Request());
    if (!search_->Decide(turn, decision)) return false;
    // A server's clients give one seed for a whole game.
    Rng rng(turn.rng.Next() ^ turn.position.Hash());
    const size_t drawn = Draw(decision, turn.position.ToAct(), rng);
    if (drawn == decision.action) return true;
    decision.action = drawn;
    decision.white_value = decision.reports[drawn].white_value;
    decision.outcome_white_values.clear();
    return true;
  }

 private:
  // Each step of skill multiplies it by the same.
  float Between(float at_least_skill, float at_most_skill) const {
    return at_least_skill * Exp(skill_ * Log(at_most_skill / at_least_skill));
  }
  size_t Candidates() const { return std::lround(Between(32, 2)); }

  void Narrow(const Request& asked) {
    narrowed_ = asked;
    narrowed_.lines = std::max(asked.lines, static_cast<int>(Candidates()));
    if (asked.on_lines) {
      narrowed_.on_lines = [this](const Decision& so_far, std::span<const Line> lines) {
        request()->on_lines(so_far, lines.first(std::min<size_t>(lines.size(), request()->lines)));
      };
    }
    Budget budget = asked.budget.value_or(budget_);
    if (budget.nodes == 0 && budget.seconds == 0) return;
    const auto full = static_cast<float>(budget.nodes > 0 ? static_cast<double>(budget.nodes)
                                                          : budget.seconds * kNodesPerSecond);
    budget.nodes = std::max<uint64_t>(1, std::llround(Between(std::min(full, 128.0f), full)));
    narrowed_.budget = budget;
    if (!asked.budget) narrowed_.depth = depth_;
  }

  size_t Draw(const Decision& decision, Player mover, Rng& rng) const {
    std::vector<size_t> valued;
    for (size_t action = 0; action < decision.reports.size(); ++action) {
      if (decision.reports[action].has_value) valued.push_back(action);
    }
    const auto lead = [&](size_t action) {
      return LeadOf(ValueFor(mover, decision.reports[action].white_value));
    };
    std::ranges::stable_sort(valued, std::greater(), [&](size_t action) {
      return std::pair(decision.reports[action].visits, lead(action));
    });
    valued.resize(std::min(valued.size(), Candidates()));
    const float temperature = Between(2, 0.005f);
    size_t drawn = decision.action;
    float best = -INFINITY;
    for (const size_t action : valued) {
      const float score = lead(action) - temperature * Log(-Log(rng.UniformFloat()));
      if (score <= best) continue;
      best = score;
      drawn = action;
    }
    return drawn;
  }

  std::unique_ptr<Agent> search_;
  const Budget budget_;
  int depth_ = kMaxDepth;
  const float skill_;
  Request narrowed_;
};

}  // namespace

std::unique_ptr<Agent> Weakened(std::unique_ptr<Agent> search, const SearchConfig& config,
                                int strength) {
  if (strength == kFullStrength) return search;
  return std::make_unique<WeakenedAgent>(std::move(search), config, strength);
}

std::unique_ptr<Agent> AtFullStrength(std::unique_ptr<Agent> agent, const Request& request) {
  if (auto* weakened = dynamic_cast<WeakenedAgent*>(agent.get())) agent = weakened->TakeSearch();
  dynamic_cast<SearchAgent&>(*agent).Attach(request);
  return agent;
}

}  // namespace alea
