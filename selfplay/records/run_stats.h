#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Where runs end, what kills their heroes, and what those hold.
struct RunStats {
  // Runs, by what became of them on one floor.
  struct Floor {
    int64_t entered = 0;
    int64_t survived = 0;
    int64_t slain = 0;
    int64_t stalled = 0;
  };

  struct Holders {
    // Runs whose hero held the item at the end, and those of them that were won.
    int64_t runs = 0;
    int64_t finished = 0;
  };

  int64_t runs = 0;
  int64_t finished = 0;
  // From the first.
  std::vector<Floor> floors;
  std::map<std::string, int64_t> killers;
  std::map<std::string, Holders> items;

  // Replays the game if it is a run, and otherwise ignores it. Throws `InputError` as `Replay`.
  void Add(const Variant& variant, const v1::Game& game);
};

}  // namespace alea
