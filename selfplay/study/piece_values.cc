#include "alea/selfplay/study/piece_values.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "alea/core/util/text.h"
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

// Stored rules have a line for each key, and name a colour only where it has a value of its own.
bool NamesAColour(const RuleSet& rules) {
  return std::ranges::any_of(Split(rules.toml, '\n'), [](std::string_view line) {
    const std::vector<std::string_view> parts = Split(line.substr(0, line.find(" =")), '.');
    return std::ranges::count(parts, "white") + std::ranges::count(parts, "black") > 0;
  });
}

}  // namespace

void PieceValues::Add(const Variant& variant, const v1::Game& game) {
  counts_ = variant.As<PieceCounts>();
  if (counts_ == nullptr || games_ == kMostGames) return;
  if (games_ == 0) rules_name_a_colour_ = NamesAColour(variant.rules());
  int next = 0;
  bool after_attack = false;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    if (ply == 0 && first_surplus_.empty()) first_surplus_ = counts_->WhiteSurplus(position);
    if (ply == 0 && first_surplus_ != counts_->WhiteSurplus(position)) surplus_varies_ = true;
    const bool quiet = !after_attack && !step.outcome.IsAttack();
    after_attack = step.outcome.IsAttack();
    if (!quiet || ply < next || ply > kLastPly) return;
    next = ply + kPliesBetweenSamples;
    sightings_.push_back({counts_->WhiteSurplus(position), counts_->WhiteCounts(position),
                          WhitePointsOf(game), games_});
  });
  ++games_;
}

bool PieceValues::IsByColour() const {
  const bool unequal_armies =
      !surplus_varies_ && std::ranges::any_of(first_surplus_, [](int more) { return more != 0; });
  return !sightings_[0].white_counts.empty() && (rules_name_a_colour_ || unequal_armies);
}

std::vector<std::string> PieceValues::Subjects() const {
  std::vector<std::string> subjects;
  for (const std::string_view name : counts_->PieceNames()) {
    if (!IsByColour()) {
      subjects.emplace_back(name);
      continue;
    }
    for (const Player side : {Player::kWhite, Player::kBlack}) {
      subjects.push_back(fmt::format("{} {}", Name(side), name));
    }
  }
  return subjects;
}

// One input for each subject, which is 0 as long as its number is as usual, and last White's lead.
std::vector<LogisticFit::Row> PieceValues::Rows() const {
  const bool by_colour = IsByColour();
  const Sighting& first = sightings_[0];
  std::vector<LogisticFit::Row> rows;
  for (const Sighting& seen : sightings_) {
    std::vector<double> inputs;
    for (size_t kind = 0; kind < seen.surplus.size(); ++kind) {
      if (!by_colour) {
        inputs.push_back(seen.surplus[kind]);
        continue;
      }
      const int white_gain = seen.white_counts[kind] - first.white_counts[kind];
      inputs.push_back(white_gain);
      inputs.push_back(seen.surplus[kind] - first.surplus[kind] - white_gain);
    }
    inputs.push_back(1);
    rows.push_back({std::move(inputs), seen.white_points, 1, seen.game / kGamesPerStart});
  }
  return rows;
}

std::map<std::string, double> PieceValues::UsualWorths() const {
  if (sightings_.empty()) return {};
  const std::vector<double> worths = counts_->UsualWorths();
  const std::vector<std::string> subjects = Subjects();
  std::map<std::string, double> by_subject;
  for (size_t i = 0; i < subjects.size() && !worths.empty(); ++i) {
    by_subject[subjects[i]] = worths[IsByColour() ? i / 2 : i];
  }
  return by_subject;
}

std::vector<Figure> PieceValues::Figures(double design_effect) const {
  if (sightings_.empty()) return {};
  const std::vector<std::string> names = Subjects();
  const std::vector<LogisticFit::Row> rows = Rows();
  const LogisticFit fit(rows, names.size() + 1);
  const double pawn = fit.coefficients()[kPawn];
  bool pawn_is_clear = false;
  std::vector<Figure> figures;
  for (size_t piece = 0; piece < names.size(); ++piece) {
    std::set<size_t> games;
    std::set<size_t> starts;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].inputs[piece] == 0) continue;
      games.insert(sightings_[i].game);
      starts.insert(rows[i].cluster);
    }
    if (static_cast<double>(games.size()) < kLeastGames * design_effect) continue;
    const double errors = T95(static_cast<double>(starts.size()) / design_effect - 1);
    const auto error_of = [&](std::span<const double> inputs) {
      return std::sqrt(design_effect) * fit.Error(inputs);
    };
    const auto add = [&](Topic topic, double value, double error) {
      figures.push_back({topic,
                         names[piece],
                         {value, value - errors * error, value + errors * error},
                         std::ssize(games)});
    };
    const double value = fit.coefficients()[piece];
    std::vector<double> inputs(names.size() + 1);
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
