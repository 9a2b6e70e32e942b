#include "alea/core/games/dungeon/pattern.h"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace alea::dungeon {

void Pattern::AddLeap(Offset offset) {
  for (Tile from = 0; from < kTiles; ++from) {
    if (const std::optional<Tile> to = Shifted(from, offset)) leaps_[from] |= Bit(*to);
  }
}

void Pattern::AddSlide(Offset offset) {
  static std::mutex mutex;
  static std::map<std::pair<int, int>, Ray> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace({offset.dx, offset.dy});
  Ray& ray = entry->second;
  rays_.push_back(&ray);
  if (!is_new) return;
  ray.rises = MakeTile(offset.dx, offset.dy) > 0;
  for (Tile from = 0; from < kTiles; ++from) {
    for (auto to = Shifted(from, offset); to; to = Shifted(*to, offset)) {
      ray.beyond[from] |= Bit(*to);
    }
  }
}

}  // namespace alea::dungeon
