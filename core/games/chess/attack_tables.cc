#include "alea/core/games/chess/attack_tables.h"

#include <utility>

#include <fmt/format.h>

namespace alea::chess {
namespace {

AttackTable TableFor(const Rules& rules, Player owner, bool from_behind) {
  AttackTable table{.attackers = {kPieceNames.begin(), kPieceNames.end()},
                    .defenders = {kPieceNames.begin(), kPieceNames.end()}};
  if (rules.die != 0) table.die = rules.die;
  for (const PieceType attacker : kPieceTypes) {
    auto& row = table.cells.emplace_back();
    for (const PieceType defender : kPieceTypes) {
      row.push_back({rules.OddsOf(Piece(owner, attacker), defender, from_behind).Chances(),
                     rules.HealthLeft(Piece(Opponent(owner), defender))});
    }
  }
  return table;
}

}  // namespace

std::vector<AttackTable> AttackTablesOf(const Rules& rules) {
  const auto colours_differ = [&](bool from_behind) {
    return TableFor(rules, Player::kWhite, from_behind).cells !=
           TableFor(rules, Player::kBlack, from_behind).cells;
  };
  const bool by_colour = colours_differ(false) || colours_differ(true);
  std::vector<AttackTable> tables;
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    tables.push_back(TableFor(rules, owner, false));
    if (by_colour) tables.back().situation = fmt::format("{} attacks", Name(owner));
    if (AttackTable behind = TableFor(rules, owner, true); behind.cells != tables.back().cells) {
      behind.situation = (by_colour ? tables.back().situation : "attacks") + " from behind";
      tables.push_back(std::move(behind));
    }
    if (!by_colour) break;
  }
  return tables;
}

}  // namespace alea::chess
