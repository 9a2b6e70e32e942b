#include "alea/selfplay/study/piece_values.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "alea/core/game/board_view.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/results.h"

namespace alea {
namespace {

// Neighbouring positions tell nearly the same. Odd, so that both sides are to move.
constexpr int kPliesBetweenSamples = 9;
// Later positions come from a few long games, most of them dead draws.
constexpr int kLastPly = 120;
constexpr double kLeastGames = 30;
// Each takes about 3 KB.
constexpr size_t kMostGames = 50'000;
// A ratio's interval is only as good as its denominator is clear of zero, here in standard errors.
constexpr double kClearPawn = 4;

// The kind in whose units the others are valued.
constexpr size_t kPawn = 0;

// One input for each kind of piece, and last White's lead for moving first.
std::vector<double> InputsOf(const std::vector<int>& surplus) {
  std::vector<double> inputs(surplus.begin(), surplus.end());
  inputs.push_back(1);
  return inputs;
}

}  // namespace

void PieceValues::Add(const Variant& variant, const v1::Game& game) {
  const auto* counts = variant.As<PieceCounts>();
  if (counts == nullptr || games_ == kMostGames) return;
  names_ = counts->PieceNames();
  int next = 0;
  bool after_attack = false;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    const bool quiet = !after_attack && !step.outcome.IsAttack();
    after_attack = step.outcome.IsAttack();
    if (!quiet || ply < next || ply > kLastPly) return;
    next = ply + kPliesBetweenSamples;
    rows_.push_back({InputsOf(counts->WhiteSurplus(position)), WhitePointsOf(game), 1,
                     games_ / kGamesPerStart});
    row_games_.push_back(games_);
  });
  ++games_;
}

std::vector<Figure> PieceValues::Figures(double design_effect) const {
  if (names_.empty()) return {};
  const LogisticFit fit(rows_, names_.size() + 1);
  const double pawn = fit.coefficients()[kPawn];
  bool pawn_is_clear = false;
  std::vector<Figure> figures;
  for (size_t piece = 0; piece < names_.size(); ++piece) {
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
                         std::string(names_[piece]),
                         {value, value - errors * error, value + errors * error},
                         std::ssize(games)});
    };
    const double value = fit.coefficients()[piece];
    std::vector<double> inputs(names_.size() + 1);
    inputs[piece] = 1;
    add(Topic::kPieceElo, kEloPerLogit * value, kEloPerLogit * error_of(inputs));
    if (piece == kPawn) {
      pawn_is_clear = pawn > kClearPawn * error_of(inputs);
    } else if (pawn_is_clear) {
      inputs[kPawn] = -value / pawn;
      add(Topic::kPiecePawns, value / pawn, error_of(inputs) / pawn);
    }
  }
  return figures;
}

}  // namespace alea
