#include "alea/tools/uci/search.h"

#include <exception>
#include <span>
#include <utility>
#include <vector>

#include "alea/core/util/stopwatch.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/tools/uci/messages.h"

namespace alea::uci {

Search::Search(Engine& engine, std::unique_ptr<Position> position, Go go, Options options)
    : engine_(engine),
      position_(std::move(position)),
      go_(std::move(go)),
      options_(std::move(options)) {
  if (!go_.infinite && !go_.ponder) release_.request_stop();
  thread_ = std::jthread([this] {
    std::string answer = "0000";
    try {
      answer = Think();
    } catch (const std::exception& error) {
      SendError(error.what());
    }
    WaitFor(release_.get_token());
    running_ = false;
    Send("bestmove " + answer);
  });
}

void Search::Stop() {
  stop_.request_stop();
  release_.request_stop();
}

void Search::PonderHit() {
  if (go_.infinite || release_.stop_requested()) return;
  if (go_.budget && go_.budget->seconds > 0) timer_ = StopAfter(go_.budget->seconds, stop_);
  release_.request_stop();
}

void Search::Finish() {
  if (!release_.stop_requested()) Stop();
  if (thread_.joinable()) thread_.join();
}

std::string Search::Think() {
  if (position_->Actions().empty()) SendVerdict(*position_);
  if (position_->Actions().empty() || (go_.actions && go_.actions->empty())) return "0000";

  Request request = {.budget = go_.budget, .depth = go_.depth, .lines = options_.lines};
  request.mate = go_.mate;
  if (go_.actions) request.actions = *go_.actions;
  if (go_.ponder && request.budget) {
    // The time counts from `ponderhit`, which may come at once.
    request.seconds_to_stop = std::exchange(request.budget->seconds, 0);
  }
  const Stopwatch stopwatch;
  Line best;
  request.on_lines = [&](const Decision& decision, std::span<const Line> lines) {
    SendLines(*position_, decision, lines, stopwatch.Seconds(), options_);
    if (!lines.empty()) best = lines.front();
  };

  const Decision decision = engine_.Decide(*position_, request, stop_.get_token());
  if (best.steps.empty() || best.steps.front().action != decision.action) {
    OutcomeList outcomes;
    position_->Outcomes(decision.action, outcomes);
    best = {decision.white_value, 0, {{decision.action, outcomes[0].outcome}}};
    if (decision.searched)
      SendLines(*position_, decision, {&best, 1}, stopwatch.Seconds(), options_);
  }
  const std::vector<std::string> moves = Variation(*position_, best, options_.chess960);
  return options_.ponder && moves.size() > 1 ? moves[0] + " ponder " + moves[1] : moves[0];
}

}  // namespace alea::uci
