#include "alea/selfplay/match/ratings.h"

#include <cmath>

#include "alea/selfplay/match/logistic_fit.h"

namespace alea {

std::vector<Estimate> FitRatings(std::span<const Pairing> pairings, size_t players) {
  // Player 0 has no coefficient.
  const auto inputs_of = [&](size_t player, size_t opponent) {
    std::vector<double> inputs(players - 1);
    if (player > 0) inputs[player - 1] = 1;
    if (opponent > 0) inputs[opponent - 1] = -1;
    return inputs;
  };
  std::vector<LogisticFit::Row> rows;
  // The squared margins of the scores' intervals, which add up as variances do.
  std::vector<double> variances;
  for (const Pairing& pairing : pairings) {
    const double score = (pairing.score.value * pairing.games + 0.5) / (pairing.games + 1);
    rows.push_back({inputs_of(pairing.first, pairing.second), score, pairing.games + 1});
    variances.push_back(score * (1 - score) / pairing.score.worth *
                        std::pow(T95(pairing.score.freedom), 2));
  }
  const LogisticFit fit(std::move(rows), players - 1);
  std::vector<Estimate> ratings(players);
  for (size_t player = 1; player < players; ++player) {
    const std::vector<double> inputs = inputs_of(player, 0);
    const double elo = kEloPerLogit * fit.Logit(inputs);
    const double margin = kEloPerLogit * fit.Error(inputs, variances);
    ratings[player] = {elo, elo - margin, elo + margin};
  }
  return ratings;
}

}  // namespace alea
