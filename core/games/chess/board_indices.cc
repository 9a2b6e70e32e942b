#include "alea/core/games/chess/board_indices.h"

#include <algorithm>

namespace alea::chess::indices {
namespace {

// The cells are the squares. Each man has a plane of features, and each type one of destinations.
Encoding Version1() {
  Encoding encoding = {"board", 1, kFeaturesOfVersion1, kSlotsOfVersion1, kClassesOfVersion1};
  std::vector<int16_t>& groups = encoding.groups;
  groups.resize(encoding.features, -1);
  for (int16_t man = 0; man < kMen; ++man) {
    std::fill_n(&groups[kPlaced + man * 64], 64, man);
    std::fill_n(&groups[kThreat + man * 12], 12, kMen + man);
    std::fill_n(&groups[kDamage + man * 14], 14, 2 * kMen + man);
  }
  GridLayout& grid = encoding.grid.emplace(8, 8);
  grid.features.resize(encoding.features);
  grid.slots.resize(encoding.slots);
  for (int i = 0; i < kMen * 64; ++i) grid.features[kPlaced + i] = {i / 64, i % 64};
  for (int i = 0; i < 6 * 64; ++i) grid.slots[kMoveSlot + i] = {i / 64, i % 64};
  return encoding;
}

Encoding Version2() {
  Encoding encoding = {.name = "board",
                       .version = 2,
                       .features = kFeatures,
                       .slots = kSlots,
                       .classes = kClasses,
                       .earlier = {Version1()},
                       .lean_features = kLeanFeatures,
                       .first_bucket = kBucket,
                       .buckets = kBuckets};
  std::vector<int16_t>& groups = encoding.groups = encoding.earlier.front().groups;
  GridLayout& grid = encoding.grid.emplace(*encoding.earlier.front().grid);
  groups.resize(kFeatures, -1);
  grid.features.resize(kFeatures);
  grid.slots.resize(kSlots);
  int group = 3 * kMen;
  int plane = kMen;
  // A block of `kinds` for each of `men`. Squares share a group in runs of `run`. The men of one
  // side share their planes, since other planes say who stands there.
  const auto add_squares = [&](int first, int men, int kinds, int run) {
    for (int i = 0; i < men * kinds * 64; ++i) {
      const int side = i / (men / 2 * kinds * 64);
      groups[first + i] = static_cast<int16_t>(group + i / run);
      grid.features[first + i] = {plane + side * kinds + i / 64 % kinds, i % 64};
    }
    group += men * kinds * 64 / run;
    plane += 2 * kinds;
  };
  add_squares(kPassed, 2, 1, 8);
  add_squares(kMenaced, kMen, 4, 64);
  add_squares(kLoose, kMen, 1, 64);
  add_squares(kWounded, kMen, 2, 64);
  for (int i = 0; i < 6 * 64; ++i) grid.slots[kOriginSlot + i] = {6 + i / 64, i % 64};
  return encoding;
}

}  // namespace
}  // namespace alea::chess::indices

namespace alea::chess {

const Encoding& BoardEncoding() {
  static const Encoding encoding = indices::Version2();
  return encoding;
}

}  // namespace alea::chess
