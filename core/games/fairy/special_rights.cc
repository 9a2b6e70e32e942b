#include "alea/core/games/fairy/special_rights.h"

#include <algorithm>
#include <vector>

#include "alea/core/games/fairy/pieces.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

Set OnFirstRank(const Rules& rules, const State& state, Player owner, Types types) {
  Set found = 0;
  for (const Square square : Squares(state.Of(owner) & rules.board.Rank(owner, 0))) {
    if (HasType(types, TypeOf(state.squares[square]))) found |= Bit(square);
  }
  return found;
}

// Of several, the one on the start's square, or else the one nearest to the middle.
Square CastlingKing(const Rules& rules, const State& state, Player owner) {
  const auto distance = [&](Square square) {
    return square == rules.king_homes[Index(owner)]
               ? -1
               : std::abs(2 * FileOf(square) - rules.board.files);
  };
  Square king = kNoSquare;
  for (const Square square : Squares(OnFirstRank(rules, state, owner, rules.castling.kings))) {
    if (king == kNoSquare || distance(square) < distance(king)) king = square;
  }
  return king;
}

Set PartnersBeside(const Rules& rules, const State& state, Player owner, Square king,
                   bool is_short) {
  const int landing = is_short ? rules.castling.short_file - 1 : rules.castling.long_file + 1;
  if (king == kNoSquare || !rules.board.Contains(landing, 0)) return 0;
  const Set below = Bit(king) - 1;
  return OnFirstRank(rules, state, owner, rules.castling.partners) & ~Bit(king) &
         (is_short ? ~below : below);
}

Set Outermost(Set partners, bool is_short) {
  return partners == 0 ? 0 : Bit(is_short ? Highest(partners) : Lowest(partners));
}

// The pieces that could have come to their squares by a double step across this one.
Set PossibleVictims(const Rules& rules, const State& state, Square crossed) {
  Set victims = 0;
  for (const Square victim :
       Squares(rules.dice > 0 ? state.Occupied() : state.Of(Opponent(state.mover)))) {
    const Man man = state.squares[victim];
    const PawnSpec& pawns = rules.pawns[Index(OwnerOf(man))];
    for (const Square from :
         Squares(Has(pawns.en_passant_zone, crossed) ? pawns.double_step_zone : 0)) {
      if (Has(rules.men[man].double_steps[from], victim) &&
          Has(rules.between[from][victim], crossed)) {
        victims |= Bit(victim);
      }
    }
  }
  return victims;
}

}  // namespace

void ParseCastling(const Rules& rules, std::string_view rights, State& state) {
  if (rights == "-") return;
  for (const char letter : rights) {
    const Player owner = letter >= 'a' ? Player::kBlack : Player::kWhite;
    const char lower = Lower({&letter, 1})[0];
    const bool by_side = lower == 'k' || lower == 'q';
    if (!by_side && !rules.board.Contains(lower - 'a', 0)) {
      throw InputError("castling takes KQkq, files or '-', not {}", Quoted(rights));
    }
    const Square king = CastlingKing(rules, state, owner);
    const bool is_short = by_side ? lower == 'k' : lower - 'a' > FileOf(king);
    const Set beside = PartnersBeside(rules, state, owner, king, is_short);
    const Set partner =
        by_side ? Outermost(beside, is_short) : beside & Bit(MakeSquare(lower - 'a', RankOf(king)));
    if (partner == 0) continue;
    if ((Set{state.castling[Index(owner)]} << MakeSquare(0, RankOf(king)) & beside) != 0) {
      throw InputError("castling rights {} name one side twice", Quoted(rights));
    }
    state.castling[Index(owner)] |= 1 << FileOf(Lowest(partner));
    state.castling_king[Index(owner)] = static_cast<uint8_t>(king);
  }
}

std::string FormatCastling(const Rules& rules, const State& state) {
  std::string rights;
  for (const Player owner : kColours) {
    if (state.castling[Index(owner)] == 0) continue;
    const Square king = state.castling_king[Index(owner)];
    for (const bool is_short : {true, false}) {
      const Set beside = PartnersBeside(rules, state, owner, king, is_short);
      const Set partner = Set{state.castling[Index(owner)]} << MakeSquare(0, RankOf(king)) & beside;
      if (partner == 0) continue;
      const int letter = partner != Outermost(beside, is_short) ? 'a' + FileOf(Lowest(partner))
                         : is_short                             ? 'k'
                                                                : 'q';
      rights += static_cast<char>(owner == Player::kWhite ? letter - 'a' + 'A' : letter);
    }
  }
  return rights.empty() ? "-" : rights;
}

void ParseCrossings(const Rules& rules, std::string_view names, State& state) {
  if (names == "-") return;
  const auto refuse = [&] {
    throw InputError("the en passant field {} follows no double step", Quoted(names));
  };
  const std::string lower = Lower(names);
  std::vector<Square> named;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find_first_not_of("0123456789", 1));
    rest.remove_prefix(name.size());
    const std::optional<Square> square = rules.board.ParseSquare(name);
    if (!square) return refuse();
    named.push_back(*square);
  }
  // A piece's square says who crossed. Fairy-Stockfish may write it first.
  Set unexplained = 0;
  for (const Square square : named) unexplained |= Bit(square) & state.Occupied();
  for (size_t i = 0; i < named.size(); ++i) {
    if (Has(state.Occupied(), named[i])) continue;
    const Set victims = PossibleVictims(rules, state, named[i]);
    // Other programs for Dice Chess still list a square after its pawn has gone.
    if (victims == 0 && rules.dice > 0) continue;
    if (victims == 0 || state.crossing_count == kMaxCrossings ||
        std::ranges::count(named, named[i]) > 1)
      return refuse();
    Square victim = Lowest((victims & unexplained) != 0 ? victims & unexplained : victims);
    if (i + 1 < named.size() && Has(victims, named[i + 1])) victim = named[i + 1];
    state.crossings[state.crossing_count++] = {static_cast<uint8_t>(named[i]),
                                               static_cast<uint8_t>(victim)};
  }
  for (const Crossing crossing : state.Crossings()) unexplained &= ~Bit(crossing.victim);
  if (unexplained != 0 && rules.dice == 0) refuse();
}

std::string FormatCrossings(const Rules& rules, const State& state) {
  std::vector<Crossing> crossings(state.Crossings().begin(), state.Crossings().end());
  std::ranges::sort(crossings, {}, [](Crossing crossing) {
    return std::pair(FileOf(crossing.square), crossing.square);
  });
  std::string names;
  for (const auto [square, victim] : crossings) {
    names += SquareName(square);
    if (HasSeveral(PossibleVictims(rules, state, square))) names += SquareName(victim);
  }
  return names.empty() ? "-" : names;
}

}  // namespace alea::fairy
