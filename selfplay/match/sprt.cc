#include "alea/selfplay/match/sprt.h"

#include <cmath>

#include "alea/core/util/error.h"

namespace alea {

Sprt::Sprt(const Plan& plan) : plan_(plan) {
  const bool sound = plan.elo0 >= -1000 && plan.elo0 < plan.elo1 && plan.elo1 <= 1000;
  if (!sound) {
    throw InputError("an SPRT needs ELO0 below ELO1, both from -1000 to 1000, not {},{}", plan.elo0,
                     plan.elo1);
  }
}

void Sprt::Add(LuckSample pair, double design_effect) {
  const double score0 = ScoreOf(plan_.elo0);
  const double score1 = ScoreOf(plan_.elo1);
  const double middle = (score0 + score1) / 2;
  // One pair of the largest variance is mixed in, or a few equal pairs could end the test.
  const double variance = (fit_.SquaresAround(middle) + 0.25) / (fit_.count() + 1);
  llr_ += (score1 - score0) * (pair.score - fit_.Coefficient() * pair.luck - middle) / variance;
  fit_.Add(pair);
  design_effect_ = design_effect;
}

double Sprt::LowerBound() const { return std::log(plan_.beta / (1 - plan_.alpha)); }
double Sprt::UpperBound() const { return std::log((1 - plan_.beta) / plan_.alpha); }

std::optional<Sprt::Hypothesis> Sprt::Accepted() const {
  if (Llr() >= UpperBound()) return Hypothesis::kH1;
  if (Llr() <= LowerBound()) return Hypothesis::kH0;
  return std::nullopt;
}

}  // namespace alea
