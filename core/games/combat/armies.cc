#include "alea/core/games/combat/armies.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "alea/core/rules/combatant_keys.h"

namespace alea {
namespace {

constexpr std::array<Player, 2> kColours = {Player::kWhite, Player::kBlack};
constexpr std::array<int, 6> kWoundsHealth = {1, 2, 1, 2, 2, 3};
constexpr std::array<int, 6> kPoolHealth = {2, 3, 3, 4, 5, 6};
constexpr std::array<int, 6> kPoolDice = {1, 2, 2, 3, 4, 5};
constexpr std::array<Combatant, 6> kCombatants = {{
    {10, 2, FindWeapon("spear"), Class::kOther},
    {13, 6, FindWeapon("sword"), Class::kFighter},
    {12, 6, FindWeapon("rapier"), Class::kThief},
    {17, 6, FindWeapon("polearm"), Class::kFighter},
    {14, 9, FindWeapon("greatsword"), Class::kFighter},
    {15, 6, FindWeapon("sword"), Class::kFighter},
}};

template <typename T>
using ByColour = std::array<T, 2>;

class ArmyReader {
 public:
  ArmyReader(std::span<const UsualFigures> types, Settings& settings)
      : types_(types), settings_(settings) {
    for (auto& army : armies_.pieces) {
      army.resize(types.size(), {.odds = std::vector<std::array<DamageOdds, 2>>(types.size())});
    }
  }

  Armies Read(CombatRule combat) {
    if (combat == CombatRule::kCertain) {
      FillOdds([](int, size_t, size_t, bool) { return HitOrMiss(Fraction(1)); });
      if (Settings(settings_).Has("combat.on_miss")) ReadOnMiss();
      if (armies_.on_miss != OnMiss::kNothing) {
        settings_.Fail("combat.on_miss",
                       "needs attacks that can miss; set combat.name, to \"riisfeldt\" for one");
      }
      return std::move(armies_);
    }
    if (combat == CombatRule::kRiisfeldt) ReadRiisfeldt();
    if (combat == CombatRule::kTable) ReadTable();
    if (combat == CombatRule::kWounds) ReadWounds();
    if (combat == CombatRule::kXd6h) ReadPools();
    ReadOnMiss();
    return std::move(armies_);
  }

 private:
  // Reads a value under `combat.`, and lets `combat.COLOUR.` override it with any of `keys`.
  template <typename T>
  ByColour<T> ReadByColour(const std::string& stem, Settings::Names keys, const T& usual,
                           const auto& read) {
    const T both = read("combat." + stem, usual);
    ByColour<T> values = {both, both};
    for (const Player owner : kColours) {
      const std::string own = fmt::format("combat.{}.{}", Name(owner), stem);
      const auto has = [&](std::string_view key) { return settings_.Has(own + std::string(key)); };
      if (std::ranges::count_if(keys, has) > 0) values[Index(owner)] = read(own, both);
    }
    return values;
  }

  template <typename T>
  ByColour<T> ReadByColour(const std::string& key, const T& usual, const auto& read) {
    return ReadByColour(key, std::array{std::string_view()}, usual, read);
  }

  std::vector<ByColour<int>> ReadCounts(const char* key, const std::array<int, 6>& usual,
                                        int most) {
    std::vector<ByColour<int>> counts;
    for (const UsualFigures& type : types_) {
      counts.push_back(ReadByColour(fmt::format("{}.{}", type.name, key), usual[type.like],
                                    [&](const std::string& name, int fallback) {
                                      return static_cast<int>(
                                          settings_.Int(name, fallback, 1, most));
                                    }));
    }
    return counts;
  }

  void ReadHealth(const std::array<int, 6>& usual) {
    const std::vector<ByColour<int>> health = ReadCounts("health", usual, kMaxHealth);
    for (size_t type = 0; type < types_.size(); ++type) {
      for (const int owner : {0, 1}) {
        armies_.pieces[owner][type].health = static_cast<uint8_t>(health[type][owner]);
      }
    }
  }

  // `odds_of(owner, attacker, defender, from_behind)` gives each entry.
  void FillOdds(const auto& odds_of) {
    for (const int owner : {0, 1}) {
      for (size_t attacker = 0; attacker < types_.size(); ++attacker) {
        for (size_t defender = 0; defender < types_.size(); ++defender) {
          armies_.pieces[owner][attacker].odds[defender] = {
              odds_of(owner, attacker, defender, false), odds_of(owner, attacker, defender, true)};
        }
      }
    }
  }

  void ReadRiisfeldt() {
    const auto read = [&](const std::string& key, Fraction usual) {
      const Fraction points = settings_.Exact(key, usual, Fraction(), Fraction(1'000'000));
      if (points == Fraction()) settings_.Fail(key, "must be positive");
      if (points.denominator() > 1'000'000) settings_.Fail(key, "may have six decimals at most");
      return points;
    };
    std::vector<ByColour<Fraction>> points;
    for (const UsualFigures& type : types_) {
      points.push_back(ReadByColour("points." + type.name, type.points, read));
    }
    if (settings_.Has("combat.die")) {
      armies_.die = static_cast<int>(settings_.Int("combat.die", 0, 2, 1'000'000));
    }
    FillOdds([&](int owner, size_t attacker, size_t defender, bool) {
      return HitOrMiss(
          RiisfeldtChance(points[attacker][owner], points[defender][1 - owner], armies_.die));
    });
  }

  void ReadTable() {
    const auto read = [&](const std::string& key, Fraction usual) {
      return settings_.Exact(key, usual, Fraction(), Fraction(1));
    };
    std::vector<ByColour<Fraction>> chances;
    std::string missing;
    int needed = 0;
    for (const UsualFigures& attacker : types_) {
      for (const UsualFigures& defender : types_) {
        const std::string key = fmt::format("odds.{}.{}", attacker.name, defender.name);
        const bool is_needed = !attacker.is_new && !defender.is_new;
        needed += is_needed ? 1 : 0;
        if (is_needed && !settings_.Has("combat." + key) && missing.empty()) missing = key;
        chances.push_back(
            ReadByColour(key, RiisfeldtChance(attacker.points, defender.points), read));
      }
    }
    if (!missing.empty()) {
      // A mistyped name is the likelier cause, and has a line to point at.
      settings_.RejectUnread("table", "combat.odds.");
      settings_.Fail("combat.name", fmt::format("'table' needs all {} chances, as in "
                                                "examples/table.toml; combat.{} is missing",
                                                needed, missing));
    }
    FillOdds([&](int owner, size_t attacker, size_t defender, bool) {
      return HitOrMiss(chances[attacker * types_.size() + defender][owner]);
    });
  }

  void ReadWounds() {
    ReadHealth(kWoundsHealth);
    for (size_t type = 0; type < types_.size(); ++type) {
      const ByColour<Combatant> combatants =
          ReadByColour(types_[type].name + '.', kCombatantKeys, kCombatants[types_[type].like],
                       [&](const std::string& prefix, const Combatant& usual) {
                         return ReadCombatant(settings_, prefix, usual);
                       });
      for (const int owner : {0, 1}) armies_.pieces[owner][type].combatant = combatants[owner];
    }
    FillOdds([&](int owner, size_t attacker, size_t defender, bool from_behind) {
      return D20Attack::Between(armies_.pieces[owner][attacker].combatant,
                                armies_.pieces[1 - owner][defender].combatant, from_behind)
          .Odds();
    });
  }

  void ReadPools() {
    ReadHealth(kPoolHealth);
    const std::vector<ByColour<int>> dice = ReadCounts("dice", kPoolDice, kMaxDice);
    FillOdds([&](int owner, size_t attacker, size_t defender, bool) {
      return PoolOdds(dice[attacker][owner], dice[defender][1 - owner]);
    });
  }

  // Stored rules leave the default out, and so equal those that released models and runs hold.
  void ReadOnMiss() {
    constexpr const char* kKey = "combat.on_miss";
    if (!settings_.Has(kKey)) return;
    if (Settings(settings_).ChoiceOf(kKey, OnMiss::kNothing, kOnMissNames) == OnMiss::kNothing) {
      settings_.Take(kKey);
    } else {
      armies_.on_miss = settings_.ChoiceOf(kKey, OnMiss::kNothing, kOnMissNames);
    }
  }

  const std::span<const UsualFigures> types_;
  Settings& settings_;
  Armies armies_;
};

}  // namespace

Armies Armies::Read(CombatRule combat, std::span<const UsualFigures> types, Settings& settings) {
  return ArmyReader(types, settings).Read(combat);
}

std::vector<AttackTable> AttackTablesOf(
    const std::vector<std::string>& names, int die,
    const std::function<AttackTable::Cell(Player, int, int, bool)>& cell) {
  const auto table_for = [&](Player owner, bool from_behind) {
    AttackTable table{.attackers = names, .defenders = names};
    if (die != 0) table.die = die;
    for (int attacker = 0; attacker < std::ssize(names); ++attacker) {
      auto& row = table.cells.emplace_back();
      for (int defender = 0; defender < std::ssize(names); ++defender) {
        row.push_back(cell(owner, attacker, defender, from_behind));
      }
    }
    return table;
  };
  const auto colours_differ = [&](bool from_behind) {
    return table_for(Player::kWhite, from_behind).cells !=
           table_for(Player::kBlack, from_behind).cells;
  };
  const bool by_colour = colours_differ(false) || colours_differ(true);
  std::vector<AttackTable> tables;
  for (const Player owner : kColours) {
    tables.push_back(table_for(owner, false));
    if (by_colour) tables.back().situation = fmt::format("{} attacks", Name(owner));
    if (AttackTable behind = table_for(owner, true); behind.cells != tables.back().cells) {
      behind.situation = (by_colour ? tables.back().situation : "attacks") + " from behind";
      tables.push_back(std::move(behind));
    }
    if (!by_colour) break;
  }
  return tables;
}

}  // namespace alea
