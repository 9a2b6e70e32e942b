#include "alea/core/games/fairy/rules.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "alea/core/games/fairy/read_pieces.h"

namespace alea::fairy {
namespace {

// A piece that moves as usual has the usual figures. Another has those of the pawn, knight, rook or
// queen that is nearest to it in worth.
UsualFigures FiguresFor(const PieceSpec& piece) {
  const int usual = UsualType(piece.name);
  const bool is_new = usual == chess::kNoPiece;
  if (piece.is_royal) return {piece.name, piece.worth, chess::kKing, is_new};
  if (usual < chess::kKing && piece.legs == ParseBetza(kUsualMoves[usual])) {
    return {piece.name, piece.worth, usual};
  }
  const auto distance = [&](chess::PieceType type) {
    const double ratio = piece.worth.ToDouble() / chess::kPoints[type];
    return std::max(ratio, 1 / ratio);
  };
  return {
      piece.name, piece.worth,
      std::ranges::min({chess::kPawn, chess::kKnight, chess::kRook, chess::kQueen}, {}, distance),
      is_new};
}

Armies ReadArmies(const Spec& spec, CombatRule combat, Settings& settings) {
  // A game that extends another may have no use for one of its pieces.
  for (const std::string_view name : chess::kPieceNames) {
    if (std::ranges::count(spec.pieces, name, &PieceSpec::name) > 0) continue;
    for (const char* table : {"combat", "combat.white", "combat.black"}) {
      settings.Drop(fmt::format("{}.{}.", table, name));
      settings.Drop(fmt::format("{}.odds.{}.", table, name));
      for (const std::string& attacker : settings.Children(fmt::format("{}.odds", table))) {
        settings.Take(fmt::format("{}.odds.{}.{}", table, attacker, name));
      }
      settings.Take(fmt::format("{}.points.{}", table, name));
    }
  }
  std::vector<UsualFigures> types(spec.pieces.size());
  std::ranges::transform(spec.pieces, types.begin(), FiguresFor);
  return Armies::Read(combat, types, settings);
}

Rules::Mover Compile(const Spec& spec, Man man) {
  const PieceSpec& piece = spec.pieces[TypeOf(man)];
  const PawnSpec& pawns = spec.pawns[Index(OwnerOf(man))];
  const auto pattern = [&](bool Leg::* kind, Set initial_zone) {
    std::vector<Leg> legs;
    std::ranges::copy_if(piece.legs, std::back_inserter(legs), kind);
    return Pattern(legs, spec.board, OwnerOf(man), initial_zone);
  };
  Rules::Mover mover = {.attacks = pattern(&Leg::captures, pawns.double_step_zone),
                        .is_divergent = std::ranges::any_of(
                            piece.legs, [](const Leg& leg) { return leg.moves != leg.captures; }),
                        .promotion_zone = piece.promotes ? pawns.promotion_zone : 0,
                        .worth = static_cast<int>(std::lround(100 * piece.worth.ToDouble())),
                        .is_royal = piece.is_royal,
                        .resets_clock = piece.resets_clock,
                        .is_colourbound = std::ranges::all_of(
                            piece.legs, [](const Leg& leg) { return (leg.dx + leg.dy) % 2 == 0; })};
  if (mover.is_divergent) mover.quiet_moves = pattern(&Leg::moves, pawns.double_step_zone);
  if (std::ranges::none_of(piece.legs, &Leg::is_initial)) return mover;
  const Pattern later = pattern(&Leg::moves, 0);
  for (const Square from : Squares(pawns.double_step_zone)) {
    mover.double_steps[from] = mover.Quiet().Span(from) & ~later.Span(from);
  }
  return mover;
}

void MapAttacks(Rules& rules) {
  for (size_t man = 0; man < rules.men.size(); ++man) {
    const Rules::Mover& mover = rules.men[man];
    const int owner = Index(OwnerOf(man));
    rules.has_hoppers = rules.has_hoppers || mover.attacks.CanHop();
    for (const Pattern* pattern : {&mover.attacks, &mover.Quiet()}) {
      rules.moves_are_straight =
          rules.moves_are_straight && !pattern->CanHop() && !pattern->IsCrooked();
    }
    for (const Square from : Squares(rules.board.All())) {
      if ((mover.Quiet().Span(from) & mover.promotion_zone) != 0)
        rules.near_promotion[owner] |= Bit(from);
      for (const Square to : Squares(mover.attacks.Span(from))) {
        rules.attack_origins[owner][to] |= Bit(from);
        Set& paths = rules.attack_paths[owner][to];
        mover.attacks.ForEachPath(from, to, rules.between[from][to],
                                  [&](Set path) { paths |= path; });
        if (mover.attacks.CanHop()) paths |= rules.between[from][to];
      }
    }
  }
}

// Every way for the dice to fall, with the likeliest first.
void ListRolls(Rules& rules, const Settings& settings) {
  std::vector<std::pair<Dice, uint64_t>> rolls = {{Dice(), 1}};
  uint64_t total = 1;
  for (int die = 0; die < rules.dice; ++die, total *= rules.types()) {
    std::vector<std::pair<Dice, uint64_t>> longer;
    for (const auto& [dice, weight] : rolls) {
      for (int type = 0; type < rules.types(); ++type) {
        const Dice more = dice + Dice::One(type);
        const auto same = std::ranges::find(longer, more, &std::pair<Dice, uint64_t>::first);
        (same != longer.end() ? *same : longer.emplace_back(more, 0)).second += weight;
      }
    }
    if (std::ssize(longer) > kMaxOutcomes) {
      settings.Fail("turn.dice",
                    fmt::format("gives more than the limit of {} different rolls; with {} "
                                "kinds of piece it can be {} at most",
                                kMaxOutcomes, rules.types(), die));
    }
    rolls = std::move(longer);
  }
  std::ranges::stable_sort(rolls, std::greater(), &std::pair<Dice, uint64_t>::second);
  rules.roll.Reset(total);
  for (const auto& [dice, weight] : rolls) {
    rules.roll.Add(Outcome::Dice(static_cast<int>(rules.rolls.size())), weight);
    rules.rolls.push_back(dice);
  }
}

bool HasDeadPositions(const Rules& rules) {
  const Goals& goals = rules.goals;
  const auto is_odd_king = [](const PieceSpec& piece) {
    return piece.is_royal && piece.legs != ParseBetza(kUsualMoves[chess::kKing]);
  };
  return rules.has_royal[0] && rules.has_royal[1] && rules.dice == 0 && !goals.HasMoreThanMate() &&
         goals.stalemate == Worth::kDraw && goals.repetition == Worth::kDraw &&
         goals.clock == Worth::kDraw && std::ranges::none_of(rules.pieces, is_odd_king);
}

}  // namespace

Rules::Rules(Spec spec, Setup start_setup, CombatRule combat_rule, std::string_view placement,
             Settings& settings)
    : Spec(std::move(spec)),
      setup(start_setup),
      combat(combat_rule),
      armies(ReadArmies(*this, combat, settings)) {
  const bool ignores = HasHealth() || dice > 0;
  check =
      settings.ChoiceOf("rules.check", ignores ? CheckRule::kIgnore : check, chess::kCheckNames);
  if (dice > 0 && check != CheckRule::kIgnore) {
    settings.Fail("rules.check",
                  "must be 'ignore' with turn.dice, since a roll may allow no answer");
  }
  max_plies = chess::ReadMaxPlies(settings);
  for (int man = 0; man < 2 * types(); ++man) {
    men.push_back(Compile(*this, man));
    if (men.back().is_royal && placement.find(Letter(man)) != placement.npos) {
      has_royal[Index(OwnerOf(man))] = true;
    }
  }
  MapAttacks(*this);
  has_dead_positions = HasDeadPositions(*this);
  if (dice > 0) ListRolls(*this, settings);
}

Man Rules::ManOf(char letter) const {
  for (int man = 0; man < 2 * types(); ++man) {
    if (Letter(man) == letter) return man;
  }
  return kNoMan;
}

std::vector<AttackTable> Rules::AttackTables() const {
  std::vector<std::string> names(pieces.size());
  std::ranges::transform(pieces, names.begin(), &PieceSpec::name);
  const auto cell = [&](Player owner, int attacker, int defender, bool from_behind) {
    return AttackTable::Cell{
        FiguresOf(MakeMan(owner, attacker)).odds[defender][from_behind ? 1 : 0].Chances(),
        FiguresOf(MakeMan(Opponent(owner), defender)).health};
  };
  return AttackTablesOf(names, armies.die, cell);
}

}  // namespace alea::fairy
