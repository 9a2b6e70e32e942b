#include "alea/core/games/dungeon/encoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "alea/core/games/dungeon/attack.h"
#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/threats.h"

namespace alea::dungeon {
namespace {

// Stored models depend on every number here.
enum Role : uint8_t { kHero, kBoss, kCaster, kQueenLike, kSlider, kLeaper, kStepper, kWeakStepper };
constexpr int kRoles = 8;

// The teams are too unlike to share inputs, so a side is mover * 2 + team, and a man is
// side * kRoles + role. Each man has a block of features, laid out as follows.
constexpr int kMen = 4 * kRoles;
constexpr int kPlace = 0;               // steps to the nearer edges: 15 pairs
constexpr int kHp = kPlace + 15;        // 1 to 12
constexpr int kMp = kHp + 12;           // 0 to 7, for a unit with a spell
constexpr int kPoints = kMp + 8;        // 1 to 12
constexpr int kDanger = kPoints + 12;   // attacked, in a spell's range, covered, on its last HP
constexpr int kFlights = kDanger + 16;  // safe moves, 0 to 7, and whether it is threatened
constexpr int kFoe = kFlights + 16;     // offset to the nearest enemy: 15 pairs up to 4, then 5
constexpr int kToHero = kFoe + 20;      // the same, to the nearest hero
constexpr int kTargets = kToHero + 20;  // enemies that it threatens, 1 to 3, and a hero among them
constexpr int kMagic = kTargets + 6;    // hostile range, 1 to 4
constexpr int kBonus = kMagic + 4;      // 1 to 4
constexpr int kArmour = kBonus + 4;     // 1 to 3
constexpr int kMobility = kArmour + 3;  // moves in fours, 0 to 7, for a unit that wears something
constexpr int kPack = kMobility + 8;    // 1 to 4
constexpr int kBlock = kPack + kMaxPack;

constexpr int kClock = kMen * kBlock;       // mover, tenths of the battle's length
constexpr int kTeamSize = kClock + 2 * 10;  // side, 1 to 8
constexpr int kFeaturesOfVersion1 = kTeamSize + 4 * 8;
constexpr int kBuckets = 4;
constexpr int kBucket = kFeaturesOfVersion1;  // monsters, in pairs
constexpr int kLeanFeatures = kBucket + kBuckets;

// The rest are planes of tiles.
constexpr int kUnitPlane = 0;                         // side, a hero or a boss
constexpr int kMenacedPlane = kUnitPlane + 4 * 2;     // side, on its last HP
constexpr int kWoundedPlane = kMenacedPlane + 4 * 2;  // side
constexpr int kItemPlane = kWoundedPlane + 4;         // mover
constexpr int kWallPlane = kItemPlane + 2;
constexpr int kPlanes = kWallPlane + 1;
constexpr int kFeatures = kLeanFeatures + kPlanes * kTiles;

// What an action does: one of these, or `kEffect` plus the kind of its effect.
enum Deed : uint8_t { kWalk, kPickUp, kHurt, kKill, kHurtHero, kWait, kEffect };
constexpr int kDeeds = kEffect + Effect::kNames.size();
// A slot is team, role, and the deed or, for a walk, the offset to the nearest enemy after it.
constexpr int kSlotsPerRole = kDeeds + 20;
// A class is team, hero or not, deed, danger before and after, what it then threatens (nothing, an
// enemy, a hero or several), and whether it comes nearer, stays as near or goes further.
constexpr int kClassesPerDeed = 4 * 3 * 3;
constexpr int kSlotsOfVersion1 = 2 * kRoles * kSlotsPerRole;
constexpr int kClassesOfVersion1 = 2 * 2 * kDeeds * kClassesPerDeed;

// A second slot is the team and the action's target. A second class is the means, and the way there
// from the actor, wrapped around the room. Together they tell every action from every other.
constexpr int kSlots = kSlotsOfVersion1 + 2 * kTiles;
constexpr int kMeans = 2 + kMaxPack + kMaxSpells;
constexpr int kClasses = kClassesOfVersion1 + kMeans * kTiles;

// Its inputs name no tiles, so the cells are the men: a row for each side, and a column for each
// role.
Encoding Version1() {
  Encoding encoding = {"dungeon", 1, kFeaturesOfVersion1, kSlotsOfVersion1, kClassesOfVersion1};
  GridLayout& grid = encoding.grid.emplace(kMen / kRoles, kRoles);
  grid.features.resize(encoding.features);
  for (int i = 0; i < kMen * kBlock; ++i) grid.features[i] = {i % kBlock, i / kBlock};
  for (int slot = 0; slot < encoding.slots; ++slot) {
    // The team that acts is the mover's: the first row, or the last.
    const int actor = slot / kSlotsPerRole;
    grid.slots.emplace_back(
        GridLayout::Spot{slot % kSlotsPerRole, actor < kRoles ? actor : actor + 2 * kRoles});
  }
  // Every unit has exactly one place, so those rows share what the man as such is worth. Its other
  // rows are shared with the same rows of the side's other roles, but for the hero.
  encoding.groups.resize(encoding.features, -1);
  for (int man = 0; man < kMen; ++man) {
    for (int row = 0; row < kBlock; ++row) {
      const int shared = man % kRoles == kHero ? -1 : kMen + man / kRoles * kBlock + row;
      encoding.groups[man * kBlock + row] = static_cast<int16_t>(row < kHp ? man : shared);
    }
  }
  return encoding;
}

Encoding Version2() {
  Encoding encoding = {.name = "dungeon",
                       .version = 2,
                       .features = kFeatures,
                       .slots = kSlots,
                       .classes = kClasses,
                       .earlier = {Version1()},
                       .lean_features = kLeanFeatures,
                       .first_bucket = kBucket,
                       .buckets = kBuckets};
  encoding.groups = encoding.earlier.front().groups;
  encoding.groups.resize(kFeatures, -1);
  GridLayout& grid = encoding.grid.emplace(kSide, kSide);
  grid.features.resize(kLeanFeatures);
  grid.slots.resize(kSlotsOfVersion1);
  for (int i = 0; i < kPlanes * kTiles; ++i) {
    grid.features.emplace_back(GridLayout::Spot{i / kTiles, i % kTiles});
  }
  for (int i = 0; i < 2 * kTiles; ++i) {
    grid.slots.emplace_back(GridLayout::Spot{i / kTiles, i % kTiles});
  }
  return encoding;
}

Role RoleOf(const UnitKind& kind) {
  if (kind.rank != Rank::kCommon) return kind.rank == Rank::kHero ? kHero : kBoss;
  if (kind.traits.spells != 0) return kCaster;
  constexpr Tile kCentre = MakeTile(4, 4);
  const TileSet attacks = kind.traits.moves.From(kCentre, 0) | kind.traits.attacks.From(kCentre, 0);
  if (kind.traits.moves.Slides() || kind.traits.attacks.Slides()) {
    return Count(attacks) > 24 ? kQueenLike : kSlider;
  }
  if ((attacks & ~Within(kCentre, 1)) != 0) return kLeaper;
  return Count(attacks) > 4 ? kStepper : kWeakStepper;
}

// Numbers the unordered pairs of 0 to 4.
int PairIndex(int a, int b) { return std::max(a, b) * (std::max(a, b) + 1) / 2 + std::min(a, b); }

int PlaceIndex(Tile tile) {
  return PairIndex(std::min(ColumnOf(tile), kSide - 1 - ColumnOf(tile)),
                   std::min(RowOf(tile), kSide - 1 - RowOf(tile)));
}

// The offset to the nearest of `others`, from 0 to 19. It rises with the king steps.
int OffsetIndex(Tile from, TileSet others) {
  if (others == 0) return 19;
  const Tile to = NearestTile(from, others);
  const int dx = std::abs(ColumnOf(to) - ColumnOf(from));
  const int dy = std::abs(RowOf(to) - RowOf(from));
  return std::max(dx, dy) <= 4 ? PairIndex(dx, dy) : 10 + std::max(dx, dy);
}

int Flag(bool set, int value) { return set ? value : 0; }

class FeatureWriter {
 public:
  FeatureWriter(const Rules& rules, const State& state, uint16_t* features)
      : rules_(rules), state_(state), heroes_(Heroes(rules, state)), next_(features) {}

  uint16_t* Write(const std::vector<uint8_t>& roles) {
    FixedList<Sketch, 2 * kMaxTeam> sketches;
    for (const Tile tile : Tiles(state_.Units())) {
      const Unit& unit = state_.UnitAt(tile);
      const Player team = state_.TeamAt(tile);
      const Reach reach = ReachOf(rules_, state_, unit, team, tile);
      const int range = HostileRange(rules_, unit);
      threats_[Index(team)].Add(tile, reach, range);
      sketches.push_back({reach.moves, reach.Threatened() | Within(tile, range), tile, range});
    }
    for (const Sketch& sketch : sketches) AddUnit(sketch, roles[state_.UnitAt(sketch.tile).kind]);
    Add(kClock + Index(state_.mover) * 10 + std::min(state_.plies * 10 / rules_.max_plies, 9));
    for (const Player team : {Player::kWhite, Player::kBlack}) {
      AddCount(kTeamSize + SideOf(team) * 8, Count(state_.Team(team)), 8);
    }
    for (const Tile tile : Tiles(state_.Items())) AddTile(kItemPlane + Index(state_.mover), tile);
    for (const Tile tile : Tiles(state_.walls)) AddTile(kWallPlane, tile);
    AddCount(kBucket, (Count(state_.Team(Player::kBlack)) + 1) / 2, kBuckets);
    return next_;
  }

 private:
  struct Sketch {
    TileSet moves;
    TileSet threatened;
    Tile tile;
    int hostile_range;
  };

  int SideOf(Player team) const { return Index(state_.mover) * 2 + Index(team); }
  void Add(int feature) { *next_++ = static_cast<uint16_t>(feature); }
  void AddTile(int plane, Tile tile) { Add(kLeanFeatures + plane * kTiles + tile); }
  // One of `most` features for a count from 1, and none for less.
  void AddCount(int first, int count, int most) {
    if (count > 0) Add(first + std::min(count, most) - 1);
  }

  void AddUnit(const Sketch& sketch, int role) {
    const Tile tile = sketch.tile;
    const Unit& unit = state_.UnitAt(tile);
    const Player team = state_.TeamAt(tile);
    const TileSet enemies = state_.Team(Opponent(team));
    const Threats& against = threats_[Index(Opponent(team))];
    const TileSet moves = sketch.moves & ~(state_.walls | state_.Units());
    const TileSet targets = sketch.threatened & enemies;
    const int man = (SideOf(team) * kRoles + role) * kBlock;

    Add(man + kPlace + PlaceIndex(tile));
    AddCount(man + kHp, unit.hp, 12);
    if (SpellsOf(rules_, unit) != 0) Add(man + kMp + std::min<int>(unit.mp, 7));
    AddCount(man + kPoints, rules_.units[unit.kind].points, 12);
    Add(man + kDanger + Flag(Has(against.by_attack, tile), 1) +
        Flag(Has(against.by_magic, tile), 2) + Flag(Has(threats_[Index(team)].All(), tile), 4) +
        Flag(unit.hp == 1, 8));
    Add(man + kFlights + std::min(Count(moves & ~against.All()), 7) +
        Flag(Has(against.All(), tile), 8));
    Add(man + kFoe + OffsetIndex(tile, enemies));
    if (role != kHero) Add(man + kToHero + OffsetIndex(tile, heroes_));
    AddCount(man + kTargets + Flag((targets & heroes_) != 0, 3), Count(targets), 3);
    AddCount(man + kMagic, sketch.hostile_range, 4);
    AddCount(man + kBonus, Total(rules_, unit, &Traits::bonus), 4);
    AddCount(man + kArmour, Total(rules_, unit, &Traits::armour), 3);
    if (!unit.worn.empty()) Add(man + kMobility + std::min(Count(moves) / 4, 7));
    AddCount(man + kPack, unit.pack.size(), kMaxPack);

    AddTile(kUnitPlane + SideOf(team) * 2 + Flag(role == kHero || role == kBoss, 1), tile);
    if (Has(against.All(), tile)) {
      AddTile(kMenacedPlane + SideOf(team) * 2 + Flag(unit.hp == 1, 1), tile);
    }
    if (unit.hp < unit.max_hp) AddTile(kWoundedPlane + SideOf(team), tile);
  }

  const Rules& rules_;
  const State& state_;
  const TileSet heroes_;
  std::array<Threats, 2> threats_;
  uint16_t* next_;
};

int DeedOf(const Rules& rules, const State& state, Action action) {
  if (action.verb() == Verb::kMove) return Has(state.Items(), action.to()) ? kPickUp : kWalk;
  if (action.HasEffect()) {
    const Effect& effect = EffectOf(rules, action);
    // Helping the enemy is as idle as passing.
    const bool own = Has(state.Team(state.mover), action.to());
    const bool idle = effect.IsHostile() ? own : effect.kind == Effect::Kind::kDuplicate && !own;
    return idle ? kWait : kEffect + static_cast<int>(effect.kind);
  }
  const Unit& victim = state.UnitAt(action.to());
  if (IsHero(rules, victim)) return kHurtHero;
  return FixedDamage(rules, state.UnitAt(action.from()), victim) >= victim.hp ? kKill : kHurt;
}

// 0 for a move or an attack, 1 for a strike, and then a number for each of the unit's items and
// spells.
int MeansOf(const Rules& rules, const Unit& unit, Action action) {
  if (!action.HasEffect()) return Flag(action.verb() == Verb::kStrike, 1);
  if (action.verb() == Verb::kUse) {
    return 2 + static_cast<int>(std::ranges::find(unit.pack, action.what()) - unit.pack.begin());
  }
  return 2 + kMaxPack + std::popcount(SpellsOf(rules, unit) & ((uint64_t{1} << action.what()) - 1));
}

int WayOf(Action action) {
  return MakeTile((ColumnOf(action.to()) - ColumnOf(action.from()) + kSide) % kSide,
                  (RowOf(action.to()) - RowOf(action.from()) + kSide) % kSide);
}

}  // namespace

const Encoding& BattleEncoding() {
  static const Encoding encoding = Version2();
  return encoding;
}

PolicyKey PassKey() { return {kWait, kWait * kClassesPerDeed, 0, 0}; }

ActionSpace::Shape BattleActionShape(const Content& content) {
  const int means = 1 + kMaxPack + static_cast<int>(content.spells.size());
  return {kTiles, kTiles, kTiles * kTiles + 1 + means * kMaxTeam * kTiles};
}

void NumberBattleActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                         int* numbers) {
  TileSet team = 0;
  for (const int feature : features) {
    const int spot = feature - kLeanFeatures - kUnitPlane * kTiles;
    const int side = spot / (2 * kTiles);
    if (spot >= 0 && (side == 0 || side == 3)) team |= Bit(static_cast<Tile>(spot % kTiles));
  }
  for (const PolicyKey key : keys) {
    if (key.second_slot < kSlotsOfVersion1 || key.second_class < kClassesOfVersion1) {
      *numbers++ = kTiles * kTiles;
      continue;
    }
    const auto to = static_cast<Tile>((key.second_slot - kSlotsOfVersion1) % kTiles);
    const auto way = static_cast<Tile>((key.second_class - kClassesOfVersion1) % kTiles);
    const Tile from = MakeTile((ColumnOf(to) - ColumnOf(way) + kSide) % kSide,
                               (RowOf(to) - RowOf(way) + kSide) % kSide);
    const int means = (key.second_class - kClassesOfVersion1) / kTiles;
    const int user = (means - 1) * kMaxTeam + Count(team & (Bit(from) - 1));
    *numbers++ = (means == 0 ? from * kTiles : kTiles * kTiles + 1 + user * kTiles) + to;
  }
}

Encoder::Encoder(const Content& content) {
  for (const UnitKind& kind : content.units) roles_.push_back(RoleOf(kind));
}

int Encoder::Features(const Rules& rules, const State& state, uint16_t* features) const {
  return static_cast<int>(FeatureWriter(rules, state, features).Write(roles_) - features);
}

void Encoder::Keys(const Rules& rules, const State& state, std::span<const Action> actions,
                   PolicyKey* keys) const {
  const int team = Index(state.mover);
  const TileSet enemies = state.Team(Opponent(state.mover));
  const TileSet heroes = Heroes(rules, state);
  const TileSet danger = ThreatsOf(rules, state, Opponent(state.mover)).All();
  for (const Action action : actions) {
    if (action.verb() == Verb::kPass) {
      *keys++ = PassKey();
      continue;
    }
    const Unit& unit = state.UnitAt(action.from());
    const int role = roles_[unit.kind];
    const int deed = DeedOf(rules, state, action);
    const bool goes = deed <= kPickUp || (deed == kKill && action.verb() == Verb::kAttack) ||
                      deed == kEffect + static_cast<int>(Effect::Kind::kTeleport);
    const Tile after = goes ? action.to() : action.from();
    const TileSet others = enemies & ~Bit(after);
    const TileSet targets = others & (ReachOf(rules, state, unit, state.mover, after).Threatened() |
                                      Within(after, HostileRange(rules, unit)));
    const int threat = Count(targets) > 1 || (targets & heroes) != 0 ? 2 : Count(targets);
    const int offset = OffsetIndex(after, others);
    const int gone = std::clamp(offset - OffsetIndex(action.from(), others), -1, 1) + 1;
    const int dangers = Flag(Has(danger, action.from()), 1) + Flag(Has(danger, after), 2);
    const int actor = team * 2 + Flag(role == kHero, 1);
    *keys++ = {
        static_cast<uint16_t>((team * kRoles + role) * kSlotsPerRole +
                              (deed == kWalk ? kDeeds + offset : deed)),
        static_cast<uint16_t>((((actor * kDeeds + deed) * 4 + dangers) * 3 + threat) * 3 + gone),
        static_cast<uint16_t>(kSlotsOfVersion1 + team * kTiles + action.to()),
        static_cast<uint16_t>(kClassesOfVersion1 + MeansOf(rules, unit, action) * kTiles +
                              WayOf(action))};
  }
}

}  // namespace alea::dungeon
