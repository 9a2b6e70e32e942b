#include "alea/core/games/fairy/setups.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "alea/core/games/chess/book.h"
#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/judge.h"
#include "alea/core/games/fairy/key_reader.h"
#include "alea/core/games/fairy/play.h"
#include "alea/core/games/fairy/special_rights.h"

namespace alea::fairy {
namespace {

// A sampler may find its draw unfit.
using Attempt = std::function<std::optional<State>(const Rules&, Rng&)>;

bool IsPlayable(const Rules& rules, State& state) {
  state.in_check = IsRoyalAttacked(rules, state, state.mover);
  // Black chooses, and White then moves first.
  if (state.in_check && state.phase == Phase::kChoose) return false;
  return !IsRoyalAttacked(rules, state, Opponent(state.mover)) && !Judge(rules, state).IsOver();
}

StartSampler Repeated(const Rules& rules, Attempt attempt, const Settings& settings) {
  constexpr int kTrials = 2000;
  const auto fit = [attempt = std::move(attempt)](const Rules& own, Rng& rng) {
    std::optional<State> state = attempt(own, rng);
    return state && IsPlayable(own, *state) ? state : std::nullopt;
  };
  Rng trial(1);
  for (int tried = 0; !fit(rules, trial); ++tried) {
    if (tried < kTrials) continue;
    settings.Fail("setup.name", "finds no playable start among these pieces; choose 'standard'");
  }
  return [fit](const Rules& own, Rng& rng) {
    while (true) {
      if (const std::optional<State> state = fit(own, rng)) return *state;
    }
  };
}

// Shuffles a first rank. False if two pieces of a kind that keeps to one colour of square now share
// it, or if a king that could castle both ways no longer stands between its partners.
bool Shuffle(const Rules& rules, Player owner, Rng rng, State& state) {
  const Set rank = rules.board.Rank(owner, 0);
  const Set squares = state.Of(owner) & rank;
  std::vector<Man> men;
  for (const Square square : Squares(squares)) men.push_back(Take(rules, state, square));
  rng.Shuffle(std::span(men));
  std::array<int, kNoMan> leanings{};
  for (auto man = men.begin(); const Square square : Squares(squares)) {
    leanings[*man] += FileOf(square) % 2 == 0 ? 1 : -1;
    Put(rules, state, square, *man++);
  }
  const int rights = std::popcount(std::exchange(state.castling[Index(owner)], 0));
  if (rights > 0) ParseCastling(rules, owner == Player::kWhite ? "KQ" : "kq", state);
  return std::popcount(state.castling[Index(owner)]) >= rights &&
         std::ranges::none_of(men, [&](Man man) {
           return rules.men[man].is_colourbound && std::abs(leanings[man]) > 1;
         });
}

Attempt Shuffled(const Rules& rules, State start) {
  if (rules.setup == Setup::kTranscendental || rules.setup == Setup::kDChess) {
    const bool transposes = rules.setup == Setup::kTranscendental;
    start.castling = {};
    start.phase = transposes ? Phase::kTranspose : Phase::kChoose;
    start.mover = transposes ? Player::kWhite : Player::kBlack;
  }
  return [start](const Rules& own, Rng& rng) {
    State state = start;
    const Rng white(rng.Next());
    const Rng black = own.setup == Setup::kChess960 ? white : Rng(rng.Next());
    const bool fits =
        Shuffle(own, Player::kWhite, white, state) && Shuffle(own, Player::kBlack, black, state);
    return fits ? std::optional(state) : std::nullopt;
  };
}

// White's army but for its royal piece and half of its pawns, from the least worth up.
std::vector<int> ReadBag(const Rules& rules, const State& start, Settings& settings) {
  std::string usual;
  for (int type = 0; type < rules.types(); ++type) {
    const PieceSpec& piece = rules.pieces[type];
    const int count = start.counts[MakeMan(Player::kWhite, type)];
    for (int i = 0; !piece.is_royal && i < (piece.promotes ? (count + 1) / 2 : count); ++i)
      usual += piece.name + ' ';
  }
  std::vector<int> bag = KeyReader(rules, settings).Pieces("setup.bag", usual);
  if (bag.empty() ||
      std::ranges::any_of(bag, [&](int type) { return rules.pieces[type].is_royal; })) {
    settings.Fail("setup.bag", "must name at least one piece, and no royal one");
  }
  std::ranges::sort(bag, {}, [&](int type) { return std::pair(rules.pieces[type].worth, type); });
  return bag;
}

// White's type and Black's, for one pair of squares.
ByColour<int> DrawPair(const Rules& rules, const std::vector<int>& bag, Fraction difficulty,
                       Rng& rng) {
  if (rules.setup == Setup::kShecs) {
    const auto [worst, best] =
        std::ranges::minmax({rng.Below(bag.size()), rng.Below(bag.size()), rng.Below(bag.size())});
    const bool black_gets_best = rng.Below(difficulty.denominator()) < difficulty.numerator();
    return black_gets_best ? ByColour<int>{bag[worst], bag[best]}
                           : ByColour<int>{bag[best], bag[worst]};
  }
  const auto nearest = [&](double strength) {
    const double wanted = rules.pieces[bag.back()].worth.ToDouble() * strength * rng.Uniform();
    std::vector<int> shuffled = bag;
    rng.Shuffle(std::span(shuffled));
    return std::ranges::min(shuffled, {}, [&](int type) {
      return std::abs(rules.pieces[type].worth.ToDouble() - wanted);
    });
  };
  const int white = nearest(1 - difficulty.ToDouble());
  return {white, nearest(difficulty.ToDouble())};
}

Attempt RandomArmies(const Rules& rules, State start, Settings& settings) {
  const Fraction difficulty =
      settings.Exact("setup.difficulty", Fraction(1, 2), Fraction(), Fraction(1));
  const std::vector<int> bag = ReadBag(rules, start, settings);
  start.castling = {};
  return [=](const Rules& own, Rng& rng) {
    State state = start;
    const auto drawn = [&](Player owner) { return start.Of(owner) & ~start.RoyalSet(owner); };
    // By White's view of each pair of squares.
    for (const Square home : Squares(drawn(Player::kWhite) |
                                     own.board.Relative(Player::kBlack, drawn(Player::kBlack)))) {
      const ByColour<int> types = DrawPair(own, bag, difficulty, rng);
      for (const Player owner : kColours) {
        const Square square = own.board.Relative(owner, home);
        if (!Has(drawn(owner), square)) continue;
        Take(own, state, square);
        Put(own, state, square, MakeMan(owner, types[Index(owner)]));
      }
    }
    return state;
  };
}

}  // namespace

StartSampler ReadSetup(const Rules& rules, const State& start, const VariantRequest& request) {
  switch (rules.setup) {
    case Setup::kStandard:
      return [start](const Rules&, Rng&) { return start; };
    case Setup::kShecs:
    case Setup::kShecsNearest:
      return Repeated(rules, RandomArmies(rules, start, request.settings), request.settings);
    case Setup::kBook: {
      const auto starts = std::make_shared<std::deque<State>>();
      const auto pick = chess::ReadBook(request, [&](std::string_view position) {
        const State state = ParseFen(rules, position);
        if (!Judge(rules, state).IsOver()) starts->push_back(state);
        return starts->size();
      });
      return [starts, pick](const Rules&, Rng& rng) { return (*starts)[pick(rng)]; };
    }
    default:
      return Repeated(rules, Shuffled(rules, start), request.settings);
  }
}

}  // namespace alea::fairy
