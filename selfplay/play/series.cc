#include "alea/selfplay/play/series.h"

#include <algorithm>
#include <optional>

#include "alea/selfplay/play/game_pool.h"
#include "alea/selfplay/play/game_queue.h"
#include "alea/selfplay/play/threads.h"

namespace alea {
namespace {

constexpr uint64_t kBatchedGamesPerThread = 256;
// How far the threads may run ahead of the oldest unfinished game, beyond the games under way.
constexpr uint64_t kLead = 1024;

void PlayOnThisThread(const Series& series, uint64_t games_at_once, GameQueue& queue,
                      const std::stop_token& stop) {
  GamePool pool(series.variant, games_at_once);
  const auto next = [&]() -> std::optional<GamePool::Game> {
    const std::optional<uint64_t> n = queue.Take(pool.IsIdle(), stop);
    if (!n) return std::nullopt;
    return GamePool::Game{
        *n, series.fixture(*n), {Borrowed(series.first), Borrowed(series.second)}};
  };
  const auto finished = [&](uint64_t n, PlayedGame game) {
    if (series.annotate) series.annotate(game.record);
    queue.Return(n, std::move(game));
  };
  while (true) {
    pool.Advance(next, finished, stop);
    if (pool.IsIdle() || stop.stop_requested()) return;
    pool.Flush();
  }
}

}  // namespace

void PlaySeries(const Series& series, const std::stop_token& stop,
                const std::function<void(PlayedGame)>& receive) {
  if (series.games == 0) return;
  const uint64_t threads = std::min<uint64_t>(series.threads, series.games);
  const uint64_t games_at_once =
      GamePool::SizeFor(series.first, series.second,
                        std::min(kBatchedGamesPerThread, (series.games + threads - 1) / threads));
  GameQueue queue(series.games, kLead + games_at_once * threads, receive);

  std::stop_source halt;
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  try {
    RunOnThreads(
        static_cast<int>(threads),
        [&](int) { PlayOnThisThread(series, games_at_once, queue, halt.get_token()); },
        [&] { halt.request_stop(); });
  } catch (...) {
    queue.ReceiveRest();
    throw;
  }
  queue.ReceiveRest();
}

}  // namespace alea
