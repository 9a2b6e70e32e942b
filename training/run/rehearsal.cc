#include "alea/training/run/rehearsal.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/selfplay/play/threads.h"

namespace alea {
namespace {

// The last reader trails the run by this many hundredths of it. Older games are too weak.
constexpr int64_t kLongestTrail = 60;
// Past this many games, it is quicker to look for the file than to read on.
constexpr int64_t kLongestSkip = 50'000;

}  // namespace

Rehearsal::Rehearsal(RunRecords& records, int readers, int threads, Packer pack)
    : records_(records), threads_(threads), pack_(std::move(pack)), readers_(readers) {}

std::vector<PackedGame> Rehearsal::GamesAt(int64_t games) {
  if (readers_.empty() || games % kLotGames != 0) return {};
  const auto place = [&](size_t reader, int64_t so_far) {
    const auto trail = kLongestTrail * static_cast<int64_t>(reader + 1) / std::ssize(readers_);
    return so_far * (100 - trail) / 100;
  };
  records_.MakeReadable(place(0, games));
  std::vector<std::vector<PackedGame>> lots(readers_.size());
  ParallelFor(readers_.size(), threads_, [&](size_t i) {
    readers_[i].Read(records_, place(i, games - kLotGames), place(i, games),
                     [&](const v1::Game& game) { lots[i].push_back(pack_(game)); });
  });
  std::vector<PackedGame> all;
  for (std::vector<PackedGame>& lot : lots) std::ranges::move(lot, std::back_inserter(all));
  return all;
}

void Rehearsal::Reader::Read(const RunRecords& records, int64_t first, int64_t end,
                             const std::function<void(const v1::Game&)>& visit) {
  if (first < end_ || first > next_ + kLongestSkip) *this = {};
  end_ = end;
  while (next_ < end) {
    try {
      if (!games_ && !OpenNextFile(records, first, end)) return;
      const v1::Game* game = games_->Next();
      if (game == nullptr || games_->variant()->rules().toml != records.rules().toml) {
        games_.reset();
      } else if (next_++ >= first) {
        visit(*game);
      }
    } catch (const InputError&) {
      // A run can do without an old file that has been spoiled.
      if (!std::exchange(games_, std::nullopt)) return;
    }
  }
}

// A file is not opened before it is needed, or it would take room on the disk after its deletion.
bool Rehearsal::Reader::OpenNextFile(const RunRecords& records, int64_t first, int64_t end) {
  const RecordLedger::Place place = records.ledger().Find(first, file_);
  next_ = std::max(next_, place.games_before);
  if (place.file.empty() || next_ >= end) return false;
  file_ = place.file;
  games_.emplace(std::vector{file_});
  return true;
}

}  // namespace alea
