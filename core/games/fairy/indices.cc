#include "alea/core/games/fairy/indices.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace alea::fairy {
namespace {

bool RaceTheSameWay(const Rules& rules) {
  const ByColour<Set>& zones = rules.goals.reach.zones;
  return zones[0] == zones[1] && zones[0] != rules.board.Relative(Player::kBlack, zones[0]);
}

std::string NameOf(const Rules& rules) {
  std::string letters;
  for (const PieceSpec& piece : rules.pieces) letters += piece.letter;
  return fmt::format("{}x{} {}{}", rules.board.files, rules.board.ranks, letters,
                     rules.dice > 0 ? " dice" : "");
}

// Gives each man a group and a plane for each of its blocks of cells.
void AddGroupsAndGrid(const Board& board, Indices& at) {
  Encoding& encoding = at.encoding;
  GridLayout& grid = encoding.grid.emplace(board.ranks, board.files);
  encoding.groups.resize(encoding.features, -1);
  grid.features.resize(encoding.features);
  grid.slots.resize(encoding.slots);
  const int men = 2 * at.types;
  int group = 0;
  const auto add_groups = [&](int first, int count, int size) {
    for (int i = 0; i < count * size; ++i)
      encoding.groups[first + i] = static_cast<int16_t>(group + i / size);
    group += count;
  };
  add_groups(at.placed, men, at.cells);
  add_groups(at.threat, men, 2 * at.types);
  add_groups(at.damage, men, kMaxHealth - 1);
  add_groups(at.menaced, 2 * men, at.cells);
  add_groups(at.wounded, men, at.cells);
  for (int i = 0; i < men * at.cells; ++i) {
    const int cell = i % at.cells;
    grid.features[at.placed + i] = {i / at.cells, cell};
    grid.features[at.wounded + i] = {men, cell};
    for (const int defended : {0, 1}) {
      grid.features[at.menaced + (i / at.cells * 2 + defended) * at.cells + cell] = {
          men + 1 + defended, cell};
    }
  }
  for (int i = 0; i < at.other_slot; ++i) grid.slots[i] = {i / at.cells, i % at.cells};
}

}  // namespace

Indices::Indices(const Rules& rules) : types(rules.types()), cells(rules.board.Size()) {
  for (const Player mover : kColours) {
    for (const Square square : Squares(rules.board.All())) {
      const int rank =
          RaceTheSameWay(rules) ? RankOf(square) : rules.board.RelativeRank(mover, square);
      cell_of[Index(mover)][square] =
          static_cast<uint8_t>(rank * rules.board.files + FileOf(square));
    }
  }
  const int men = 2 * types;
  const int dice_types = rules.dice > 0 ? types : 0;
  int next = 0;
  const auto block = [&](int size) { return std::exchange(next, next + size); };
  placed = block(men * cells);
  threat = block(men * types * 2);
  damage = block(men * (kMaxHealth - 1));
  damaged_threatened = block(men);
  can_check = block(men * 2);
  can_uncover = block(men);
  scarce = block(men * 3);
  coloured = block(2 * men);
  flights = block(2 * 9);
  castling = block(2);
  checks_left = block(2 * (kMaxChecks + 1));
  clock = block(10);
  phase = block(4);
  in_check = block(1);
  dice = block(dice_types * kMaxTurnDice);
  armed_threat = block(dice_types * types);
  armed_check = block(dice_types * 2);
  bucket = block(kBuckets);
  menaced = block(men * 2 * cells);
  wounded = block(men * cells);
  encoding = {.name = NameOf(rules),
              .features = std::exchange(next, 0),
              .lean_features = menaced,
              .first_bucket = bucket,
              .buckets = kBuckets};

  move_slot = block(types * cells);
  promotion_slot = block(types * cells);
  origin_slot = block(types * cells);
  other_slot = block(9);
  encoding.slots = std::exchange(next, types * (types + 1) * 16);
  kind_class = block(8);
  tactic_class = block(types * 5 * 4);
  encoding.classes = next;
  AddGroupsAndGrid(rules.board, *this);
}

}  // namespace alea::fairy
