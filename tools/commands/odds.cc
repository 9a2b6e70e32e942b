#include "alea/core/dice/damage_chances.h"
#include "alea/core/games/combat/combat.h"
#include "alea/core/games/combat/criticals.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Json DamageJson(const std::vector<Fraction>& chances) {
  Json json = Json::object();
  for (size_t damage = 0; damage < chances.size(); ++damage) {
    if (chances[damage] != Fraction()) json[std::to_string(damage)] = chances[damage].ToString();
  }
  return json;
}

// "6", or "5.7" where it is not whole.
std::string Short(Fraction number) {
  return number.denominator() == 1 ? number.ToString() : fmt::format("{:.1f}", number.ToDouble());
}

class OddsCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags
        .Add("--table TABLE", table_,
             "attacks (the game's attackers by its defenders), criticals (what the critical ranges "
             "of wounds are worth) or pools (xd6h pools against each other)")
        .OneOf({"attacks", "criticals", "pools"});
    flags
        .Add("--format FORMAT", format_,
             "fractions, percent, or rolls (out of 1,680, or of combat.die)")
        .OneOf({"fractions", "percent", "rolls"});
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame();
    Json json = {{"game", variant->rules().name}};
    if (table_ == "attacks") {
      const std::vector<AttackTable> tables = variant->AttackTables();
      if (tables.empty()) {
        throw InputError("{} has no attacks; `moves` gives the odds of each action's outcomes",
                         Quoted(variant->rules().name));
      }
      for (const AttackTable& table : tables) AddAttacks(table, json["attacks"]);
    } else if (table_ == "criticals") {
      json = {{"criticals", Criticals()}};
    } else {
      json = Pools();
    }
    common_.json ? PrintJson(json) : WriteOutput(text_.substr(1));
    return kExitOk;
  }

 private:
  std::string Chance(Fraction chance, int die = AttackTable().die) const {
    if (format_ == "percent") return Percent(chance.ToDouble());
    return format_ == "rolls" ? Short(chance * Fraction(die)) : chance.ToString();
  }

  void AddSection(const std::string& title, const Rows& rows, int die = 0) {
    const std::string unit = format_ == "rolls" && die != 0 ? ", out of " + WithCommas(die) : "";
    text_ += fmt::format("\n{}{}\n{}", title, unit, FormatTable(rows));
  }

  void AddAttacks(const AttackTable& table, Json& json) {
    Rows hits = {{"attacker \\ defender"}};
    hits[0].insert(hits[0].end(), table.defenders.begin(), table.defenders.end());
    Rows kills = hits;
    Rows means = hits;
    for (size_t a = 0; a < table.attackers.size(); ++a) {
      for (Rows* rows : {&hits, &kills, &means}) rows->push_back({table.attackers[a]});
      for (size_t d = 0; d < table.defenders.size(); ++d) {
        const auto& [damage, health] = table.cells[a][d];
        hits.back().push_back(Chance(ChanceOfAtLeast(1, damage), table.die));
        kills.back().push_back(Chance(ChanceOfAtLeast(health, damage), table.die));
        means.back().push_back(fmt::format("{:.2f}", MeanDamage(damage).ToDouble()));
        json.push_back({{"attacker", table.attackers[a]},
                        {"defender", table.defenders[d]},
                        {"situation", table.situation.empty() ? Json() : Json(table.situation)},
                        {"hit", ChanceOfAtLeast(1, damage).ToString()},
                        {"slay", ChanceOfAtLeast(health, damage).ToString()},
                        {"mean_damage", MeanDamage(damage).ToString()},
                        {"damage", DamageJson(damage)}});
      }
    }
    const std::string when = table.situation.empty() ? "" : " (" + table.situation + ")";
    AddSection("Chance to hit" + when, hits, table.die);
    if (kills == hits) return;
    AddSection("Chance to slay an undamaged defender" + when, kills, table.die);
    AddSection("Mean damage" + when, means);
  }

  Json Criticals() {
    Json json;
    Rows gains = {{"roll needed"}};
    for (const CriticalRange range : kCriticalRanges) gains[0].push_back(range.Name());
    Rows dice = gains;
    Rows bonuses = gains;
    for (int needed = 2; needed <= 20; ++needed) {
      for (Rows* rows : {&gains, &dice, &bonuses}) rows->push_back({std::to_string(needed)});
      for (const CriticalRange range : kCriticalRanges) {
        const CriticalWorth worth = WorthOf(range, needed);
        gains.back().push_back(Short(worth.gain * Fraction(100)) + '%');
        dice.back().push_back('d' + Short(worth.die));
        bonuses.back().push_back('+' + Short(worth.bonus));
        json.push_back({{"needed", needed},
                        {"range", range.Name()},
                        {"gain", worth.gain.ToString()},
                        {"die", worth.die.ToString()},
                        {"bonus", worth.bonus.ToString()}});
      }
    }
    AddSection("Rise in mean damage over a weapon that is never critical", gains);
    AddSection("The damage die that beats a d4 by as much", dice);
    AddSection("The bonus to hit that adds as much", bonuses);
    return json;
  }

  Json Pools() {
    Json json;
    Rows sixes = {{"dice", "chance"}};
    Rows damages = {{"attack", "defence", "0", "1", "2", "3", "4", "5", "6", "mean"}};
    for (int attack = 1; attack <= kMaxDice; ++attack) {
      sixes.push_back({std::to_string(attack), Chance(HighestDieChance(attack, 6))});
      json["sixes"][std::to_string(attack)] = HighestDieChance(attack, 6).ToString();
      for (int defence = 1; defence <= kMaxDice; ++defence) {
        const std::vector<Fraction> chances = PoolOdds(attack, defence).Chances();
        damages.push_back({std::to_string(attack), std::to_string(defence)});
        for (const Fraction chance : chances) damages.back().push_back(Chance(chance));
        damages.back().push_back(fmt::format("{:.2f}", MeanDamage(chances).ToDouble()));
        json["pools"].push_back(
            {{"attack", attack}, {"defence", defence}, {"damage", DamageJson(chances)}});
      }
    }
    AddSection("Chance that a pool shows a six", sixes, AttackTable().die);
    AddSection("Chance of each damage", damages, AttackTable().die);
    return json;
  }

  CommonFlags common_;
  std::string table_ = "attacks";
  std::string format_ = "fractions";
  std::string text_;
};

const bool odds_registered = Register<OddsCommand>(
    "odds", "Prints the exact odds of attacks, from the code that plays them",
    "  alea odds --game riisfeldt --format rolls\n"
    "  alea odds --game wounds --set combat.knight.keen=true --format percent\n"
    "  alea odds --table criticals");

}  // namespace
}  // namespace alea::cli
