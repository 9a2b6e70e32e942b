#include "alea/selfplay/balance/targets.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "alea/core/game/board_view.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr double kShareTolerance = 0.03;
// Of any other figure's target, but no less than a tenth of a pawn, or five plies or Elo.
constexpr double kRelativeTolerance = 0.1;

int FloorsOf(const Variant& run) { return run.As<RunView>()->Progress(*StartOf(run, 0, 0)).floors; }

// That of a topic which has one figure for each, when the user names none.
std::string UsualSubject(Topic topic, const Variant& variant) {
  if (topic == Topic::kWhiteScore) return "adjusted";
  if (topic == Topic::kLength) return "mean";
  if (topic != Topic::kSurvival || variant.As<RunView>() == nullptr) return "";
  return fmt::format("floor {}", FloorsOf(variant));
}

// False for a figure that no number of games would give.
bool CanHave(const Variant& variant, Topic topic, std::string_view subject) {
  const auto* run = variant.As<RunView>();
  const auto* pieces = variant.As<PieceCounts>();
  switch (topic) {
    case Topic::kWhiteScore:
      return subject == "raw" || subject == "adjusted";
    case Topic::kLength:
      return subject == "mean" || subject == "p10" || subject == "median" || subject == "p90";
    case Topic::kSurvival: {
      const int floor =
          subject.starts_with("floor ") ? ParseNumber<int>(subject.substr(6)).value_or(0) : 0;
      return run != nullptr && floor >= 1 && floor <= FloorsOf(variant);
    }
    case Topic::kPieceElo:
    case Topic::kPiecePawns:
      if (subject.starts_with("white ") || subject.starts_with("black ")) subject.remove_prefix(6);
      return pieces != nullptr && std::ranges::count(pieces->PieceNames(), subject) > 0;
    default:
      if (!IsTrial(topic)) return subject.empty() || topic == Topic::kDrawsByCause;
      return run != nullptr && std::ranges::count(run->Trials(), subject, &Trial::name) > 0;
  }
}

}  // namespace

Target Target::Parse(std::string_view text, const Variant& variant) {
  const size_t equals = text.rfind('=');
  std::string_view written = Trim(text.substr(equals + 1));
  const bool in_percent = written.ends_with('%');
  if (in_percent) written = Trim(written.substr(0, written.size() - 1));
  const double value = ParseNumber<double>(written).value_or(NAN) / (in_percent ? 100 : 1);
  if (equals == text.npos || !(std::abs(value) <= 1e6)) {
    throw InputError("--target takes FIGURE=VALUE, such as draws=0.2, up to a million, not {}",
                     Quoted(text));
  }
  const std::string name = Lower(Trim(text.substr(0, equals)));
  const std::string_view figure = std::string_view(name).substr(0, name.find('.'));
  std::vector<std::string_view> names(kTopics.size());
  std::ranges::transform(kTopics, names.begin(), &TopicInfo::name);
  const auto found = std::ranges::find(names, figure);
  if (found == names.end()) throw InputError("--target: {}", UnknownName("figure", figure, names));

  Target target = {.topic = static_cast<Topic>(found - names.begin())};
  target.subject =
      figure == name ? UsualSubject(target.topic, variant) : name.substr(figure.size() + 1);
  const bool needs_subject =
      target.topic == Topic::kDrawsByCause || target.topic >= Topic::kPieceElo;
  if (target.topic == Topic::kLopsidedStarts) {
    throw InputError(
        "--target: the lopsided starts differ from one setting to the next; aim at "
        "setup_share");
  }
  if (needs_subject && target.subject.empty()) {
    throw InputError("--target: {0} has several figures; name one, as in {0}.NAME", figure);
  }
  if (!CanHave(variant, target.topic, target.subject)) {
    throw InputError("--target: {} has no figure {}", Quoted(variant.rules().name), Quoted(name));
  }
  const bool in_shares = target.unit() == Unit::kShare;
  const double least = IsTrial(target.topic) ? -1 : 0;
  if (in_shares ? value < least || value > 1 : in_percent) {
    throw InputError("--target {}: {} is {}", Quoted(text), figure,
                     in_shares ? "a share, such as 0.4 or 40%" : "no share");
  }
  const double finest = target.unit() == Unit::kDecimal ? 0.1 : 5;
  target.aim = {
      value, in_shares ? kShareTolerance : std::max(kRelativeTolerance * std::abs(value), finest),
      in_shares && !IsTrial(target.topic)};
  return target;
}

std::string Target::Name() const {
  return fmt::format("{}{}{}", InfoOf(topic).name, subject.empty() ? "" : ".", subject);
}

Reading Target::ReadingIn(std::span<const Figure> figures) const {
  // A cause that is not listed drew no game.
  const Figure* draws = FindFigure(figures, Topic::kDraws);
  const Figure* figure = FindFigure(figures, topic, subject);
  if (figure == nullptr) {
    return {.games = topic == Topic::kDrawsByCause ? static_cast<double>(draws->games) : 0};
  }
  const auto [value, low, high] = figure->estimate;
  return {value, std::pow((high - low) / 4, 2), static_cast<double>(figure->games)};
}

bool Target::IsMetBy(std::span<const Figure> figures) const {
  const Reading reading = ReadingIn(figures);
  return reading.games > 0 && std::abs(reading.value - aim.value) <= aim.tolerance;
}

}  // namespace alea
