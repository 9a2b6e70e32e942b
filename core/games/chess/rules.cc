#include "alea/core/games/chess/rules.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "alea/core/rules/combatant_keys.h"

namespace alea::chess {
namespace {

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

// Reads a value for each piece from `combat.PIECE.`, then lets `combat.COLOUR.PIECE.` override it.
template <typename T, typename Default, typename Read>
PerPiece<T> ReadPerPiece(Settings& settings, Settings::Names keys,
                         const std::array<Default, 6>& defaults, Read read) {
  PerPiece<T> values;
  for (const PieceType type : kPieceTypes) {
    const T both = read(fmt::format("combat.{}.", kPieceNames[type]), defaults[type]);
    for (const Player owner : {Player::kWhite, Player::kBlack}) {
      const std::string prefix = fmt::format("combat.{}.{}.", Name(owner), kPieceNames[type]);
      const auto overrides = std::ranges::count_if(
          keys, [&](std::string_view key) { return settings.Has(prefix + std::string(key)); });
      values[Index(owner)][type] = overrides > 0 ? read(prefix, both) : both;
    }
  }
  return values;
}

PerPiece<uint8_t> ReadCounts(Settings& settings, const char* key,
                             const std::array<int, 6>& defaults, int max) {
  return ReadPerPiece<uint8_t>(
      settings, std::array{std::string_view(key)}, defaults,
      [&](const std::string& prefix, int fallback) {
        return static_cast<uint8_t>(settings.Int(prefix + key, fallback, 1, max));
      });
}

using ChanceTable = std::array<std::array<Fraction, 6>, 6>;

ChanceTable ReadRiisfeldt(Settings& settings, int& sides) {
  std::array<Fraction, 6> points;
  for (const PieceType type : kPieceTypes) {
    const std::string key = fmt::format("combat.points.{}", kPieceNames[type]);
    points[type] = settings.Exact(key, Fraction(kPoints[type]), Fraction(), Fraction(1'000'000));
    if (points[type] == Fraction()) settings.Fail(key, "must be positive");
    if (points[type].denominator() > 1'000'000) settings.Fail(key, "may have six decimals at most");
  }
  if (settings.Has("combat.die"))
    sides = static_cast<int>(settings.Int("combat.die", 0, 2, 1'000'000));
  ChanceTable chances;
  for (const PieceType attacker : kPieceTypes) {
    for (const PieceType defender : kPieceTypes) {
      chances[attacker][defender] = RiisfeldtChance(points[attacker], points[defender], sides);
    }
  }
  return chances;
}

ChanceTable ReadTable(Settings& settings) {
  ChanceTable chances;
  std::string missing;
  for (const PieceType attacker : kPieceTypes) {
    for (const PieceType defender : kPieceTypes) {
      const std::string key =
          fmt::format("combat.odds.{}.{}", kPieceNames[attacker], kPieceNames[defender]);
      if (!settings.Has(key) && missing.empty()) missing = key;
      chances[attacker][defender] = settings.Exact(key, Fraction(), Fraction(), Fraction(1));
    }
  }
  if (!missing.empty()) {
    // A mistyped name is the likelier cause, and has a line to point at.
    settings.RejectUnread("table", "combat.odds.");
    settings.Fail("combat.name", fmt::format("'table' needs all 36 chances, as in "
                                             "examples/table.toml; {} is missing",
                                             missing));
  }
  return chances;
}

// `odds_of(owner, attacker, defender, from_behind)` gives each entry.
template <typename OddsOf>
void FillOdds(Rules& rules, OddsOf odds_of) {
  for (int owner = 0; owner < 2; ++owner) {
    for (const PieceType attacker : kPieceTypes) {
      for (const PieceType defender : kPieceTypes) {
        rules.odds[owner][attacker][defender] = {odds_of(owner, attacker, defender, false),
                                                 odds_of(owner, attacker, defender, true)};
      }
    }
  }
}

void ReadWounds(Rules& rules, Settings& settings) {
  rules.health = ReadCounts(settings, "health", kWoundsHealth, kMaxHealth);
  rules.combatants =
      ReadPerPiece<Combatant>(settings, kCombatantKeys, kCombatants,
                              [&](const std::string& prefix, const Combatant& fallback) {
                                return ReadCombatant(settings, prefix, fallback);
                              });
  FillOdds(rules, [&](int owner, PieceType attacker, PieceType defender, bool from_behind) {
    return D20Attack::Between(rules.combatants[owner][attacker],
                              rules.combatants[1 - owner][defender], from_behind)
        .Odds();
  });
}

void ReadPools(Rules& rules, Settings& settings) {
  rules.health = ReadCounts(settings, "health", kPoolHealth, kMaxHealth);
  const PerPiece<uint8_t> dice = ReadCounts(settings, "dice", kPoolDice, kMaxDice);
  FillOdds(rules, [&](int owner, PieceType attacker, PieceType defender, bool) {
    return PoolOdds(dice[owner][attacker], dice[1 - owner][defender]);
  });
}

void FillHitOrMiss(Rules& rules, const ChanceTable& chances) {
  for (auto& side : rules.health) side.fill(1);
  FillOdds(rules, [&](int, PieceType attacker, PieceType defender, bool) {
    return HitOrMiss(chances[attacker][defender]);
  });
}

void ReadCombat(Rules& rules, Settings& settings) {
  switch (rules.combat) {
    case CombatRule::kCertain: {
      ChanceTable always;
      for (auto& row : always) row.fill(Fraction(1));
      return FillHitOrMiss(rules, always);
    }
    case CombatRule::kRiisfeldt:
      return FillHitOrMiss(rules, ReadRiisfeldt(settings, rules.die));
    case CombatRule::kTable:
      return FillHitOrMiss(rules, ReadTable(settings));
    case CombatRule::kWounds:
      return ReadWounds(rules, settings);
    case CombatRule::kXd6h:
      return ReadPools(rules, settings);
  }
}

}  // namespace

Rules Rules::Read(Setup setup, CombatRule combat, Settings& settings) {
  Rules rules{.setup = setup, .combat = combat};
  ReadCombat(rules, settings);
  rules.check = settings.ChoiceOf(
      "rules.check", rules.HasHealth() ? CheckRule::kIgnore : CheckRule::kRespond, kCheckNames);
  rules.max_plies = static_cast<int>(settings.Int("rules.max_plies", rules.max_plies, 1, 100'000));
  return rules;
}

}  // namespace alea::chess
