#include "alea/core/games/chess/rules.h"

#include <algorithm>
#include <string>

namespace alea::chess {

Rules Rules::Read(Setup setup, CombatRule combat, Settings& settings) {
  std::vector<UsualFigures> types;
  types.reserve(kPieceTypes.size());
  for (const PieceType type : kPieceTypes) {
    types.push_back({std::string(kPieceNames[type]), Fraction(kPoints[type]), type});
  }
  const Armies armies = Armies::Read(combat, types, settings);
  Rules rules{.setup = setup, .combat = combat, .on_miss = armies.on_miss, .die = armies.die};
  for (const int owner : {0, 1}) {
    for (const PieceType type : kPieceTypes) {
      const Armies::Figures& figures = armies.pieces[owner][type];
      rules.health[owner][type] = figures.health;
      rules.combatants[owner][type] = figures.combatant;
      std::ranges::copy(figures.odds, rules.odds[owner][type].begin());
    }
  }
  rules.check = settings.ChoiceOf(
      "rules.check", rules.HasHealth() ? CheckRule::kIgnore : CheckRule::kRespond, kCheckNames);
  rules.max_plies = ReadMaxPlies(settings);
  return rules;
}

int ReadMaxPlies(Settings& settings) {
  return static_cast<int>(settings.Int("rules.max_plies", Rules().max_plies, 1, 100'000));
}

std::vector<AttackTable> Rules::AttackTables() const {
  const auto cell = [&](Player owner, int attacker, int defender, bool from_behind) {
    return AttackTable::Cell{odds[Index(owner)][attacker][defender][from_behind ? 1 : 0].Chances(),
                             health[Index(Opponent(owner))][defender]};
  };
  return AttackTablesOf({kPieceNames.begin(), kPieceNames.end()}, die, cell);
}

}  // namespace alea::chess
