#include <atomic>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "alea/selfplay/play/game_queue.h"
#include "alea/tests/support/together.h"

namespace alea {
namespace {

TEST(GameQueue, PutsGamesBackInOrderAndKeepsThreadsWithinTheLead) {
  constexpr uint64_t kGames = 2000;
  constexpr uint64_t kLead = 4;
  std::vector<uint64_t> order;
  std::atomic<uint64_t> received = 0;
  const std::function<void(PlayedGame)> receive = [&](const PlayedGame& game) {
    order.push_back(game.record.index());
    ++received;
  };
  GameQueue queue(kGames, kLead, receive);
  test::Together([&](int) {
    while (const std::optional<uint64_t> n = queue.Take(/*may_wait=*/true, {})) {
      EXPECT_LT(*n, received + kLead);
      PlayedGame game;
      game.record.set_index(*n);
      queue.Return(*n, std::move(game));
    }
  });
  std::vector<uint64_t> expected(kGames);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(order, expected);
}

}  // namespace
}  // namespace alea
