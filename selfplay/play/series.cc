#include "alea/selfplay/play/series.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "alea/selfplay/play/threads.h"

namespace alea {
namespace {

constexpr uint64_t kBatchedGamesPerThread = 256;
// How far the threads may run ahead of the oldest unfinished game, beyond the games under way.
constexpr uint64_t kLead = 1024;

// Deals out game numbers, and puts the finished games back in order.
class Dealer {
 public:
  Dealer(uint64_t games, uint64_t lead, const std::function<void(PlayedGame)>& receive)
      : games_(games), lead_(lead), receive_(receive) {}

  // Nothing when no game is left, or none may start yet and the caller has others to play.
  std::optional<uint64_t> Deal(bool may_wait, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] { return dealt_ == games_ || dealt_ < received_ + lead_; };
    if (may_wait && !has_room()) room_.wait(lock, stop, has_room);
    if (dealt_ == games_ || !has_room() || stop.stop_requested()) return std::nullopt;
    return dealt_++;
  }

  // Whoever finds no other thread receiving does it for all, outside the lock.
  void Return(uint64_t n, PlayedGame game) {
    std::unique_lock lock(mutex_);
    finished_.emplace(n, std::move(game));
    if (std::exchange(receiving_, true)) return;
    while (auto next = finished_.extract(received_)) {
      lock.unlock();
      receive_(std::move(next.mapped()));
      lock.lock();
      ++received_;
      room_.notify_all();
    }
    receiving_ = false;
  }

  // Call when every thread has ended. Does nothing if it was `receive` that failed.
  void ReceiveRest() {
    if (receiving_) return;
    for (auto& [n, game] : finished_) receive_(std::move(game));
  }

 private:
  const uint64_t games_;
  const uint64_t lead_;
  const std::function<void(PlayedGame)>& receive_;

  std::mutex mutex_;
  std::condition_variable_any room_;
  uint64_t dealt_ = 0;
  uint64_t received_ = 0;
  bool receiving_ = false;
  std::map<uint64_t, PlayedGame> finished_;
};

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
