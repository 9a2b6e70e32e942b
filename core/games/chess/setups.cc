#include "alea/core/games/chess/setups.h"

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "alea/core/games/chess/back_ranks.h"
#include "alea/core/games/chess/book.h"
#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/judge.h"
#include "alea/core/games/chess/shecs.h"
#include "alea/core/util/text.h"

namespace alea::chess {
namespace {

State Array(const Rules& rules, const BackRank& white, const BackRank& black) {
  State state;
  for (int file = 0; file < 8; ++file) {
    state.Put(MakeSquare(file, 0), Piece(Player::kWhite, white[file]));
    state.Put(MakeSquare(file, 1), Piece(Player::kWhite, kPawn));
    state.Put(MakeSquare(file, 6), Piece(Player::kBlack, kPawn));
    state.Put(MakeSquare(file, 7), Piece(Player::kBlack, black[file]));
  }
  if (rules.HasCastling()) state.castling = state.by_type[kRook];
  if (rules.setup == Setup::kTranscendental) state.phase = Phase::kTranspose;
  if (rules.setup == Setup::kDChess) {
    state.phase = Phase::kChoose;
    state.mover = Player::kBlack;
  }
  return state;
}

BackRank RandomChess960Rank(Rng& rng) {
  return Chess960Rank(static_cast<int>(rng.Below(kChess960Ranks)));
}

// Both sides get `fixed` or, without it, the same random rank.
StartSampler Mirrored(std::optional<BackRank> fixed) {
  return [fixed](const Rules& rules, Rng& rng) {
    const BackRank rank = fixed ? *fixed : RandomChess960Rank(rng);
    return Array(rules, rank, rank);
  };
}

StartSampler Independent(BackRank (*draw)(Rng&)) {
  return [draw](const Rules& rules, Rng& rng) {
    const BackRank white = draw(rng);
    return Array(rules, white, draw(rng));
  };
}

std::optional<BackRank> ReadFixedRank(Settings& settings) {
  const bool has_dice = settings.Has("setup.dice");
  if (settings.Has("setup.number")) {
    if (has_dice) settings.Fail("setup.dice", "cannot go with setup.number; give one of them");
    return Chess960Rank(static_cast<int>(settings.Int("setup.number", 0, 0, kChess960Ranks - 1)));
  }
  if (!has_dice) return std::nullopt;
  const std::vector<Setting> rolls = settings.List("setup.dice");
  if (rolls.size() != kChess960Dice.size()) {
    settings.Fail("setup.dice",
                  "takes four rolls, of a d4, a d4, a d6 and a d10, such as 2,2,5,10");
  }
  std::array<int, 4> faces{};
  for (size_t i = 0; i < faces.size(); ++i) {
    faces[i] = ParseNumber<int>(rolls[i].text).value_or(0);
    if (faces[i] < 1 || faces[i] > kChess960Dice[i]) {
      settings.Fail("setup.dice", fmt::format("has {} as roll {}, which a d{} cannot show",
                                              Quoted(rolls[i].text), i + 1, kChess960Dice[i]));
    }
  }
  return Chess960Rank(faces);
}

StartSampler BookStarts(const Rules& rules, const VariantRequest& request) {
  // A vector would need room for half as many again while it grows.
  const auto starts = std::make_shared<std::deque<State>>();
  const auto pick = ReadBook(request, [&](std::string_view position) {
    const State state = ParseFen(rules, position);
    if (!Judge(rules, state).IsOver()) starts->push_back(state);
    return starts->size();
  });
  return [starts, pick](const Rules&, Rng& rng) { return (*starts)[pick(rng)]; };
}

}  // namespace

StartSampler ReadSetup(const Rules& rules, const VariantRequest& request) {
  switch (rules.setup) {
    case Setup::kChess960:
      return Mirrored(ReadFixedRank(request.settings));
    case Setup::kDoubleChess960:
      return Independent(RandomChess960Rank);
    case Setup::kTranscendental:
    case Setup::kDChess:
      return Independent(TranscendentalRank);
    case Setup::kShecs:
    case Setup::kShecsNearest:
      return ReadShecs(request.settings);
    case Setup::kBook:
      return BookStarts(rules, request);
    case Setup::kStandard:
      break;
  }
  if (request.settings.Has("board.start")) {
    const State start = ParseFen(rules, request.settings.Text("board.start", ""));
    return [start](const Rules&, Rng&) { return start; };
  }
  return Mirrored(Chess960Rank(kUsualRankNumber));
}

}  // namespace alea::chess
