#include "alea/training/replay_window.h"

#include <algorithm>
#include <array>

namespace alea {

size_t ReplayWindow::BytesOf(const Samples& game) {
  return sizeof game + game.leaves.features.size() * sizeof(uint16_t) +
         game.policy.size() * (sizeof(float) + sizeof(PolicyKey)) +
         game.size() * (sizeof(Entry) + sizeof(float) + 2 * sizeof(uint32_t));
}

void ReplayWindow::Add(Samples game) {
  game.leaves.features.shrink_to_fit();
  game.leaves.keys.shrink_to_fit();
  game.policy.shrink_to_fit();
  const Samples& kept = games_.emplace_back(std::move(game));
  for (size_t leaf = 0; leaf < kept.size(); ++leaf) positions_.push_back({&kept, leaf});
  bytes_ += BytesOf(kept);
}

void ReplayWindow::Trim(size_t max_positions, size_t max_bytes) {
  while (games_.size() > 1 && (positions_.size() > max_positions || bytes_ > max_bytes)) {
    const Samples& oldest = games_.front();
    positions_.erase(positions_.begin(),
                     positions_.begin() + static_cast<ptrdiff_t>(oldest.size()));
    bytes_ -= BytesOf(oldest);
    games_.pop_front();
  }
}

void ReplayWindow::Draw(size_t count, Rng& rng, Samples& batch) const {
  // A sample is four dependent reads from cold memory. Taking each step for a group of samples
  // lets the misses overlap.
  constexpr size_t kGroup = 32;
  std::array<Entry, kGroup> buffer{};
  batch.Clear();
  while (batch.size() < count) {
    const std::span<Entry> group(buffer.data(), std::min(kGroup, count - batch.size()));
    for (Entry& entry : group) entry = positions_[rng.Below(positions_.size())];
    for (const auto& [game, leaf] : group) {
      __builtin_prefetch(&game->mover_values[leaf]);
      __builtin_prefetch(game->leaves.FeaturesOf(leaf).data());
      __builtin_prefetch(game->leaves.KeysOf(leaf).data());
      __builtin_prefetch(game->PolicyOf(leaf).data());
    }
    for (const auto& [game, leaf] : group) batch.Add(*game, leaf);
  }
}

}  // namespace alea
