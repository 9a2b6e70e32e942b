#include "alea/training/run/strength_probe.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

// With many cores the learner's thread is what all others wait for.
constexpr double kMostOfOneThread = 0.1;
constexpr size_t kBatchedGames = 128;

}  // namespace

StrengthProbe::StrengthProbe(const Variant& variant, const Recipe& recipe, uint64_t seed,
                             int threads)
    // Another seed than the learner's, so that these are not the starts it trained on.
    : variant_(variant), recipe_(recipe), seed_(~seed) {
  if (recipe.strength_share == 0 || recipe.opponents.empty()) return;
  share_ =
      std::max(recipe.strength_share, std::min(recipe.strength_share * threads, kMostOfOneThread));
  if (KindOf(recipe.strength_agent) != "mcts" || ReadKeys(recipe.strength_agent).Has("eval")) {
    throw InputError("metrics.agent must be an mcts agent without eval, not {}",
                     Quoted(recipe.strength_agent));
  }
  ParseAgent(recipe.strength_agent, variant);
  for (const std::string& spec : recipe.opponents) {
    try {
      opponents_.push_back(ParseAgent(spec, variant));
    } catch (const InputError& error) {
      throw InputError("metrics.opponents, a list of agents in quotes: {}", error.what());
    }
  }
}

void StrengthProbe::Begin(std::shared_ptr<const ModelEvaluator> model) {
  model_ = std::move(model);
  player_ = ParseAgent(recipe_.strength_agent, variant_, {.default_net = model_->sparse()});
  if (!model_->sparse()) player_.batch_evaluator = model_;
  queue_ = model_->sparse() ? nullptr : std::make_unique<LeafQueue>(*model_);
  BeginMatch(0);
}

void StrengthProbe::BeginMatch(size_t opponent) {
  opponent_ = opponent;
  begun_ = 0;
  ended_ = 0;
  pairs_.assign((recipe_.strength_games + 1) / 2, {});
  // Each table would start an engine of its own.
  const bool batched = queue_ && !opponents_[opponent].engine_log;
  while (seats_.size() < (batched ? std::min(kBatchedGames, 2 * pairs_.size()) : 1)) {
    seats_.push_back({Table(variant_, {&player_, &opponents_[opponent]}, {queue_.get(), nullptr})});
  }
}

void StrengthProbe::Advance(Seat& seat, const std::stop_token& stop) {
  if (!seat.game) {
    if (begun_ == 2 * std::ssize(pairs_)) return;
    seat.game = begun_++;
    const uint64_t index = 2 * pairs_.size() * model_->info().steps + *seat.game;
    seat.table.Start(Fixture::Paired(seed_, index));
  }
  if (!seat.table.Advance(stop)) return;
  const double white_points = WhitePointsOf(seat.table.TakeGame().record);
  Cluster& pair = pairs_[*seat.game / 2];
  pair.points += *seat.game % 2 == 0 ? white_points : 1 - white_points;
  pair.games += 1;
  seat.game.reset();
  ++ended_;
}

std::optional<Strength> StrengthProbe::Advance(const std::stop_token& stop) {
  const Stopwatch slice;
  for (Seat& seat : seats_) Advance(seat, stop);
  if (queue_) queue_->Flush();
  spent_seconds_ += slice.Seconds();
  if (ended_ < 2 * std::ssize(pairs_)) return std::nullopt;

  Strength strength{opponents_[opponent_].text, ended_, ShareOf(pairs_)};
  seats_.clear();
  if (opponent_ + 1 < opponents_.size()) {
    BeginMatch(opponent_ + 1);
  } else {
    model_.reset();
  }
  return strength;
}

}  // namespace alea
