#pragma once

#include <cstdint>
#include <unordered_map>

#include "alea/core/game/variant.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Measures how much of a series is the same game over again, as when deterministic agents play from
// one start. A game with a roll is never a repeat: it is one more sample of the dice.
class Repeats {
 public:
  // Games come in the order of their indices, and each `cluster_size` of them are one sample.
  // `variant` must outlive it.
  Repeats(const Variant& variant, uint64_t cluster_size)
      : variant_(variant), cluster_size_(cluster_size) {}

  // True if an earlier cluster had the same game.
  bool Add(const v1::Game& game);

  // Kish's design effect: how many clusters tell as much as one would without repeats. It is 1 for
  // games that all differ, and the number of clusters for games that are all the same.
  double DesignEffect() const { return sum_ > 0 ? squares_ / sum_ : 1; }

 private:
  struct Sightings {
    uint64_t last_cluster = 0;
    uint64_t clusters = 1;
  };

  const Variant& variant_;
  const uint64_t cluster_size_;
  std::unordered_map<uint64_t, Sightings> by_hash_;
  // Over different games, of the number of clusters that have each.
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace alea
