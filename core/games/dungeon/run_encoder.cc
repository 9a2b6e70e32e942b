#include "alea/core/games/dungeon/run_encoder.h"

#include <algorithm>
#include <bit>

#include "alea/core/games/dungeon/encoder.h"
#include "alea/core/games/dungeon/party.h"

namespace alea::dungeon {
namespace {

// Stored models depend on every number here. Each mover has a block of features, laid out as
// follows. An amount has a feature for each of its steps, so a net learns of 7 HP from 6.
constexpr int kEffects = Effect::kNames.size();
constexpr int kStage = 0;                           // battle, boss, shop, doors, then a door's room
constexpr int kLastDrawn = kStage + 4 + 7;          // the battle just fought
constexpr int kFloorsLeft = kLastDrawn + 1;         // 0 to 7
constexpr int kBattlesLeft = kFloorsLeft + 8;       // 0 to 7
constexpr int kHeroHp = kBattlesLeft + 8;           // 12 steps
constexpr int kHeroMaxHp = kHeroHp + 12;            // 6 steps of 2
constexpr int kHeroMp = kHeroMaxHp + 6;             // 12 steps of 2, then an odd point
constexpr int kGold = kHeroMp + 13;                 // 8 steps of 6
constexpr int kFreeSlots = kGold + 8;               // 0 to 6
constexpr int kReach = kFreeSlots + 7;              // tiles that it attacks, 6 steps of 6
constexpr int kAllyPoints = kReach + 6;             // 8 steps of 3
constexpr int kAllies = kAllyPoints + 8;            // 4 steps
constexpr int kLying = kAllies + 4;                 // on the ground, 2 steps for each type of item
constexpr int kTraits = kLying + 6;                 // for each: below 0, then 2 steps
constexpr int kSpells = kTraits + 9 * 3;            // the effect, and a cost of 0 to 4
constexpr int kSpellHarm = kSpells + kEffects * 5;  // see `HarmOf`
constexpr int kPacked = kSpellHarm + 12;            // the effect, and an amount of 0 to 4
constexpr int kPackedHarm = kPacked + kEffects * 5;
constexpr int kPartyBlock = kPackedHarm + 12;

constexpr std::array<int Traits::*, 9> kSummedTraits = {
    &Traits::bonus,   &Traits::armour,  &Traits::kill_hp,     &Traits::kill_mp, &Traits::ward,
    &Traits::rest_hp, &Traits::rest_mp, &Traits::spell_power, &Traits::thorns};

// A slot is the choice, with the type of its item or room. A class is its place in the list.
constexpr int kChoiceSlots = 7 * 7;
constexpr int kMostChoices = 2 * kMaxThings + 3;

// An amount of 1 to 3, whether it spreads, and whether it carries far.
int HarmOf(const Effect& damage) {
  return (std::min(damage.amount, 3) - 1) * 4 + (damage.radius > 0 ? 2 : 0) +
         (damage.range > 3 ? 1 : 0);
}

int AttackedTiles(const Content& content, const Unit& unit) {
  constexpr Tile kCentre = MakeTile(4, 4);
  const auto of = [](const Traits& traits) {
    return traits.has_moves ? traits.moves.From(kCentre, 0) | traits.attacks.From(kCentre, 0) : 0;
  };
  TileSet tiles = of(content.units[unit.kind].traits);
  for (const ItemId item : unit.worn) tiles |= of(content.items[item].traits);
  return Count(tiles);
}

class PartyWriter {
 public:
  PartyWriter(const Rules& rules, const State& room, uint16_t* features)
      : rules_(rules),
        room_(room),
        first_(BattleEncoding().features + Index(room.mover) * kPartyBlock),
        next_(features) {}

  uint16_t* Write(const Journey& journey) {
    Add(kStage + StageOf(journey));
    if (journey.last_battle == Result::kDraw) Add(kLastDrawn);
    Add(kFloorsLeft + std::min(rules_.floors - journey.floor, 7));
    Add(kBattlesLeft + std::min<int>(journey.battles_left, 7));
    AddSteps(kGold, room_.gold[Index(Player::kWhite)] / 6, 8);
    std::array<int, kItemTypeNames.size()> lying{};
    for (const Tile tile : Tiles(room_.Items())) {
      ++lying[static_cast<int>(rules_.items[room_.ItemAt(tile)].type)];
    }
    for (int type = 0; type < std::ssize(lying); ++type)
      AddSteps(kLying + 2 * type, lying[type], 2);
    if (Heroes(rules_, room_) == 0) return next_;
    const Tile hero = LeadingHero(rules_, room_);
    AddHero(room_.UnitAt(hero));
    AddAllies(room_.Team(Player::kWhite) ^ Bit(hero));
    return next_;
  }

 private:
  void Add(int feature) { *next_++ = static_cast<uint16_t>(first_ + feature); }
  void AddSteps(int first, int steps, int most) {
    for (int step = 0; step < std::min(steps, most); ++step) Add(first + step);
  }

  int StageOf(const Journey& journey) const {
    if (journey.phase == Phase::kBattle) return room_.room == RoomType::kBoss ? 1 : 0;
    if (journey.phase == Phase::kThreshold) return 4 + static_cast<int>(journey.heading.type);
    return journey.phase == Phase::kShop ? 2 : 3;
  }

  void AddEffect(int first, int first_harm, const Effect& effect, int size) {
    Add(first + static_cast<int>(effect.kind) * 5 + std::min(size, 4));
    if (effect.kind == Effect::Kind::kDamage) Add(first_harm + HarmOf(effect));
  }

  void AddHero(const Unit& hero) {
    AddSteps(kHeroHp, hero.hp - 1, 12);
    AddSteps(kHeroMaxHp, (hero.max_hp - 1) / 2, 6);
    AddSteps(kHeroMp, hero.mp / 2, 12);
    if (hero.mp % 2 == 1) Add(kHeroMp + 12);
    Add(kFreeSlots + rules_.units[hero.kind].slots - hero.worn.size());
    AddSteps(kReach, (AttackedTiles(rules_, hero) - 12) / 6, 6);
    for (int i = 0; i < std::ssize(kSummedTraits); ++i) {
      const int total = Total(rules_, hero, kSummedTraits[i]);
      if (total < 0) Add(kTraits + 3 * i);
      AddSteps(kTraits + 3 * i + 1, total, 2);
    }
    for (uint64_t spells = SpellsOf(rules_, hero); spells != 0; spells &= spells - 1) {
      const int spell = std::countr_zero(spells);
      AddEffect(kSpells, kSpellHarm, rules_.spells[spell].effect, SpellCost(rules_, hero, spell));
    }
    for (const ItemId item : hero.pack) {
      AddEffect(kPacked, kPackedHarm, rules_.items[item].effect, rules_.items[item].effect.amount);
    }
  }

  // A copy does not go on.
  void AddAllies(TileSet allies) {
    int count = 0;
    int points = 0;
    for (const Tile tile : Tiles(allies)) {
      if (room_.UnitAt(tile).copy) continue;
      ++count;
      points += rules_.units[room_.UnitAt(tile).kind].points;
    }
    AddSteps(kAllies, count, 4);
    AddSteps(kAllyPoints, points / 3, 8);
  }

  const Rules& rules_;
  const State& room_;
  const int first_;
  uint16_t* next_;
};

Encoding Version3() {
  Encoding encoding = BattleEncoding();
  encoding.earlier.push_back(BattleEncoding());
  encoding.version = 3;
  encoding.features += 2 * kPartyBlock;
  encoding.slots += kChoiceSlots;
  encoding.classes += kMostChoices;
  encoding.groups.resize(encoding.features, -1);
  encoding.grid->features.resize(encoding.features);
  encoding.grid->slots.resize(encoding.slots);
  return encoding;
}

}  // namespace

const Encoding& DungeonEncoding() {
  static const Encoding encoding = Version3();
  return encoding;
}

int PartyFeatures(const Rules& rules, const RunState& state, uint16_t* features) {
  return static_cast<int>(PartyWriter(rules, state.room, features).Write(state.journey) - features);
}

// Only the second slot and class are new, so that an older net can still be asked.
void ChoiceKeys(const Rules& rules, std::span<const Action> choices, PolicyKey* keys) {
  int place = 0;
  for (const Action action : choices) {
    const bool has_item = action.choice() == Choice::kBuy || action.choice() == Choice::kDeal;
    const int type = has_item ? static_cast<int>(rules.items[action.what()].type) : action.to();
    *keys = PassKey();
    keys->second_slot = BattleEncoding().slots + static_cast<int>(action.choice()) * 7 + type;
    keys->second_class = BattleEncoding().classes + place++;
    ++keys;
  }
}

std::optional<int> ChoiceNumber(PolicyKey key) {
  const int place = key.second_class - BattleEncoding().classes;
  return place >= 0 ? std::optional(place) : std::nullopt;
}

}  // namespace alea::dungeon
