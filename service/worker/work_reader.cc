#include "alea/service/worker/work_reader.h"

#include <algorithm>
#include <utility>

#include "alea/service/rpc/request_agent.h"
#include "alea/training/targets/targets.h"

namespace alea {
namespace {

// A game's number in its pool says which side the learner has.
enum Side : uint8_t { kBothSides, kWhiteSide, kBlackSide };

}  // namespace

GamePool::Game WorkReader::GameOf(const Variant& variant, const v1::FetchWorkResponse& work, int n,
                                  const FindNet& find_net, const AgentSpec* opponent) {
  const auto own = AgentFor(variant, work.search().agent(), find_net(""));
  GamePool::Game game{
      kBothSides,
      {.seed = work.seed(), .index = work.first_index() + n, .start = work.starts(n)},
      {own, own}};
  const auto other =
      std::ranges::find(work.opponents(), static_cast<uint32_t>(n), &v1::Opponent::game);
  if (other == work.opponents().end()) return game;
  game.number = other->plays_white() ? kBlackSide : kWhiteSide;
  game.fixture.swapped = other->plays_white();
  game.agents[1] =
      opponent != nullptr
          ? Borrowed(*opponent)
          : AgentFor(variant, other->agent(),
                     other->model_id().empty() ? nullptr : find_net(other->model_id()));
  return game;
}

v1::Game WorkReader::RecordOf(uint64_t number, PlayedGame game) {
  if (number != kBothSides) {
    MarkLearner(number == kWhiteSide ? Player::kWhite : Player::kBlack, game.record);
  }
  return std::move(game.record);
}

std::shared_ptr<const AgentSpec> WorkReader::AgentFor(const Variant& variant,
                                                      const std::string& text,
                                                      const std::shared_ptr<const Net>& net) {
  constexpr size_t kMostKnown = 4;
  const auto known = std::ranges::find_if(known_, [&](const Known& other) {
    return other.variant == &variant && other.net == net && other.agent->text == text;
  });
  if (known != known_.end()) return known->agent;
  if (known_.size() == kMostKnown) known_.erase(known_.begin());
  auto agent = std::make_shared<const AgentSpec>(
      MakeAgent(ReadWorkAgent(text, variant), variant, {.default_net = net}));
  known_.push_back({&variant, net, agent});
  return agent;
}

std::optional<v1::Game> PlayAlone(GamePool& pool, GamePool::Game game,
                                  const std::stop_token& stop) {
  std::optional<GamePool::Game> waiting = std::move(game);
  std::optional<v1::Game> record;
  do {
    pool.Flush();
    pool.Advance([&] { return std::exchange(waiting, std::nullopt); },
                 [&](uint64_t number, PlayedGame played) {
                   record = WorkReader::RecordOf(number, std::move(played));
                 },
                 stop);
  } while (!record && !stop.stop_requested());
  return record;
}

}  // namespace alea
