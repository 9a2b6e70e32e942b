#include "alea/selfplay/study/piece_values.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "alea/core/games/chess/piece.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/results.h"

namespace alea {
namespace {

// One input for each piece but the king, and last White's lead for moving first.
constexpr size_t kInputs = 6;
constexpr size_t kPieces = 5;
// Neighbouring positions tell nearly the same. Odd, so that both sides are to move.
constexpr int kPliesBetweenSamples = 9;
// Later positions come from a few long games, most of them dead draws.
constexpr int kLastPly = 120;
constexpr double kLeastGames = 30;
// Each takes about 3 KB.
constexpr size_t kMostGames = 50'000;
// A ratio's interval is only as good as its denominator is clear of zero, here in standard errors.
constexpr double kClearPawn = 4;

std::vector<double> InputsOf(const std::string& fen) {
  const std::string_view squares = std::string_view(fen).substr(0, fen.find(' '));
  std::vector<double> inputs(kInputs, 1);
  for (size_t i = 0; i < kPieces; ++i) {
    const auto count = [&](Player owner) {
      return std::ranges::count(squares, chess::Piece(owner, chess::kPieceTypes[i]).Letter());
    };
    inputs[i] = static_cast<double>(count(Player::kWhite) - count(Player::kBlack));
  }
  return inputs;
}

std::vector<double> OneMore(size_t piece) {
  std::vector<double> inputs(kInputs);
  inputs[piece] = 1;
  return inputs;
}

}  // namespace

void PieceValues::Add(const Variant& variant, const v1::Game& game) {
  if (games_ == kMostGames) return;
  int next = 0;
  bool after_attack = false;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    const bool quiet = !after_attack && !step.outcome.IsAttack();
    after_attack = step.outcome.IsAttack();
    if (!quiet || ply < next || ply > kLastPly) return;
    next = ply + kPliesBetweenSamples;
    rows_.push_back({InputsOf(position.Text()), WhitePointsOf(game), 1, games_ / kGamesPerStart});
    row_games_.push_back(games_);
  });
  ++games_;
}

std::vector<Figure> PieceValues::Figures(double design_effect) const {
  const LogisticFit fit(rows_, kInputs);
  const double pawn = fit.coefficients()[chess::kPawn];
  bool pawn_is_clear = false;
  std::vector<Figure> figures;
  for (size_t piece = 0; piece < kPieces; ++piece) {
    std::set<size_t> games;
    std::set<size_t> starts;
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].inputs[piece] == 0) continue;
      games.insert(row_games_[i]);
      starts.insert(rows_[i].cluster);
    }
    if (static_cast<double>(games.size()) < kLeastGames * design_effect) continue;
    const double errors = T95(static_cast<double>(starts.size()) / design_effect - 1);
    const auto error_of = [&](std::span<const double> inputs) {
      return std::sqrt(design_effect) * fit.Error(inputs);
    };
    const auto add = [&](Topic topic, double value, double error) {
      figures.push_back({topic,
                         std::string(chess::kPieceNames[piece]),
                         {value, value - errors * error, value + errors * error},
                         std::ssize(games)});
    };
    const double value = fit.coefficients()[piece];
    std::vector<double> inputs = OneMore(piece);
    add(Topic::kPieceElo, kEloPerLogit * value, kEloPerLogit * error_of(inputs));
    if (piece == chess::kPawn) {
      pawn_is_clear = pawn > kClearPawn * error_of(inputs);
    } else if (pawn_is_clear) {
      inputs[chess::kPawn] = -value / pawn;
      add(Topic::kPiecePawns, value / pawn, error_of(inputs) / pawn);
    }
  }
  return figures;
}

}  // namespace alea
