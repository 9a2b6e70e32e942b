#include "alea/service/learner/rounds.h"

#include <algorithm>

namespace alea {

void Rounds::Begin(int64_t stored, int64_t index_offset) {
  const std::lock_guard lock(mutex_);
  on_ = true;
  next_ = stored_ = stored;
  index_offset_ = index_offset;
}

void Rounds::Open(Round round) {
  if (!intake_.ReserveForRounds()) return End();
  const std::lock_guard lock(mutex_);
  if (on_) open_.push_back(std::move(round));
}

void Rounds::CloseOldest() {
  const std::lock_guard lock(mutex_);
  open_.pop_front();
}

void Rounds::End() {
  const std::lock_guard lock(mutex_);
  on_ = false;
  open_.clear();
  finished_.clear();
}

bool Rounds::IsOn() const {
  const std::lock_guard lock(mutex_);
  return on_;
}

std::vector<Rounds::Round> Rounds::open() const {
  const std::lock_guard lock(mutex_);
  return {open_.begin(), open_.end()};
}

bool Rounds::HasNext() const {
  const std::lock_guard lock(mutex_);
  return !open_.empty() && next_ < open_.back().end;
}

std::optional<Rounds::Turn> Rounds::Next() {
  const std::lock_guard lock(mutex_);
  const auto round = std::ranges::upper_bound(open_, next_, {}, &Round::end);
  if (round == open_.end()) return std::nullopt;
  return Turn{*round, static_cast<uint64_t>(next_++ + index_offset_)};
}

void Rounds::Finish(v1::Game&& game, PackedGame&& packed) {
  const std::lock_guard turn(storing_);
  v1::GameBatch batch;
  std::vector<PackedGame> samples;
  {
    const std::lock_guard lock(mutex_);
    if (!on_) return;
    const int64_t number = static_cast<int64_t>(game.index()) - index_offset_;
    finished_.try_emplace(number, std::move(game), std::move(packed));
    for (const Round& round : open_) {
      const auto end = finished_.lower_bound(round.end);
      if (std::distance(finished_.begin(), end) < round.end - stored_) break;
      for (; finished_.begin() != end; finished_.erase(finished_.begin()), ++stored_) {
        *batch.add_games() = std::move(finished_.begin()->second.first);
        samples.push_back(std::move(finished_.begin()->second.second));
      }
    }
  }
  if (!samples.empty()) intake_.Store(batch, samples);
}

}  // namespace alea
