#include "alea/selfplay/play/series.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "alea/selfplay/play/dealer.h"
#include "alea/selfplay/play/threads.h"

namespace alea {
namespace {

constexpr uint64_t kBatchedGamesPerThread = 256;
// How far the threads may run ahead of the oldest unfinished game, beyond the games under way.
constexpr uint64_t kLead = 1024;

void PlayOnThisThread(const Series& series, uint64_t tables, Dealer& dealer,
                      const std::stop_token& stop) {
  const std::array<const AgentSpec*, 2> specs = {&series.first, &series.second};
  std::array<std::shared_ptr<LeafQueue>, 2> queues;
  for (int i = 0; i < 2; ++i) {
    const auto& evaluator = specs[i]->batch_evaluator;
    if (!evaluator) continue;
    const bool same = i == 1 && evaluator == specs[0]->batch_evaluator;
    queues[i] = same ? queues[0] : std::make_shared<LeafQueue>(*evaluator);
  }

  struct Seat {
    Table table;
    std::optional<uint64_t> game;
  };
  std::vector<Seat> seats;
  while (seats.size() < tables) {
    seats.push_back({Table(series.variant, specs, {queues[0].get(), queues[1].get()})});
  }
  size_t busy = 0;
  do {
    for (auto& [table, game] : seats) {
      // Each table plays until it waits for its queue, or no game can be had.
      while (!game || table.Advance(stop)) {
        if (game) {
          PlayedGame played = table.TakeGame();
          if (series.annotate) series.annotate(played.record);
          dealer.Return(*game, std::move(played));
          --busy;
        }
        game = dealer.Deal(busy == 0, stop);
        if (!game) break;
        table.Start(series.fixture(*game));
        ++busy;
      }
    }
    if (stop.stop_requested()) return;
    for (const std::shared_ptr<LeafQueue>& queue : queues) {
      if (queue) queue->Flush();
    }
  } while (busy > 0);
}

}  // namespace

void PlaySeries(const Series& series, const std::stop_token& stop,
                const std::function<void(PlayedGame)>& receive) {
  if (series.games == 0) return;
  const uint64_t threads = std::min<uint64_t>(series.threads, series.games);
  // Each table would start an engine of its own.
  const bool has_engine = series.first.engine_log || series.second.engine_log;
  const bool batched =
      !has_engine && (series.first.batch_evaluator || series.second.batch_evaluator);
  const uint64_t tables =
      batched ? std::min(kBatchedGamesPerThread, (series.games + threads - 1) / threads) : 1;
  Dealer dealer(series.games, kLead + tables * threads, receive);

  std::stop_source halt;
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  try {
    RunOnThreads(
        static_cast<int>(threads),
        [&](int) { PlayOnThisThread(series, tables, dealer, halt.get_token()); },
        [&] { halt.request_stop(); });
  } catch (...) {
    dealer.ReceiveRest();
    throw;
  }
  dealer.ReceiveRest();
}

}  // namespace alea
