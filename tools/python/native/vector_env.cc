#include "alea/tools/python/native/vector_env.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/selfplay/play/threads.h"

namespace alea::python {
namespace {

// Fewer plain steps than this take less time than waking a thread.
constexpr size_t kLeastPlainShard = 32;
constexpr int kMostIdleGames = 1000;

}  // namespace

VectorEnv::VectorEnv(GamePointer game, const Options& options)
    : game_(std::move(game)), options_(options), places_(options.count), arena_(options.threads) {
  const AgentSpec* opponent = options.opponent;
  const BatchEvaluator* evaluator = opponent != nullptr ? opponent->batch_evaluator.get() : nullptr;
  const size_t count = evaluator != nullptr  ? std::min<size_t>(size(), options.threads)
                       : opponent != nullptr ? size()
                                             : std::max<size_t>(size() / kLeastPlainShard, 1);
  for (size_t i = 0; i < count; ++i) {
    shards_.push_back({size() * i / count, size() * (i + 1) / count,
                       evaluator != nullptr ? std::make_unique<LeafQueue>(*evaluator) : nullptr});
  }
}

void VectorEnv::CheckReady() const {
  if (!is_ready_) throw InputError("the environment is new, or a step was cut off; call reset()");
}

void VectorEnv::Begin(Place& place, uint64_t index) const {
  place.index = index;
  place.position = StartOf(game_->variant(), seed_, index);
  place.steps.clear();
  place.dice = Rng::For(seed_, index, Stream::kDice);
  place.search = Rng::For(seed_, index, Stream::kBlackSearch);
  place.random = Rng::For(seed_, index, Stream::kWhiteSearch);
  place.side = options_.side.value_or(static_cast<Player>((index % size() + index / size()) % 2));
  if (!place.opponent) return;
  place.opponent->NewGame();
  place.opponent->Recall(*place.position, "");
}

void VectorEnv::Play(Place& place, size_t action) {
  OutcomeList outcomes;
  place.position->Outcomes(action, outcomes);
  place.steps.push_back({action, outcomes[outcomes.Roll(place.dice)].outcome});
  place.position->Apply(action, place.steps.back().outcome);
}

bool VectorEnv::Advance(size_t number, const Output& output, const std::stop_token& stop) {
  Place& place = places_[number];
  while (!stop.stop_requested()) {
    if (const Verdict verdict = place.position->Judge(); verdict.IsOver()) {
      // A game that ends before the caller has acted in it is passed over.
      if (place.idle_games++ == 0) {
        output.rewards[number] = ValueFor(place.side, WhiteValue(verdict.result));
        output.dones[number] = true;
      } else if (place.idle_games > kMostIdleGames) {
        throw InputError("{} games in a row ended before your first move", kMostIdleGames);
      }
      Begin(place, place.index + size());
    } else if (!place.opponent || place.position->ToAct() == place.side) {
      break;
    } else if (place.opponent->Decide({*place.position, place.search, stop}, *place.decision)) {
      Play(place, place.decision->action);
    } else {
      return false;
    }
  }
  Observe(number, output);
  return true;
}

void VectorEnv::Observe(size_t number, const Output& output) {
  Place& place = places_[number];
  place.encoded.Assign(*game_, *place.position);
  if (output.planes != nullptr) {
    game_->WritePlanes(place.encoded.leaf.features, output.planes + number * game_->PlanesSize());
  }
  game_->WriteMask(place.encoded.numbers, output.masks + number * game_->actions());
  place.side = place.position->ToAct();
  output.to_act[number] = static_cast<int8_t>(Index(place.side));
}

template <typename First>
void VectorEnv::ForAll(const First& first, const Output& output, const std::stop_token& stop) {
  is_ready_ = false;
  const auto run_shard = [&](size_t index) {
    const Shard& shard = shards_[index];
    std::vector<size_t> waiting;
    for (size_t number = shard.first; number < shard.end; ++number) {
      output.rewards[number] = 0;
      output.dones[number] = false;
      first(number, shard);
      if (!Advance(number, output, stop)) waiting.push_back(number);
    }
    while (!waiting.empty()) {
      shard.queue->Flush();
      std::erase_if(waiting, [&](size_t number) { return Advance(number, output, stop); });
    }
  };
  arena_.execute([&] { ParallelFor(shards_.size(), options_.threads, run_shard); });
  is_ready_ = !stop.stop_requested();
}

void VectorEnv::Reset(uint64_t seed, const Output& output, const std::stop_token& stop) {
  seed_ = seed;
  const auto begin = [&](size_t number, const Shard& shard) {
    Place& place = places_[number];
    // The old opponents may have been cut off with leaves in the queue.
    if (shard.queue && number == shard.first) shard.queue->leaves().Clear();
    if (options_.opponent != nullptr) {
      place.opponent = options_.opponent->make(shard.queue.get());
      place.decision = std::make_unique<Decision>();
    }
    place.idle_games = 1;
    Begin(place, number);
  };
  ForAll(begin, output, stop);
}

void VectorEnv::Step(std::span<const int64_t> actions, const Output& output,
                     const std::stop_token& stop) {
  CheckReady();
  for (size_t number = 0; number < size(); ++number) {
    Place& place = places_[number];
    try {
      place.chosen = FindNumber(place.encoded.numbers, actions[number], *place.position);
    } catch (const InputError& error) {
      throw InputError("game {}: {}", number, error.what());
    }
  }
  const auto play = [&](size_t number, const Shard&) {
    places_[number].idle_games = 0;
    Play(places_[number], places_[number].chosen);
  };
  ForAll(play, output, stop);
}

std::span<const uint16_t> VectorEnv::FeaturesAt(size_t place) const {
  CheckReady();
  return places_[place].encoded.leaf.features;
}

int VectorEnv::RandomActionAt(size_t place) {
  CheckReady();
  const std::vector<int>& numbers = places_[place].encoded.numbers;
  return numbers[places_[place].random.Below(numbers.size())];
}

State VectorEnv::StateAt(size_t place) const {
  CheckReady();
  const Place& own = places_.at(place);
  // Its own dice, which tell nothing of the environment's.
  State state(game_, StartOf(game_->variant(), seed_, own.index),
              Rng::For(seed_ + own.steps.size(), own.index, Stream::kReferee));
  for (const alea::Step step : own.steps) state.Apply(step);
  return state;
}

}  // namespace alea::python
