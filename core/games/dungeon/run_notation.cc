#include "alea/core/games/dungeon/run_notation.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/games/dungeon/notation.h"

namespace alea::dungeon {
namespace {

constexpr std::array<std::string_view, 6> kKeys = {"seed",    "floor",  "at",
                                                   "cleared", "killer", "held"};

// The party can only have come to a room through the one that it was placed from, and it leaves a
// floor when the boss falls.
void CheckRoute(const Run& run, const State& battle) {
  const std::vector<Floor::Place>& places = run.floor.places();
  if (places[run.room].type != battle.room || (run.cleared & RoomBit(run.room)) != 0) {
    throw InputError("at={} is not an uncleared {} room on floor {} of this seed", run.room,
                     Name(battle.room), run.floor.number());
  }
  for (int room = 1; room < std::ssize(places); ++room) {
    const bool cleared = (run.cleared & RoomBit(room)) != 0;
    const int before = *places[room].doors[places[room].entry];
    if ((cleared || room == run.room) && (run.cleared & RoomBit(before)) == 0) {
      throw InputError("cleared= lacks room {}, which is the way to room {}", before, room);
    }
    if (cleared && places[room].type == RoomType::kBoss) {
      throw InputError("cleared= cannot hold room {}, the boss's", room);
    }
  }
}

}  // namespace

std::string FormatRun(const Rules& rules, const Run& run, const State& battle) {
  std::vector<int> cleared;
  for (int room = 0; room < rules.rooms; ++room) {
    if ((run.cleared & RoomBit(room)) != 0) cleared.push_back(room);
  }
  std::string text =
      fmt::format("{} seed={} floor={} at={} cleared={}", FormatBattle(rules, battle), run.seed,
                  run.floor.number(), run.room, fmt::join(cleared, ","));
  if (run.killer) text += " killer=" + rules.units[*run.killer].name;
  if (!run.held.empty()) text += " held=" + ItemNames(rules, run.held, "+");
  return text;
}

std::pair<Run, State> ParseRun(const Rules& rules, std::string_view text) {
  const std::string lower = Lower(text);
  std::map<std::string_view, std::string_view> fields;
  std::vector<std::string_view> battle_words;
  for (const std::string_view word : Words(lower)) {
    const std::string_view key = word.substr(0, word.find('='));
    if (key == word || std::ranges::count(kKeys, key) == 0) {
      battle_words.push_back(word);
    } else if (!fields.emplace(key, word.substr(key.size() + 1)).second) {
      throw InputError("the position gives {}= twice", key);
    }
  }
  const State battle = ParseBattle(rules, fmt::format("{}", fmt::join(battle_words, " ")));
  const auto field = [&](std::string_view key) {
    if (fields.contains(key)) return fields.at(key);
    throw InputError("a run's position needs {}=; a lone battle is for --game pawngeon-room", key);
  };
  const auto seed = ParseField<uint64_t>("seed", field("seed"), 0, UINT64_MAX);
  Run run{seed, Floor(rules, seed, ParseField("floor", field("floor"), 1, rules.floors)),
          ParseField("at", field("at"), 0, rules.rooms - 1)};
  for (const std::string_view room : Split(field("cleared"), ',')) {
    run.cleared |= RoomBit(ParseField("each cleared room", room, 0, rules.rooms - 1));
  }
  CheckRoute(run, battle);
  if ((fields.contains("killer") || fields.contains("held")) && Heroes(rules, battle) != 0) {
    throw InputError("killer= and held= are for a run whose last hero is slain");
  }
  if (fields.contains("killer")) run.killer = IdOf(rules.units, field("killer"), "unit");
  if (fields.contains("held")) {
    for (const std::string_view name : Split(field("held"), '+')) {
      run.held.push_back(IdOf(rules.items, name, "item"));
    }
  }
  return {std::move(run), battle};
}

}  // namespace alea::dungeon
