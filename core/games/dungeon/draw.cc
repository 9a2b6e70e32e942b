#include "alea/core/games/dungeon/draw.h"

#include <bit>

#include "alea/core/games/dungeon/movegen.h"
#include "alea/core/games/dungeon/notation.h"
#include "alea/core/games/dungeon/palette.h"

namespace alea::dungeon {
namespace {

class RoomDrawing {
 public:
  RoomDrawing(const Rules& rules, const State& state, bool colour)
      : rules_(rules), state_(state), palette_(colour) {
    for (const Tile tile : Tiles(state.mover == Player::kWhite ? Heroes(rules, state) : 0)) {
      in_range_ |= ReachOf(rules, state, state.UnitAt(tile), Player::kWhite, tile).moves;
    }
  }

  std::string Draw() const {
    std::string picture = Edge(0);
    for (int row = kSide - 1; row >= 0; --row) {
      std::string cells;
      for (int column = 0; column < kSide; ++column) cells += Cell(MakeTile(column, row));
      const auto side = [&](int which) {
        return HasDoor(which) && row == RowOf(kDoorTiles[which]) ? ':' : '|';
      };
      picture += fmt::format("{:2} {}{}{}\n", row + 1, side(3),
                             palette_.OnGround(state_.room, cells), side(1));
    }
    picture += Edge(2) + "     a  b  c  d  e  f  g  h  i  j\n";
    picture += fmt::format("{} room, ply {}, {}\n", Name(state_.room), state_.plies,
                           palette_.In(Ink::kOrange, fmt::format("{} gold", state_.gold[0])));
    for (const Player team : {Player::kWhite, Player::kBlack}) {
      for (const Tile tile : Tiles(state_.Team(team))) picture += UnitLine(tile);
    }
    for (const Tile tile : Tiles(state_.Items())) {
      const std::string line = fmt::format("{} {:3} {}{}", ItemSymbol(rules_, state_, tile),
                                           TileName(tile), rules_.items[state_.ItemAt(tile)].name,
                                           Has(state_.Chests(), tile) ? " in a chest" : "");
      picture += palette_.In(Ink::kOrange, line) + '\n';
    }
    return picture;
  }

 private:
  bool HasDoor(int side) const { return (state_.doors >> side & 1) != 0; }

  std::string Edge(int side) const {
    std::string edge(3 * kSide, '-');
    if (HasDoor(side)) edge.replace(3 * ColumnOf(kDoorTiles[side]), 3, "] [");
    return fmt::format("   +{}+\n", edge);
  }

  char UnitSymbol(Tile tile) const {
    const UnitKind& kind = rules_.units[state_.UnitAt(tile).kind];
    if (kind.rank == Rank::kHero) return '@';
    return state_.TeamAt(tile) == Player::kWhite ? static_cast<char>(kind.symbol - 'a' + 'A')
                                                 : kind.symbol;
  }

  // Three characters wide.
  std::string Cell(Tile tile) const {
    if (Has(state_.walls, tile)) return palette_.In(Ink::kGrey, "###");
    if (Has(state_.Items(), tile)) {
      return palette_.In(Ink::kOrange, fmt::format(" {} ", ItemSymbol(rules_, state_, tile)));
    }
    if (Has(state_.Units(), tile)) {
      const int hp = state_.UnitAt(tile).hp;
      const Ink ink = state_.TeamAt(tile) == Player::kWhite ? Ink::kWhiteTeam : Ink::kBlackTeam;
      return palette_.In(ink, fmt::format("{:>{}}", UnitSymbol(tile), hp > 9 ? 1 : 2)) +
             (hp > 1 ? palette_.In(Ink::kRed, std::to_string(hp)) : " ");
    }
    if (palette_.colour() && Has(in_range_, tile)) return palette_.In(Ink::kGreen, " o ");
    return palette_.In(Ink::kGrey, Has(state_.decoration, tile) ? " , " : " . ");
  }

  std::string UnitLine(Tile tile) const {
    const Unit& unit = state_.UnitAt(tile);
    std::string line =
        fmt::format("{} {:3} {}{}  {}", UnitSymbol(tile), TileName(tile),
                    rules_.units[unit.kind].name, unit.copy ? " (copy)" : "",
                    palette_.In(Ink::kRed, fmt::format("HP {}/{}", unit.hp, unit.max_hp)));
    const auto add = [&](bool shown, Ink ink, const std::string& text) {
      if (shown) line += "  " + palette_.In(ink, text);
    };
    const int bonus = Total(rules_, unit, &Traits::bonus);
    const int armour = Total(rules_, unit, &Traits::armour);
    add(unit.mp > 0, Ink::kBlue, fmt::format("MP {}", unit.mp));
    add(bonus != 0, Ink::kRed, fmt::format("attack {:+}", bonus));
    add(armour != 0, Ink::kGrey, fmt::format("armour {:+}", armour));
    add(unit.reloading, Ink::kGrey, "reloading");
    line += '\n';
    if (const std::vector<ItemId> items = InventoryOf(unit); !items.empty()) {
      line += fmt::format("      {}\n", palette_.In(Ink::kOrange, ItemNames(rules_, items, ", ")));
    }
    for (uint64_t spells = SpellsOf(rules_, unit); spells != 0; spells &= spells - 1) {
      line += SpellLine(unit, std::countr_zero(spells));
    }
    return line;
  }

  std::string SpellLine(const Unit& unit, int spell) const {
    const Effect& effect = rules_.spells[spell].effect;
    std::string line =
        fmt::format("      {}: {}, {}", rules_.spells[spell].name,
                    palette_.In(Ink::kBlue, fmt::format("{} MP", SpellCost(rules_, unit, spell))),
                    palette_.In(Ink::kGreen, fmt::format("range {}", effect.range)));
    if (effect.kind == Effect::Kind::kDamage) {
      line += ", " + palette_.In(Ink::kRed, fmt::format("{} damage", effect.amount));
    }
    return line + '\n';
  }

  const Rules& rules_;
  const State& state_;
  const Palette palette_;
  // Where a hero can move, when it is White's turn.
  TileSet in_range_ = 0;
};

}  // namespace

char ItemSymbol(const Rules& rules, const State& state, Tile tile) {
  if (Has(state.Chests(), tile)) return '=';
  const ItemKind& item = rules.items[state.ItemAt(tile)];
  if (item.type != ItemType::kInstant) return item.type == ItemType::kUsable ? '!' : '*';
  return item.effect.kind == Effect::Kind::kGold ? '$' : '+';
}

std::string DrawRoom(const Rules& rules, const State& state, bool colour) {
  return RoomDrawing(rules, state, colour).Draw();
}

}  // namespace alea::dungeon
