#include "alea/training/run/strength_probe.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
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
  agent_ = AgentConfig::Parse(recipe.strength_agent);
  if (agent_.Search() == nullptr || !agent_.Search()->eval.empty() ||
      (agent_.Search()->mcts() == nullptr && recipe.IsBatched())) {
    throw InputError("metrics.agent must be a search without eval, and mcts for a resnet, not {}",
                     Quoted(recipe.strength_agent));
  }
  for (const std::string& spec : recipe.opponents) {
    try {
      opponents_.push_back(ParseAgent(spec, variant));
    } catch (const InputError& error) {
      throw InputError("metrics.opponents, a list of agents in quotes: {}", error.what());
    }
  }
}

void StrengthProbe::Begin(std::shared_ptr<const Net> model) {
  model_ = std::move(model);
  player_ = MakeAgent(agent_, variant_, {.default_net = model_});
  BeginMatch(0);
}

void StrengthProbe::BeginMatch(size_t opponent) {
  opponent_ = opponent;
  begun_ = 0;
  ended_ = 0;
  pairs_.assign((recipe_.strength_games + 1) / 2, {});
  games_.emplace(variant_, GamePool::SizeFor(player_, opponents_[opponent], kBatchedGames));
}

std::optional<Strength> StrengthProbe::Advance(const std::stop_token& stop) {
  const Stopwatch slice;
  const int ended_before = ended_;
  const auto next = [&]() -> std::optional<GamePool::Game> {
    if (begun_ == 2 * std::ssize(pairs_) || ended_ > ended_before) return std::nullopt;
    const uint64_t n = begun_++;
    return GamePool::Game{n,
                          Fixture::Paired(seed_, 2 * pairs_.size() * model_->info().steps + n),
                          {Borrowed(player_), Borrowed(opponents_[opponent_])}};
  };
  const auto finished = [&](uint64_t n, const PlayedGame& game) {
    const double white_points = WhitePointsOf(game.record);
    pairs_[n / 2].points += n % 2 == 0 ? white_points : 1 - white_points;
    pairs_[n / 2].games += 1;
    ++ended_;
  };
  games_->Advance(next, finished, stop);
  games_->Flush();
  spent_seconds_ += slice.Seconds();
  if (ended_ < 2 * std::ssize(pairs_)) return std::nullopt;

  Strength strength{opponents_[opponent_].text, ended_, ShareOf(pairs_)};
  games_.reset();
  if (opponent_ + 1 < opponents_.size()) {
    BeginMatch(opponent_ + 1);
  } else {
    model_.reset();
  }
  return strength;
}

}  // namespace alea
