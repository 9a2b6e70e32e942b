#include "alea/training/replay/replay_window.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace alea {
namespace {

// A packed position starts with this. Its features, its keys and their shares follow.
struct Header {
  float mover_value;
  uint16_t features;
  uint16_t keys : 15;
  uint16_t drawn : 1;
};

constexpr size_t kWordBytes = sizeof(uint16_t);
template <typename T>
constexpr size_t kWords = sizeof(T) / kWordBytes;
constexpr float kShareScale = UINT16_MAX;

template <typename T>
uint16_t* Pack(std::span<const T> values, uint16_t* to) {
  if (!values.empty()) std::memcpy(to, values.data(), values.size_bytes());
  return to + values.size() * kWords<T>;
}

void Unpack(const uint16_t* from, Samples& batch) {
  Header header{};
  std::memcpy(&header, from, sizeof header);
  const uint16_t* features = from + kWords<Header>;
  const uint16_t* keys = features + header.features;
  const uint16_t* shares = keys + header.keys * kWords<PolicyKey>;
  batch.leaves.Add({features, header.features},
                   {reinterpret_cast<const PolicyKey*>(keys), header.keys});
  batch.mover_values.push_back(header.mover_value);
  batch.drawn.push_back(header.drawn);
  batch.policy.insert(batch.policy.end(), shares, shares + header.keys);
}

}  // namespace

PackedGame::PackedGame(const Samples& game)
    : words_(game.size() * kWords<Header> + game.leaves.features.size() +
             game.policy.size() * (kWords<PolicyKey> + 1)),
      starts_(game.size()),
      drawn_(game.size() > 0 && game.drawn.back() != 0) {
  uint16_t* next = words_.data();
  for (size_t leaf = 0; leaf < game.size(); ++leaf) {
    starts_[leaf] = static_cast<uint32_t>(next - words_.data());
    const std::span<const uint16_t> features = game.leaves.FeaturesOf(leaf);
    const std::span<const PolicyKey> keys = game.leaves.KeysOf(leaf);
    const Header header{game.mover_values[leaf], static_cast<uint16_t>(features.size()),
                        static_cast<uint16_t>(keys.size()), game.drawn[leaf]};
    next = Pack(keys, Pack(features, Pack(std::span(&header, 1), next)));
    for (const float share : game.PolicyOf(leaf)) {
      *next++ = static_cast<uint16_t>(std::min(share * kShareScale + 0.5f, kShareScale));
    }
  }
}

size_t PackedGame::Bytes() const {
  // The allocator's own records, and the tables of the deques.
  constexpr size_t kOverhead = 64;
  return sizeof *this + kOverhead + words_.size() * sizeof(uint16_t) +
         size() * (sizeof(uint32_t) + sizeof(uint16_t*) + 1);
}

void ReplayWindow::Add(PackedGame game) {
  const PackedGame& packed = games_.emplace_back(std::move(game));
  for (size_t i = 0; i < packed.size(); ++i) positions_.push_back(packed.Position(i));
  bytes_ += packed.Bytes();
}

void ReplayWindow::Trim(size_t max_positions, size_t max_bytes) {
  while (games_.size() > 1 && (positions_.size() > max_positions || bytes_ > max_bytes)) {
    const PackedGame& oldest = games_.front();
    positions_.erase(positions_.begin(),
                     positions_.begin() + static_cast<ptrdiff_t>(oldest.size()));
    bytes_ -= oldest.Bytes();
    games_.pop_front();
  }
}

SampleSource ReplayWindow::Draw(size_t count, Rng& rng) const {
  std::vector<const uint16_t* const*> picks(count);
  for (auto& pick : picks) pick = &positions_[rng.Below(positions_.size())];
  return [picks = std::move(picks)](size_t first, size_t size, Samples& part) {
    // Asking for later samples now lets their cache misses overlap.
    constexpr size_t kAhead = 8;
    constexpr size_t kUsualBytes = 512;
    constexpr size_t kCacheLine = 64;
    // Nearly every pick is on another page, and short loops let their look-ups overlap too.
    std::vector<const uint16_t*> places(size);
    for (size_t i = 0; i < size; ++i) places[i] = *picks[first + i];
    for (const uint16_t* place : places) __builtin_prefetch(place);
    part.Clear();
    for (size_t i = 0; i < size; ++i) {
      const auto* later = reinterpret_cast<const char*>(places[std::min(i + kAhead, size - 1)]);
      for (size_t at = 0; at < kUsualBytes; at += kCacheLine) __builtin_prefetch(later + at);
      Unpack(places[i], part);
    }
    for (float& share : part.policy) share *= 1 / kShareScale;
  };
}

}  // namespace alea
