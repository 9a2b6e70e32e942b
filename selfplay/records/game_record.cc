#include "alea/selfplay/records/game_record.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

static_assert(static_cast<int>(Result::kWhiteWins) == v1::RESULT_WHITE_WINS &&
              static_cast<int>(Result::kBlackWins) == v1::RESULT_BLACK_WINS &&
              static_cast<int>(Result::kDraw) == v1::RESULT_DRAW);

void PadSearchColumns(int plies, v1::Game& game) {
  game.mutable_white_values()->Resize(plies, 0);
  game.mutable_white_lucks()->Resize(plies, 0);
  game.mutable_policy_sizes()->Resize(plies, 0);
}

// Keeps the `most` heaviest entries of each ply's policy.
void ThinPolicies(uint32_t most, v1::Game& game) {
  std::vector<std::pair<uint32_t, uint32_t>> entries;
  int read = 0;
  int kept = 0;
  for (uint32_t& size : *game.mutable_policy_sizes()) {
    entries.clear();
    for (; entries.size() < size; ++read) {
      entries.emplace_back(game.policy_weights(read), game.policy_actions(read));
    }
    std::ranges::sort(entries, std::greater());
    size = std::min(size, most);
    for (uint32_t i = 0; i < size; ++i, ++kept) {
      game.set_policy_weights(kept, entries[i].first);
      game.set_policy_actions(kept, entries[i].second);
    }
  }
  game.mutable_policy_weights()->Truncate(kept);
  game.mutable_policy_actions()->Truncate(kept);
}

// Gives up what search found, the least likely actions first, until the game fits in a block and
// in a message. The steps alone always do.
void FitGame(v1::Game& game) {
  constexpr size_t kMaxGameBytes = size_t{8} << 20;
  for (uint32_t most = 16; game.ByteSizeLong() > kMaxGameBytes; most /= 2) {
    ThinPolicies(most, game);
    if (most == 0) return PadSearchColumns(0, game);
  }
}

size_t IndexOfCode(const Position& position, ActionCode code, std::string_view role) {
  const std::span<const ActionCode> legal = position.Actions();
  const size_t index = std::ranges::find(legal, code) - legal.begin();
  if (index == legal.size()) {
    throw InputError("{} {} is not legal in {}", role, code, position.Text());
  }
  return index;
}

Step StepAt(const Position& position, const v1::Game& game, int ply) {
  const size_t action = IndexOfCode(position, game.actions(ply), "action");
  OutcomeList outcomes;
  position.Outcomes(action, outcomes);
  for (const Branch& branch : outcomes) {
    if (branch.outcome.Code() == game.outcomes(ply)) return {action, branch.outcome};
  }
  throw InputError("{} cannot have outcome {} in {}", position.ActionText(action),
                   game.outcomes(ply), position.Text());
}

void CheckEnding(const Position& last, const v1::Game& game) {
  const Verdict verdict = last.Judge();
  const bool won = verdict.IsOver() && verdict.result != Result::kDraw;
  if (game.reason() == kRecordedReason && !won) return;
  if (!verdict.IsOver() || verdict.result != ResultOf(game) || game.reason() != verdict.reason) {
    throw InputError("the record says {} by {}, but the position says {}{}{}", Name(ResultOf(game)),
                     Quoted(game.reason()), Name(verdict.result), verdict.IsOver() ? " by " : "",
                     verdict.reason);
  }
}

}  // namespace

v1::Rules ToProto(const RuleSet& rules) {
  v1::Rules message;
  message.set_name(rules.name);
  message.set_toml(rules.toml);
  return message;
}

v1::Result ToProto(Result result) { return static_cast<v1::Result>(result); }
Result ResultOf(const v1::Game& game) { return static_cast<Result>(game.result()); }

void AppendStep(const Position& position, Step step, v1::Game& game) {
  game.add_actions(position.Actions()[step.action]);
  game.add_outcomes(step.outcome.Code());
}

void AppendSearch(const Position& position, const Decision& decision, size_t outcome,
                  v1::Game& game) {
  PadSearchColumns(game.actions_size() - 1, game);
  game.add_white_values(std::clamp(decision.white_value, -1.0f, 1.0f));
  const bool rolled = decision.outcome_white_values.size() > 1;
  game.add_white_lucks(rolled ? decision.outcome_white_values[outcome] - decision.white_value : 0);
  const int before = game.policy_actions_size();
  const std::span<const ActionCode> legal = position.Actions();
  for (size_t action = 0; action < decision.reports.size(); ++action) {
    const float weight = decision.reports[action].policy * kPolicyScale;
    if (weight < 1) continue;
    game.add_policy_actions(legal[action]);
    game.add_policy_weights(static_cast<uint32_t>(std::lrint(weight)));
  }
  game.add_policy_sizes(game.policy_actions_size() - before);
}

void FinishGame(Verdict verdict, v1::Game& game) {
  game.set_result(ToProto(verdict.result));
  game.set_reason(verdict.reason);
  if (game.white_values_size() == 0) return;
  PadSearchColumns(game.actions_size(), game);
  FitGame(game);
}

void CheckColumns(const v1::Game& game) {
  const int searched = game.white_values_size();
  const auto entries =
      std::accumulate(game.policy_sizes().begin(), game.policy_sizes().end(), int64_t{0});
  if (game.outcomes_size() != game.actions_size() ||
      (searched != 0 && searched != game.actions_size()) || game.white_lucks_size() != searched ||
      game.policy_sizes_size() != searched || game.policy_actions_size() != entries ||
      game.policy_weights_size() != entries) {
    throw InputError("game {}: its columns differ in length", game.index());
  }
  if (!std::ranges::all_of(game.white_values(), [](float v) { return std::abs(v) <= 1; }) ||
      !std::ranges::all_of(game.white_lucks(), [](float v) { return std::abs(v) <= 2; }) ||
      !std::ranges::all_of(game.policy_weights(),
                           [](uint32_t weight) { return weight >= 1 && weight <= kPolicyScale; }) ||
      !v1::Result_IsValid(game.result())) {
    throw InputError("game {}: a value is out of range or not a number", game.index());
  }
}

std::unique_ptr<Position> Replay(const Variant& variant, const v1::Game& game,
                                 const PlyVisitor& visit) {
  CheckColumns(game);
  int ply = 0;
  try {
    std::unique_ptr<Position> position = variant.Parse(game.start());
    for (int entry = 0; ply < game.actions_size(); ++ply) {
      if (game.played_on()) position->PlayOn();
      const Step step = StepAt(*position, game, ply);
      for (uint32_t left = game.policy_sizes().empty() ? 0 : game.policy_sizes(ply); left > 0;
           --left) {
        IndexOfCode(*position, game.policy_actions(entry++), "policy entry");
      }
      if (visit) visit(*position, ply, step);
      position->Apply(step.action, step.outcome);
    }
    CheckEnding(*position, game);
    return position;
  } catch (const InputError& error) {
    throw InputError("game {}, after {} plies: {}", game.index(), ply, error.what());
  }
}

}  // namespace alea
