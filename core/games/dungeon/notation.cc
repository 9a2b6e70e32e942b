#include "alea/core/games/dungeon/notation.h"

#include <algorithm>
#include <set>
#include <utility>

namespace alea::dungeon {
namespace {

constexpr std::string_view kSideLetters = "nesw";

std::string FormatGround(const State& state) {
  std::string text;
  for (int row = kSide - 1; row >= 0; --row) {
    int plain = 0;
    for (int column = 0; column < kSide; ++column) {
      const Tile tile = MakeTile(column, row);
      const bool marked = Has(state.walls | state.decoration, tile);
      plain += marked ? 0 : 1;
      if (plain > 0 && (marked || column == kSide - 1)) {
        text += std::to_string(std::exchange(plain, 0));
      }
      if (marked) text += Has(state.walls, tile) ? 'x' : 'o';
    }
    if (row > 0) text += '/';
  }
  return text;
}

std::string FormatUnit(const Content& content, const State& state, Tile tile) {
  const Unit& unit = state.UnitAt(tile);
  const UnitKind& kind = content.units[unit.kind];
  std::string text =
      fmt::format("{}:{}@{}", Name(state.TeamAt(tile)).front(), kind.name, TileName(tile));
  if (unit.hp != kind.hp || unit.max_hp != kind.max_hp) {
    text += fmt::format(",hp={}/{}", unit.hp, unit.max_hp);
  }
  if (unit.mp != kind.mp) text += fmt::format(",mp={}", unit.mp);
  const std::string items = ItemNames(content, InventoryOf(unit), "+");
  if (!items.empty()) text += ",items=" + items;
  if (unit.copy) text += ",copy";
  if (unit.reloading) text += ",reloading";
  return text;
}

// Splits at the first `separator`. Without one, the second part is empty.
std::pair<std::string_view, std::string_view> Cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  return {text.substr(0, at), at == text.npos ? std::string_view("") : text.substr(at + 1)};
}

class BattleParser {
 public:
  BattleParser(const Rules& rules, bool any_room) : rules_(rules), any_room_(any_room) {}

  State Parse(std::string_view text) {
    const std::vector<std::string_view> words = Words(text);
    if (words.size() < 2 || Split(words[0], '/').size() != kSide ||
        (words[1] != "w" && words[1] != "b")) {
      throw InputError(
          "a dungeon position is ten rows, w or b, and then units and items, as in "
          "'10/10/10/10/3xx5/10/10/10/10/10 w w:hero@e1 b:bat@e7', not {}",
          Quoted(text));
    }
    int row = kSide;
    for (const std::string_view tiles : Split(words[0], '/')) ReadRow(tiles, --row);
    state_.mover = words[1] == "w" ? Player::kWhite : Player::kBlack;
    for (size_t i = 2; i < words.size(); ++i) {
      try {
        words[i].find('@') != std::string_view::npos ? ReadThing(words[i]) : ReadField(words[i]);
      } catch (const InputError& error) {
        throw InputError("{} in the position: {}", Quoted(words[i]), error.what());
      }
    }
    return state_;
  }

 private:
  void ReadRow(std::string_view text, int row) {
    int column = 0;
    std::string_view rest = text;
    while (!rest.empty() && column < kSide) {
      const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
      if (digits > 0) {
        column += ParseField("a row's run of plain tiles", rest.substr(0, digits), 1, kSide);
      } else if (rest[0] == 'x' || rest[0] == 'o') {
        (rest[0] == 'x' ? state_.walls : state_.decoration) |= Bit(MakeTile(column++, row));
      } else {
        break;
      }
      rest.remove_prefix(std::max<size_t>(digits, 1));
    }
    if (column != kSide || !rest.empty()) {
      throw InputError("row {} must be 10 tiles of x (wall), o (decoration) and numbers, not {}",
                       row + 1, Quoted(text));
    }
  }

  void ReadField(std::string_view word) {
    const auto [key, value] = Cut(word, '=');
    if (!fields_.insert(key).second) throw InputError("it is given twice");
    if (key == "ply") {
      state_.plies = static_cast<uint16_t>(ParseField(key, value, 0, rules_.max_plies));
    } else if (key == "gold") {
      const auto [white, black] = Cut(value, '/');
      state_.gold = {ParseField<uint16_t>("White's gold", white, 0, kMaxGold),
                     ParseField<uint16_t>("Black's gold, after a slash,", black, 0, kMaxGold)};
    } else if (key == "room") {
      const auto type = std::ranges::find(kRoomNames, value);
      state_.room = static_cast<RoomType>(type - kRoomNames.begin());
      if (type == kRoomNames.end() || !(any_room_ || HasMonsters(state_.room))) {
        throw InputError("a room is battle or boss{}", any_room_ ? ", or another type" : "");
      }
    } else if (key == "doors") {
      for (const char letter : value) {
        const size_t side = kSideLetters.find(letter);
        if (side == kSideLetters.npos) throw InputError("the doors are n, e, s and w");
        state_.doors |= 1 << side;
      }
    } else {
      throw InputError(
          "expected ply=, gold=, room=, doors=, a unit such as b:bat@e7 or an item such as "
          "sword@c3{}",
          key == "seed" ? "; a run's position needs --game pawngeon" : "");
    }
  }

  void ReadThing(std::string_view word) {
    const auto [what, rest] = Cut(word, '@');
    const auto [prefix, name] = Cut(what, ':');
    const bool is_unit = what.starts_with("w:") || what.starts_with("b:");
    const std::string_view place = is_unit ? Cut(rest, ',').first : rest;
    const std::optional<Tile> tile = ParseTile(place);
    if (!tile) throw InputError("{} is not a tile from a1 to j10", Quoted(place));
    if (Has(state_.Filled(), *tile)) throw InputError("{} already holds something", place);
    if (is_unit) {
      ReadUnit(prefix == "w" ? Player::kWhite : Player::kBlack, name, *tile, Cut(rest, ',').second);
    } else {
      const bool in_chest = what.starts_with("chest:");
      state_.PutItem(*tile, IdOf(rules_.items, in_chest ? name : what, "item"), in_chest);
    }
  }

  void ReadUnit(Player team, std::string_view name, Tile tile, std::string_view details) {
    Unit unit = NewUnit(rules_, IdOf(rules_.units, name, "unit"));
    unit.worn = {};
    unit.pack = {};
    if (rules_.units[unit.kind].rank == (team == Player::kWhite ? Rank::kBoss : Rank::kHero)) {
      throw InputError("heroes are White's and bosses are Black's");
    }
    if (!state_.HasRoomIn(team)) throw InputError("a team holds at most {} units", kMaxTeam);
    if (!details.empty()) {
      for (const std::string_view detail : Split(details, ',')) ReadDetail(detail, unit);
    }
    state_.PutUnit(tile, team, unit);
  }

  void ReadDetail(std::string_view detail, Unit& unit) const {
    const auto [key, value] = Cut(detail, '=');
    if (key == "hp") {
      const auto [hp, max_hp] = Cut(value, '/');
      if (!max_hp.empty()) unit.max_hp = ParseField<uint8_t>("the maximum HP", max_hp, 1, kMaxHp);
      unit.hp = ParseField<uint8_t>("hp, unless a maximum follows as in 3/5,", hp, 1, unit.max_hp);
    } else if (key == "mp") {
      unit.mp = ParseField<uint8_t>(key, value, 0, kMaxMp);
    } else if (key == "items") {
      for (const std::string_view name : Split(value, '+')) {
        const ItemId item = IdOf(rules_.items, name, "item");
        if (!CanStow(rules_, unit, item)) throw InputError("the unit has no slot for '{}'", name);
        Stow(rules_, unit, item);
      }
    } else if (detail == "copy") {
      unit.copy = true;
    } else if (detail == "reloading" && rules_.combat == CombatRule::kWounds) {
      unit.reloading = true;
    } else {
      throw InputError("expected hp=, mp=, items=, copy or (under wounds) reloading, not {}",
                       Quoted(detail));
    }
  }

  const Rules& rules_;
  const bool any_room_;
  State state_;
  std::set<std::string_view> fields_;
};

}  // namespace

std::string FormatBattle(const Rules& rules, const State& state) {
  std::string text = fmt::format("{} {}", FormatGround(state), Name(state.mover).front());
  if (state.plies > 0) text += fmt::format(" ply={}", state.plies);
  if (state.room != RoomType::kBattle) text += fmt::format(" room={}", Name(state.room));
  if (state.doors != 0) text += " doors=";
  for (int side = 0; side < 4; ++side) {
    if ((state.doors >> side & 1) != 0) text += kSideLetters[side];
  }
  if (state.gold[0] + state.gold[1] > 0) {
    text += fmt::format(" gold={}/{}", state.gold[0], state.gold[1]);
  }
  for (const Player team : {Player::kWhite, Player::kBlack}) {
    for (const Tile tile : Tiles(state.Team(team))) text += ' ' + FormatUnit(rules, state, tile);
  }
  for (const Tile tile : Tiles(state.Items())) {
    text += fmt::format(" {}{}@{}", Has(state.Chests(), tile) ? "chest:" : "",
                        rules.items[state.ItemAt(tile)].name, TileName(tile));
  }
  return text;
}

State ParseBattle(const Rules& rules, std::string_view text, bool any_room) {
  return BattleParser(rules, any_room).Parse(Lower(text));
}

std::string FormatAction(const Content& content, Action action) {
  std::string tiles = TileName(action.from()) + TileName(action.to());
  switch (action.verb()) {
    case Verb::kStrike:
      return "strike:" + tiles;
    case Verb::kCast:
      return fmt::format("cast:{}:{}", content.spells[action.what()].name, tiles);
    case Verb::kUse:
      return fmt::format("use:{}:{}", content.items[action.what()].name, tiles);
    case Verb::kPass:
      return "pass";
    default:
      return tiles;
  }
}

std::string ItemNames(const Content& content, const std::vector<ItemId>& items,
                      std::string_view separator) {
  std::string names;
  for (const ItemId item : items) {
    if (!names.empty()) names += separator;
    names += content.items[item].name;
  }
  return names;
}

}  // namespace alea::dungeon
