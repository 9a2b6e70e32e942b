#include "alea/service/worker/batched_play.h"

namespace alea {

BatchedPlay::BatchedPlay(std::shared_ptr<const Variant> variant, size_t seats_per_lane,
                         Evaluate evaluate, const std::stop_token& stop)
    : variant_(std::move(variant)),
      forward_(stop, [this] { halt_.request_stop(); }),
      evaluator_([this, evaluate = std::move(evaluate)](const LeafBatch& leaves,
                                                        Predictions& predictions) {
        evaluate(leaves, predictions, halt_.get_token());
      }),
      lanes_{Lane(evaluator_), Lane(evaluator_)} {
  for (Lane& lane : lanes_) lane.seats.resize(seats_per_lane);
}

std::vector<v1::Game> BatchedPlay::Advance() {
  Lane& lane = lanes_[next_lane_];
  // After a failure the leaves are still in the queue.
  lane.answers.valid() ? lane.answers.get() : lane.queue.Flush();
  const std::stop_token stop = halt_.get_token();
  std::vector<v1::Game> finished;
  for (Seat& seat : lane.seats) {
    while (!stop.stop_requested() && (seat.table || Fill(seat, lane)) &&
           seat.table->Advance(stop)) {
      finished.push_back(seat.table->TakeGame().record);
      seat.table.reset();
      --playing_;
    }
  }
  if (lane.queue.leaves().size() > 0) {
    lane.answers = std::async(std::launch::async, [&lane] { lane.queue.Flush(); });
  }
  next_lane_ = 1 - next_lane_;
  return finished;
}

bool BatchedPlay::Fill(Seat& seat, Lane& lane) {
  if (waiting_.empty()) return false;
  seat.agent = std::move(waiting_.front().second);
  const Fixture fixture = std::move(waiting_.front().first);
  waiting_.pop_front();
  const AgentSpec* agent = seat.agent.get();
  seat.table.emplace(*variant_, std::array{agent, agent}, std::array{&lane.queue, &lane.queue});
  seat.table->Start(fixture);
  ++playing_;
  return true;
}

}  // namespace alea
