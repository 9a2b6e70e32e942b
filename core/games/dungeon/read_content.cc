#include "alea/core/games/dungeon/read_content.h"

#include <cstdlib>
#include <set>
#include <utility>

#include "alea/core/games/dungeon/table.h"
#include "alea/core/games/dungeon/unit.h"
#include "alea/core/rules/combatant_keys.h"

namespace alea::dungeon {
namespace {

constexpr int kMaxBonus = 20;
constexpr std::array<Offset, 8> kKnight = {
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

// One entry of a list of offsets: [dx, dy], or the name of a set of them.
std::vector<Offset> ReadOffsets(const Table& table, std::string_view key, const Setting& entry) {
  if (entry.text == "orthogonal") return {kOrthogonal.begin(), kOrthogonal.end()};
  if (entry.text == "diagonal") return {kDiagonal.begin(), kDiagonal.end()};
  if (entry.text == "knight") return {kKnight.begin(), kKnight.end()};
  const bool is_pair = entry.items.size() == 2;
  const auto dx = is_pair ? ParseNumber<int8_t>(entry.items[0].text) : std::nullopt;
  const auto dy = is_pair ? ParseNumber<int8_t>(entry.items[1].text) : std::nullopt;
  if (!dx || !dy || std::abs(*dx) >= kSide || std::abs(*dy) >= kSide) {
    table.FailAt(entry, key,
                 "must list offsets [dx, dy] from -9 to 9, \"orthogonal\", \"diagonal\" or "
                 "\"knight\", as in [[1, 2], [-1, 2], \"diagonal\"]");
  }
  if (*dx == 0 && *dy == 0)
    table.FailAt(entry, key, "has the zero offset [0, 0], which is no move");
  return {{*dx, *dy}};
}

// Reads `PREFIXleaps` and `PREFIXslides`. Returns whether they hold any offset.
bool ReadPattern(const Table& table, const std::string& prefix, Pattern& pattern) {
  bool any = false;
  for (const bool slides : {false, true}) {
    const std::string key = prefix + (slides ? "slides" : "leaps");
    std::set<std::pair<int, int>> seen;
    for (const Setting& entry : table.List(key)) {
      for (const Offset offset : ReadOffsets(table, key, entry)) {
        if (!seen.emplace(offset.dx, offset.dy).second) continue;
        slides ? pattern.AddSlide(offset) : pattern.AddLeap(offset);
        any = true;
      }
    }
  }
  return any;
}

Traits ReadTraits(const Table& table, const Content& content) {
  Traits traits;
  traits.has_moves |= ReadPattern(table, "", traits.moves);
  traits.has_moves |= ReadPattern(table, "move_", traits.quiet_moves);
  traits.has_moves |= ReadPattern(table, "attack_", traits.attacks);
  for (const uint8_t spell : table.Ids("spells", content.spells, "spell")) {
    traits.spells |= uint64_t{1} << spell;
  }
  traits.bonus = table.Int("bonus", 0, -kMaxBonus, kMaxBonus);
  traits.armour = table.Int("armour", 0, -kMaxBonus, kMaxBonus);
  traits.kill_hp = table.Int("kill_hp", 0, 0, kMaxHp);
  traits.kill_mp = table.Int("kill_mp", 0, 0, kMaxMp);
  traits.kill_gold = table.Int("kill_gold", 0, 0, kMaxGold);
  traits.rest_hp = table.Int("rest_hp", 0, 0, kMaxHp);
  traits.rest_mp = table.Int("rest_mp", 0, 0, kMaxMp);
  traits.spell_power = table.Int("spell_power", 0, 0, kMaxBonus);
  traits.ward = table.Int("ward", 0, 0, kMaxBonus);
  traits.thorns = table.Int("thorns", 0, 0, kMaxBonus);
  return traits;
}

// `aimed` is false for an instant item, which acts on whoever steps on it.
Effect ReadEffect(const Table& table, const Content& content, bool aimed) {
  using Kind = Effect::Kind;
  Effect effect{.kind = static_cast<Kind>(table.Choice("effect", Effect::kNames))};
  if (!aimed && !effect.IsGift()) {
    table.Fail("effect", "must be heal, mana, vigour or gold in an instant item");
  }
  if (effect.IsGift() || effect.kind == Kind::kDamage) {
    effect.amount = table.Int("amount", 1, 1, effect.kind == Kind::kGold ? kMaxGold : kMaxHp);
  }
  if (aimed && effect.kind != Kind::kGold) {
    // Only these have a target when the user's own tile is all that is in range.
    const int least = effect.IsGift() || effect.kind == Kind::kDuplicate ? 0 : 1;
    effect.range = table.Int("range", least, least, kSide - 1);
  }
  if (effect.kind == Kind::kDamage) {
    effect.radius = table.Int("radius", 0, 0, kSide - 1);
    effect.drain = table.Int("drain", 0, 0, kMaxHp);
  }
  if (effect.kind == Kind::kSummon) {
    effect.summoned = table.Id("unit", content.units, "unit");
    if (content.units[effect.summoned].rank != Rank::kCommon) {
      table.Fail("unit", "cannot be placed by summoning: it is a hero or a boss");
    }
  }
  return effect;
}

void ReadSpell(const Table& table, const Content& content, Spell& spell) {
  spell.effect = ReadEffect(table, content, true);
  spell.cost = table.Int("cost", 1, 0, kMaxMp);
}

void ReadItem(const Table& table, const Content& content, ItemKind& item) {
  item.type = static_cast<ItemType>(table.Choice("type", kItemTypeNames));
  if (item.type == ItemType::kWearable) {
    item.traits = ReadTraits(table, content);
    if (table.Has("weapon")) item.weapon = &kWeapons[table.Choice("weapon", kWeaponNames)];
    item.keen = table.Flag("keen");
    item.advantage = table.Flag("advantage");
  } else if (item.type == ItemType::kUsable && table.Has("spell")) {
    item.effect = content.spells[table.Id("spell", content.spells, "spell")].effect;
  } else {
    item.effect = ReadEffect(table, content, item.type == ItemType::kUsable);
  }
  item.weights = table.WeightsByFloor("weights");
  item.treasure_weights = table.WeightsByFloor("treasure_weights");
  item.price = table.Int("price", 0, 0, kMaxGold);
  item.deal = table.Int("deal", 0, 0, kMaxHp);
}

void ReadInventory(const Table& table, const Content& content, KindId id, UnitKind& kind) {
  kind.slots = table.Int("slots", 2, 0, kMaxWorn);
  kind.items = table.Ids("items", content.items, "item");
  Unit unit{.kind = id};
  for (const ItemId item : kind.items) {
    if (!CanStow(content, unit, item)) {
      table.Fail("items", fmt::format("cannot hold '{}': the unit has {} slots to wear things in "
                                      "and {} for usable items, and none for instant ones",
                                      content.items[item].name, kind.slots, kMaxPack));
    }
    Stow(content, unit, item);
  }
}

void ReadUnit(const Table& table, const Content& content, UnitKind& kind) {
  const std::string symbol =
      table.Has("symbol") ? Lower(table.settings().Text(table.Key("symbol"), "")) : kind.name;
  if (table.Has("symbol") && (symbol.size() != 1 || symbol[0] < 'a' || symbol[0] > 'z')) {
    table.Fail("symbol", "must be one letter");
  }
  kind.symbol = symbol[0];
  kind.points = table.Int("points", 1, 1, 500);
  kind.hp = table.Int("hp", 1, 1, kMaxHp);
  kind.max_hp = table.Int("max_hp", kind.hp, kind.hp, kMaxHp);
  kind.mp = table.Int("mp", 0, 0, kMaxMp);
  kind.traits = ReadTraits(table, content);
  kind.combatant = ReadCombatant(table.settings(), table.Key(""), {});
  kind.dice = table.Int("dice", 1, 1, kMaxDice);
  kind.weights = table.WeightsByFloor("weights");
  kind.price = table.Int("price", 0, 0, kMaxGold);
  if (kind.rank == Rank::kHero && !kind.weights.values.empty()) {
    table.Fail("weights", "cannot be placed among the monsters: the unit is a hero");
  }
  if (kind.rank != Rank::kCommon && kind.price > 0) {
    table.Fail("price", "cannot be placed in a tavern: only a common unit is for hire");
  }
}

template <typename Kind>
std::vector<Kind> NameAll(Settings& settings, const std::string& section, int limit) {
  std::vector<Kind> kinds;
  for (std::string& name : Table::Names(settings, section, limit)) {
    kinds.emplace_back().name = std::move(name);
  }
  return kinds;
}

}  // namespace

Content ReadContent(Settings& settings) {
  // Names and ranks come first, because a spell may summon a unit that knows the spell.
  Content content{NameAll<UnitKind>(settings, "units", kMaxKinds),
                  NameAll<ItemKind>(settings, "items", kMaxKinds),
                  NameAll<Spell>(settings, "spells", kMaxSpells)};
  for (UnitKind& kind : content.units) {
    const Table table(settings, "units." + kind.name);
    if (table.Has("rank")) kind.rank = static_cast<Rank>(table.Choice("rank", kRankNames));
  }
  for (Spell& spell : content.spells) ReadSpell({settings, "spells." + spell.name}, content, spell);
  for (ItemKind& item : content.items) ReadItem({settings, "items." + item.name}, content, item);
  for (size_t id = 0; id < content.units.size(); ++id) {
    const Table table(settings, "units." + content.units[id].name);
    ReadUnit(table, content, content.units[id]);
    ReadInventory(table, content, static_cast<KindId>(id), content.units[id]);
  }
  return content;
}

}  // namespace alea::dungeon
