#include "alea/service/game_intake.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/service/call_errors.h"
#include "alea/training/targets.h"

namespace alea {
namespace {

// Each session numbers its games from a multiple of this, so a restart repeats no seed.
constexpr uint64_t kSessionStride = 1'000'000'000;
constexpr size_t kMaxQueuedPositions = 50'000;
constexpr int64_t kMaxGamesAssigned = 16;

}  // namespace

GameIntake::GameIntake(const Variant& variant, const RunFolder& folder, const Recipe& recipe,
                       uint64_t seed)
    : variant_(variant),
      recipe_(recipe),
      seed_(seed),
      earlier_files_(RecordFilesUnder(folder.records())),
      first_index_(folder.session() * kSessionStride),
      writer_(folder.SessionRecordFile()),
      next_index_(first_index_) {
  GameReader reader(earlier_files_);
  while (const v1::Game* game = reader.Next()) {
    if (reader.variant()->rules().toml != variant.rules().toml) {
      throw InputError("{} holds games under other rules than its run's; move it out",
                       Quoted(reader.path().string()));
    }
    Seen(game->index()) = true;
    ++totals_.games;
    totals_.positions += game->actions_size();
  }
  earlier_positions_ = totals_.positions;
  for (const Damage& damage : reader.damage()) warnings_.push_back(damage.Describe());
}

void GameIntake::ReadEarlierGames(int64_t positions, const std::stop_token& stop,
                                  const std::function<void(Samples)>& visit) const {
  int64_t left = earlier_positions_;
  GameReader reader(earlier_files_);
  for (const v1::Game* game; !stop.stop_requested() && (game = reader.Next()) != nullptr;) {
    left -= game->actions_size();
    if (left < positions) visit(SamplesOf(variant_, *game, static_cast<float>(recipe_.lambda)));
  }
}

v1::FetchWorkResponse GameIntake::Assign() {
  v1::FetchWorkResponse work;
  int64_t games = 0;
  {
    const std::lock_guard lock(mutex_);
    games = std::min(recipe_.GamesBetweenModels(totals_.games) / 2, kMaxGamesAssigned);
    work.mutable_search()->set_sims(recipe_.Sims(totals_.games));
    work.set_first_index(std::exchange(next_index_, next_index_ + games));
  }
  *work.mutable_rules() = ToProto(variant_.rules());
  work.set_seed(seed_);
  for (int64_t i = 0; i < games; ++i) {
    work.add_starts(StartOf(variant_, seed_, work.first_index() + i)->Text());
  }
  v1::SelfPlaySearch& search = *work.mutable_search();
  search.set_considered(recipe_.considered);
  search.set_scale(recipe_.scale);
  search.set_exploration(recipe_.exploration);
  return work;
}

void GameIntake::CheckRoom() const {
  const std::lock_guard lock(mutex_);
  if (queued_positions_ >= kMaxQueuedPositions)
    throw Busy("the learner is behind; send again soon");
}

v1::SubmitGamesResponse GameIntake::Submit(const v1::GameBatch& batch) {
  if (batch.rules().toml() != variant_.rules().toml) {
    throw InputError("the games are of {}, under other rules than this run's",
                     Quoted(batch.rules().name()));
  }
  CheckRoom();
  std::vector<Samples> samples;
  for (const v1::Game& game : batch.games()) {
    if (game.reason() == kRecordedReason || game.played_on() || game.actions().empty()) {
      throw InputError("game {} was not played to its end by the rules", game.index());
    }
    samples.push_back(SamplesOf(variant_, game, static_cast<float>(recipe_.lambda)));
  }

  const std::lock_guard lock(mutex_);
  for (const v1::Game& game : batch.games()) {
    if (game.index() >= next_index_ || (game.index() >= first_index_ && game.seed() != seed_)) {
      throw InputError("game {} was never assigned by this run", game.index());
    }
  }
  if (!write_failure_.empty()) throw Error("{}", write_failure_);
  v1::SubmitGamesResponse response;
  try {
    for (int i = 0; i < batch.games_size(); ++i) {
      if (Seen(batch.games(i).index())) continue;
      writer_.Add(variant_.rules(), batch.games(i));
      Seen(batch.games(i).index()) = true;
      response.set_accepted(response.accepted() + 1);
      ++totals_.games;
      totals_.positions += batch.games(i).actions_size();
      queued_positions_ += samples[i].size();
      queue_.push_back(std::move(samples[i]));
    }
    writer_.Flush();
  } catch (const Error& error) {
    // Nothing more is acknowledged, since the counts above may now be ahead of the disk.
    write_failure_ = error.what();
    throw;
  }
  response.set_duplicates(batch.games_size() - response.accepted());
  arrived_.notify_one();
  return response;
}

std::vector<Samples> GameIntake::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (patience.count() > 0) arrived_.wait_for(lock, patience, [&] { return !queue_.empty(); });
  if (!write_failure_.empty()) throw Error("{}", write_failure_);
  queued_positions_ = 0;
  return std::exchange(queue_, {});
}

GameIntake::Totals GameIntake::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

void GameIntake::Sync() {
  const std::lock_guard lock(mutex_);
  writer_.Sync();
}

}  // namespace alea
