#include "alea/core/games/dungeon/run_notation.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/games/dungeon/notation.h"

namespace alea::dungeon {
namespace {

using Fields = std::map<std::string_view, std::string_view>;

constexpr std::array<std::string_view, 6> kRunKeys = {"seed",    "floor",  "at",
                                                      "cleared", "killer", "held"};
constexpr std::array<std::string_view, 6> kChoiceKeys = {"phase", "last",     "to",
                                                         "wares", "recruits", "deal"};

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

template <typename Kind>
std::string FormatOffers(std::string_view key, const std::vector<Kind>& kinds,
                         std::span<const uint8_t> ids) {
  std::vector<std::string_view> names;
  for (const uint8_t id : ids) names.push_back(kinds[id].name);
  return ids.empty() ? "" : fmt::format(" {}={}", key, fmt::join(names, "+"));
}

std::string FormatChoices(const Rules& rules, const Journey& journey) {
  if (journey.phase == Phase::kBattle) return "";
  std::string text = fmt::format(" phase={}", kPhaseNames[static_cast<int>(journey.phase)]);
  if (journey.last_battle != Result::kUnfinished) {
    text += journey.last_battle == Result::kDraw ? " last=drawn" : " last=won";
  }
  if (journey.phase == Phase::kThreshold) text += fmt::format(" to={}", journey.heading.room);
  text += FormatOffers("wares", rules.items, journey.wares);
  text += FormatOffers("recruits", rules.units, journey.recruits);
  return journey.deal ? text + " deal=" + rules.items[*journey.deal].name : text;
}

template <typename Kind>
void ReadOffers(const Fields& fields, std::string_view key, const std::vector<Kind>& kinds,
                std::string_view what, FixedList<uint8_t, kMaxThings>& ids) {
  if (!fields.contains(key)) return;
  for (const std::string_view name : Split(fields.at(key), '+')) {
    if (ids.size() == kMaxThings) throw InputError("{}= may list {} at most", key, kMaxThings);
    ids.push_back(IdOf(kinds, name, what));
  }
}

// The fields of a position between battles.
void ReadChoices(const Rules& rules, const Fields& fields, RunState& state) {
  auto& [room, journey] = state;
  const auto phase = std::ranges::find(kPhaseNames, fields.at("phase"));
  if (phase == kPhaseNames.begin() || phase == kPhaseNames.end()) {
    throw InputError("phase= is shop, doors or threshold, not {}", Quoted(fields.at("phase")));
  }
  journey.phase = static_cast<Phase>(phase - kPhaseNames.begin());
  const bool is_end = room.room == RoomType::kBoss && journey.floor == rules.floors;
  if (rules.explorer != Explorer::kAgent || Heroes(rules, room) == 0 || is_end ||
      room.mover != Player::kWhite || (journey.phase == Phase::kShop && HasMonsters(room.room))) {
    throw InputError("phase={} cannot arise here: White's agent has no such choice", *phase);
  }
  if (fields.contains("last")) {
    const std::string_view last = fields.at("last");
    if (last != "won" && last != "drawn") throw InputError("last= is won or drawn");
    journey.last_battle = last == "won" ? Result::kWhiteWins : Result::kDraw;
  }
  if (journey.phase == Phase::kThreshold) {
    const int to = fields.contains("to") ? ParseField("to", fields.at("to"), 0, kMaxRooms) : -1;
    const Door* door = std::ranges::find(journey.doors, to, &Door::room);
    if (door == journey.doors.end()) throw InputError("to= must name a room behind a closed door");
    journey.heading = *door;
  }
  if (journey.phase != Phase::kShop) return;
  ReadOffers(fields, "wares", rules.items, "item", journey.wares);
  ReadOffers(fields, "recruits", rules.units, "unit", journey.recruits);
  for (const KindId kind : journey.recruits) {
    if (rules.units[kind].rank != Rank::kCommon) throw InputError("no hero or boss is for hire");
  }
  if (fields.contains("deal")) journey.deal = IdOf(rules.items, fields.at("deal"), "item");
}

}  // namespace

std::string FormatRun(const Rules& rules, const Run& run, const RunState& state) {
  std::vector<int> cleared;
  for (int room = 0; room < rules.rooms; ++room) {
    if ((run.cleared & RoomBit(room)) != 0) cleared.push_back(room);
  }
  std::string text =
      fmt::format("{} seed={} floor={} at={} cleared={}", FormatBattle(rules, state.room), run.seed,
                  run.floor.number(), run.room, fmt::join(cleared, ","));
  if (run.killer) text += " killer=" + rules.units[*run.killer].name;
  if (!run.held.empty()) text += " held=" + ItemNames(rules, run.held, "+");
  return text + FormatChoices(rules, state.journey);
}

std::pair<Run, RunState> ParseRun(const Rules& rules, std::string_view text) {
  const std::string lower = Lower(text);
  Fields fields;
  std::vector<std::string_view> battle_words;
  for (const std::string_view word : Words(lower)) {
    const std::string_view key = word.substr(0, word.find('='));
    if (key == word ||
        std::ranges::count(kRunKeys, key) + std::ranges::count(kChoiceKeys, key) == 0) {
      battle_words.push_back(word);
    } else if (!fields.emplace(key, word.substr(key.size() + 1)).second) {
      throw InputError("the position gives {}= twice", key);
    }
  }
  const State battle = ParseBattle(rules, fmt::format("{}", fmt::join(battle_words, " ")),
                                   /*any_room=*/fields.contains("phase"));
  const auto field = [&](std::string_view key) {
    if (fields.contains(key)) return fields.at(key);
    throw InputError("a run's position needs {}=; a lone battle is for --game pawngeon-room", key);
  };
  const auto seed = ParseField<uint64_t>("seed", field("seed"), 0, UINT64_MAX);
  Run run{seed, Floor(rules, seed, ParseField("floor", field("floor"), 1, rules.floors)),
          ParseField("at", field("at"), 0, rules.rooms - 1)};
  for (const std::string_view room : Split(field("cleared"), ',')) {
    if (field("cleared").empty()) break;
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
  RunState state = {battle, JourneyOf(rules, run)};
  if (fields.contains("phase")) ReadChoices(rules, fields, state);
  const std::string understood = FormatChoices(rules, state.journey);
  for (const std::string_view key : kChoiceKeys) {
    if (fields.contains(key) && understood.find(fmt::format(" {}=", key)) == std::string::npos) {
      throw InputError("{}= does not go with this position's phase", key);
    }
  }
  return {std::move(run), state};
}

}  // namespace alea::dungeon
