#include "alea/core/games/dungeon/trials.h"

#include <algorithm>

#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/explorer.h"

namespace alea::dungeon {
namespace {

bool IsDrawn(const Rules& rules, const UnitKind& kind) {
  for (int floor = 1; floor <= rules.floors; ++floor) {
    if (kind.weights.At(floor) > 0) return true;
  }
  return false;
}

// It is tried on the hero's side, since it is never a monster.
bool IsAlly(const Rules& rules, const UnitKind& kind) {
  return kind.rank == Rank::kCommon && !IsDrawn(rules, kind);
}

// Empty if a trial of the unit would change something.
std::string ObstacleTo(const Rules& rules, const UnitKind& kind) {
  if (kind.rank != Rank::kBoss) return "";
  for (int floor = 1; floor <= rules.floors; ++floor) {
    const auto is_rival = [&](const UnitKind& other) {
      return &other != &kind && other.rank == Rank::kBoss && other.weights.At(floor) > 0;
    };
    if (kind.weights.At(floor) > 0 && std::ranges::any_of(rules.units, is_rival)) return "";
  }
  return IsDrawn(rules, kind) ? "no other boss can take its place" : "it is on no floor";
}

}  // namespace

void ReadTrial(const Table& run, Rules& rules) {
  if (!run.Has("trial")) return;
  const std::string text = Lower(Trim(run.settings().Text(run.Key("trial"), "")));
  const std::string_view table = std::string_view(text).substr(0, text.find('.'));
  const std::string_view name = std::string_view(text).substr(text.find('.') + 1);
  try {
    if (table == "items") {
      rules.trial_item = IdOf(rules.items, name, "item");
    } else if (table == "spells") {
      rules.units[rules.party[0]].traits.spells |= uint64_t{1} << IdOf(rules.spells, name, "spell");
    } else if (table == "units") {
      const KindId id = IdOf(rules.units, name, "unit");
      const UnitKind& kind = rules.units[id];
      if (kind.rank == Rank::kHero) throw InputError("hero {}; set run.hero", Quoted(name));
      (IsAlly(rules, kind) ? rules.trial_ally : rules.trial_monster) = id;
    } else {
      throw InputError("value {}; write items.NAME, spells.NAME or units.NAME", Quoted(text));
    }
  } catch (const InputError& error) {
    run.Fail("trial", fmt::format("has the {}", error.what()));
  }
}

void GiveTrial(const Rules& rules, Party& party) {
  if (rules.trial_item && IsOfUse(rules, party.hero, *rules.trial_item)) {
    GiveItem(rules, *rules.trial_item, party.hero, party.gold);
  }
  if (rules.trial_ally && party.allies.size() + 1 < kMaxTeam) {
    party.allies.push_back(NewUnit(rules, *rules.trial_ally));
  }
}

void AddTrialMonster(const Rules& rules, int floor, int entry, State& room, Rng& rng) {
  if (!rules.trial_monster || !HasMonsters(room.room)) return;
  const UnitKind& kind = rules.units[*rules.trial_monster];
  if (kind.weights.At(floor) == 0) return;
  const Unit monster = NewUnit(rules, *rules.trial_monster);
  if (kind.rank == Rank::kBoss) {
    for (const Tile tile : Tiles(room.Team(Player::kBlack))) {
      if (rules.units[room.UnitAt(tile).kind].rank == Rank::kBoss) room.UnitAt(tile) = monster;
    }
    return;
  }
  const TileSet far = room.Free() & ~Within(kDoorTiles[entry], kSafeSteps);
  if (far != 0 && Count(room.Free()) > kMaxTeam && room.HasRoomIn(Player::kBlack)) {
    room.PutUnit(RandomTile(far, rng), Player::kBlack, monster);
  }
}

std::vector<Trial> TrialsOf(const Rules& rules) {
  std::vector<Trial> trials;
  const auto add = [&](Trial::Sort sort, const char* table, const std::string& name,
                       std::string obstacle) {
    trials.push_back(
        {sort, name, fmt::format("run.trial={}.{}", table, name), std::move(obstacle)});
  };
  const Unit hero = NewParty(rules).hero;
  for (int item = 0; item < std::ssize(rules.items); ++item) {
    add(Trial::Sort::kItem, "items", rules.items[item].name,
        IsOfUse(rules, hero, item) ? "" : "the hero has it already, or has no room for it");
  }
  for (int spell = 0; spell < std::ssize(rules.spells); ++spell) {
    add(Trial::Sort::kSpell, "spells", rules.spells[spell].name,
        (SpellsOf(rules, hero) >> spell & 1) == 0 ? "" : "the hero knows it already");
  }
  for (const UnitKind& kind : rules.units) {
    if (kind.rank == Rank::kHero) continue;
    add(IsAlly(rules, kind) ? Trial::Sort::kAlly : Trial::Sort::kMonster, "units", kind.name,
        ObstacleTo(rules, kind));
  }
  return trials;
}

}  // namespace alea::dungeon
