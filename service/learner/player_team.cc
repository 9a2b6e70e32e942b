#include "alea/service/learner/player_team.h"

#include <string>
#include <utility>

#include "alea/selfplay/play/threads.h"

namespace alea {

PlayerTeam::PlayerTeam(const Options& options, Learner& learner, Server& server,
                       std::stop_source halt)
    : options_(options), learner_(learner), server_(server), halt_(std::move(halt)) {
  if (!options.plays) return;
  if (options.recipe.IsBatched()) {
    worker_.emplace(
        server.LocalEndpoint(),
        WorkerOptions{
            .name = std::string(kLocalWorkerName), .log = options.log, .reports_cpu = false},
        halt_.get_token());
  }
  for (int i = 0; i < options.threads; ++i) {
    players_.push_back({LocalPlayer(options.variant, options.lineup, learner)});
    if (i > 0) idle_.push_back(&players_.back());
  }
}

void PlayerTeam::Run(const std::function<void()>& lead) {
  WithThreads(options_.threads, [&] {
    Guarded(lead);
    halt_.request_stop();
    tasks_.wait();
  });
  if (failure_) std::rethrow_exception(failure_);
  if (worker_) worker_->Finish();
}

bool PlayerTeam::IsLearnerBehind() const {
  // Rounds arrive whole, and run out by themselves.
  if (learner_.rounds().IsOn()) return !learner_.rounds().HasNext();
  return !worker_ && learner_.intake().queued_games() > 8 + 2 * options_.threads;
}

void PlayerTeam::Recruit() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty() || IsLearnerBehind()) return;
  for (Player* player : std::exchange(idle_, {})) {
    tasks_.run([this, player] {
      Guarded([&] {
        while (!halt_.stop_requested() && !IsLearnerBehind() && Play(*player, 1)) {
        }
      });
      const std::lock_guard returning(mutex_);
      idle_.push_back(player);
    });
  }
}

bool PlayerTeam::PlayHere() { return options_.plays && Play(players_.front(), 0.02); }

bool PlayerTeam::Play(Player& player, double longest_pause) {
  if (worker_) {
    worker_->Step(player.batched, longest_pause);
    return true;
  }
  const int plies = player.local.PlayOne(halt_.get_token());
  if (plies > 0) server_.NoteLocalGame(plies);
  return plies > 0;
}

void PlayerTeam::Guarded(const std::function<void()>& work) try { work(); } catch (...) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::current_exception();
  halt_.request_stop();
}

}  // namespace alea
