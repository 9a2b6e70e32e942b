#include "alea/selfplay/study/conclusions.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include <fmt/ranges.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/study/plot.h"

namespace alea {
namespace {

using Figures = std::span<const Figure>;

// A fair game's score is this near to a half. Chess is at about the limit.
constexpr double kFairMargin = 0.05;
constexpr double kDrawishShare = 1.0 / 3;
// A smaller change of a score with skill is no news, however clear it is.
constexpr double kLeastChange = 0.02;
// Weaker agents draw somewhat more in any game. Games that cannot rule this out say too little.
constexpr double kLargeChange = 0.1;
// A piece is out of line beyond this factor of its usual worth.
constexpr double kPieceFactor = 1.25;
// Among hundreds of trials some would pass a 95% interval by chance, but hardly one this much
// wider.
constexpr double kStandsOut = 1.8;
constexpr size_t kMostNamed = 5;

std::string Evidence(const Figure& figure) {
  return fmt::format("{} over {} games", FormatEstimate(figure.estimate, InfoOf(figure.topic).unit),
                     WithCommas(figure.games));
}

Conclusion Unknown(std::string_view question, std::string_view whether, std::string_view evidence) {
  return {question, std::string(kTooFewGames),
          fmt::format("There are too few games to say {}{}{}.", whether,
                      evidence.empty() ? "" : ": ", evidence)};
}

Conclusion Fairness(const Figure& score) {
  const auto [value, low, high] = score.estimate;
  const std::string evidence = "White scores " + Evidence(score);
  const bool has_lead = low > 0.5 || high < 0.5;
  const char* leader = value > 0.5 ? "White" : "Black";
  if (low >= 0.5 - kFairMargin && high <= 0.5 + kFairMargin) {
    const std::string lead = has_lead ? fmt::format(", with a slight lead for {}", leader) : "";
    return {"fairness", "fair", fmt::format("The game is fair{}: {}.", lead, evidence)};
  }
  if (!has_lead) return Unknown("fairness", "whether the game is fair", evidence);
  const bool is_clear = low > 0.5 + kFairMargin || high < 0.5 - kFairMargin;
  return {"fairness", "favours-" + Lower(leader),
          is_clear
              ? fmt::format("The game is not fair. It favours {}: {}.", leader, evidence)
              : fmt::format("The game favours {}, perhaps only slightly: {}.", leader, evidence)};
}

Conclusion Drawishness(const Figure& draws) {
  const std::string evidence = "draws are " + Evidence(draws);
  if (draws.estimate.low > kDrawishShare) {
    return {"draws", "drawish", fmt::format("It is drawish: {}.", evidence)};
  }
  if (draws.estimate.high >= kDrawishShare) {
    return Unknown("draws", "whether more than a third are drawn", evidence);
  }
  return {"draws", "decisive", fmt::format("It is not drawish: {}.", evidence)};
}

Conclusion LuckAndSkill(Figures figures) {
  Estimate chance;
  std::vector<std::string> parts;
  for (const auto& [topic, name] :
       {std::pair(Topic::kDiceShare, "the dice"), std::pair(Topic::kSetupShare, "the setup")}) {
    const Figure* share = FindFigure(figures, topic);
    if (share == nullptr || share->estimate.high == 0) continue;
    chance = Sum(chance, share->estimate);
    parts.push_back(
        fmt::format("{} is due to {}", FormatEstimate(share->estimate, Unit::kShare), name));
  }
  std::string evidence =
      parts.empty() ? "no chance shows in the results"
                    : fmt::format("of the results' variance {}", fmt::join(parts, " and "));
  if (const Figure* gain = FindFigure(figures, Topic::kDoublingElo)) {
    evidence += fmt::format(", and twice the search gains {} Elo",
                            FormatEstimate(gain->estimate, Unit::kWhole));
  }
  const bool is_measured = FindFigure(figures, Topic::kSetupShare) != nullptr;
  if (is_measured && FindFigure(figures, Topic::kDiceShare) == nullptr) {
    return {"luck", "not-measured",
            fmt::format("Without a referee the luck of the dice is not measured: {}.", evidence)};
  }
  if (!is_measured || (chance.low <= 0.5 && chance.high >= 0.5)) {
    return Unknown("luck", "whether luck or play decides more", is_measured ? evidence : "");
  }
  return chance.low > 0.5
             ? Conclusion{"luck", "luck", "Between equals, luck decides most: " + evidence + '.'}
             : Conclusion{"luck", "skill", "Play decides more than luck: " + evidence + '.'};
}

// Pieces are compared with each other, by their value for each point of their usual worth.
Conclusion Pieces(const Findings& findings) {
  std::vector<Figure> pieces;
  std::vector<double> rates;
  for (const Figure& figure : findings.figures) {
    if (figure.topic != Topic::kPieceElo) continue;
    const double worth = findings.usual_worths.at(figure.subject);
    if (worth <= 0) continue;
    pieces.push_back(figure);
    rates.push_back(figure.estimate.value / worth);
  }
  const auto count_where = [&](auto holds) {
    return std::ranges::count_if(pieces,
                                 [&](const Figure& piece) { return holds(piece.estimate); });
  };
  const int64_t clear = count_where([](const Estimate& value) { return value.low > 0; });
  if (2 * count_where([](const Estimate& value) { return value.high < 0; }) > std::ssize(pieces)) {
    return {"pieces", "burdens", "Most pieces are a burden here, so none has its usual worth."};
  }
  if (clear < 2 || 2 * clear <= std::ssize(pieces)) {
    return Unknown("pieces", "whether a piece is out of line", "");
  }
  std::ranges::sort(rates);
  const double rate = (rates[rates.size() / 2] + rates[(rates.size() - 1) / 2]) / 2;
  const auto expected = [&](const Figure& piece) {
    return rate * findings.usual_worths.at(piece.subject);
  };
  // The factor by which its whole interval is off.
  const auto excess = [&](const Figure& piece) {
    return std::max(piece.estimate.low / expected(piece),
                    expected(piece) / std::max(piece.estimate.high, 1e-9));
  };
  const Figure& odd = *std::ranges::max_element(pieces, {}, excess);
  if (excess(odd) > kPieceFactor) {
    return {"pieces", odd.subject,
            fmt::format("The {} is most out of line: it is worth {} Elo, where its usual worth "
                        "beside the other pieces would give {:.0f}.",
                        odd.subject, FormatEstimate(odd.estimate, Unit::kWhole), expected(odd))};
  }
  if (clear < std::ssize(pieces)) return Unknown("pieces", "whether a piece is out of line", "");
  return {"pieces", "none",
          fmt::format("No piece is clearly out of line: all {} values fit their usual worth, at "
                      "{:.0f} Elo a point.",
                      pieces.size(), rate)};
}

Conclusion Content(const Findings& findings) {
  std::vector<Figure> clear;
  std::ranges::copy_if(findings.figures, std::back_inserter(clear), [](const Figure& figure) {
    const auto [value, low, high] = figure.estimate;
    return IsTrial(figure.topic) && std::abs(value) > kStandsOut * (high - low) / 2;
  });
  if (clear.empty()) return Unknown("content", "which item, spell or monster matters most", "");
  std::ranges::stable_sort(clear, std::greater(),
                           [](const Figure& figure) { return std::abs(figure.estimate.value); });
  std::vector<std::string> named;
  for (const Figure& figure : std::span(clear).first(std::min(clear.size(), kMostNamed))) {
    named.push_back(figure.subject + ' ' + FormatEstimate(figure.estimate, Unit::kShare));
  }
  return {"content", clear[0].subject,
          fmt::format("These change most how many of the floors the hero gets past: {}.",
                      fmt::join(named, ", "))};
}

// `headlines` are the main figures on which the verdict rests, each with what it measures.
Conclusion DependenceOnSkill(const Findings& findings,
                             std::span<const std::pair<const Figure*, const char*>> headlines) {
  std::vector<std::string> all;
  std::vector<std::string> changed;
  bool is_vague = false;
  for (const auto& [strong, name] : headlines) {
    const Figure& weak = *FindFigure(findings.weaker_figures, strong->topic, strong->subject);
    all.push_back(fmt::format("{} {}", name, FormatEstimate(weak.estimate, Unit::kShare)));
    const Estimate change = Difference(strong->estimate, weak.estimate);
    const bool crosses =
        (strong->estimate.value > kDrawishShare) != (weak.estimate.value > kDrawishShare);
    const bool matters = strong->topic == Topic::kDraws
                             ? crosses || std::abs(change.value) >= kLargeChange
                             : std::abs(change.value) >= kLeastChange;
    is_vague |= change.high - change.low > 2 * kLargeChange;
    if (matters && (change.low > 0 || change.high < 0)) changed.push_back(all.back());
  }
  if (changed.empty() && is_vague) {
    return Unknown("skill", "whether skill changes this",
                   fmt::format("with a quarter of the search {}", fmt::join(all, " and ")));
  }
  if (changed.empty()) {
    return {"skill", "same",
            fmt::format("Skill does not clearly change this. With a quarter of the search {}.",
                        fmt::join(all, " and "))};
  }
  return {"skill", "depends",
          fmt::format("This depends on skill. With a quarter of the search {}, so stronger players "
                      "may find other figures again.",
                      fmt::join(changed, " and "))};
}

}  // namespace

std::vector<Conclusion> ConclusionsOf(const Findings& findings) {
  const Figure* cleared = nullptr;
  for (const Figure& figure : findings.figures) {
    if (figure.topic == Topic::kSurvival) cleared = &figure;
  }
  const Figure* score = FindFigure(findings.figures, Topic::kWhiteScore, "adjusted");
  const Figure* draws = FindFigure(findings.figures, Topic::kDraws);
  std::vector<Conclusion> verdict;
  std::vector<std::pair<const Figure*, const char*>> headlines;
  if (cleared != nullptr) {
    verdict.push_back(
        {"difficulty", fmt::format("{:.0f}%", 100 * cleared->estimate.value),
         fmt::format("The hero clears the dungeon in {}. It stalls before a boss in {}.",
                     Evidence(*cleared), FormatEstimate(draws->estimate, Unit::kShare))});
    headlines = {{cleared, "the hero clears"}};
  } else {
    verdict = {Fairness(*score), Drawishness(*draws)};
    headlines = {{score, "White scores"}, {draws, "draws are"}};
  }
  if (!findings.weaker.empty()) verdict.push_back(DependenceOnSkill(findings, headlines));
  verdict.push_back(LuckAndSkill(findings.figures));
  if (!findings.usual_worths.empty()) verdict.push_back(Pieces(findings));
  if (std::ranges::any_of(findings.figures, IsTrial, &Figure::topic)) {
    verdict.push_back(Content(findings));
  }
  if (findings.cut_off > 0) {
    verdict.push_back({"cut-off", std::to_string(findings.cut_off),
                       fmt::format("The limit of plies cut off {} of the {} games, which count as "
                                   "draws.",
                                   WithCommas(findings.cut_off), WithCommas(score->games))});
  }
  return verdict;
}

}  // namespace alea
