#include "alea/selfplay/balance/targets.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "alea/core/game/board_view.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/study/content_trials.h"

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

std::string_view WithoutColour(std::string_view piece) {
  return piece.starts_with("white ") || piece.starts_with("black ") ? piece.substr(6) : piece;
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
      return pieces != nullptr &&
             std::ranges::count(pieces->PieceNames(), WithoutColour(subject)) > 0;
    default:
      if (!IsTrial(topic)) return subject.empty() || topic == Topic::kDrawsByCause;
      return run != nullptr && std::ranges::any_of(run->Trials(), [&](const Trial& trial) {
               return trial.name == subject && TopicOf(trial) == topic && trial.obstacle.empty();
             });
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
      in_shares && !IsTrial(target.topic), target.Name()};
  return target;
}

std::string Target::Name() const {
  return fmt::format("{}{}{}", InfoOf(topic).name, subject.empty() ? "" : ".", subject);
}

std::optional<Figure> Target::FigureIn(std::span<const Figure> figures) const {
  if (const Figure* figure = FindFigure(figures, topic, subject)) return *figure;
  if (topic == Topic::kDrawsByCause) {
    // A cause that is not listed drew no game.
    const int64_t games = FindFigure(figures, Topic::kDraws)->games;
    return Figure{topic, subject, {0, 0, std::min(4.0 / games, 1.0)}, games};
  }
  // Whether the colours' pieces are valued apart may differ from one setting to the next.
  const Figure* white = FindFigure(figures, topic, "white " + subject);
  const Figure* black = FindFigure(figures, topic, "black " + subject);
  if (white == nullptr && black == nullptr) {
    const Figure* both = FindFigure(figures, topic, WithoutColour(subject));
    return both != nullptr ? std::optional(*both) : std::nullopt;
  }
  if (white == nullptr || black == nullptr) return white != nullptr ? *white : *black;
  const auto [value, low, high] = Sum(white->estimate, black->estimate);
  return Figure{topic, subject, {value / 2, low / 2, high / 2}, white->games};
}

SampleMean Target::ReadingIn(std::span<const Figure> figures) const {
  const std::optional<Figure> figure = FigureIn(figures);
  if (!figure) return {};
  const auto [value, low, high] = figure->estimate;
  return {value, std::pow((high - low) / 4, 2), static_cast<double>(figure->games)};
}

bool Target::IsMetBy(std::span<const Figure> figures) const {
  const SampleMean reading = ReadingIn(figures);
  return reading.games > 0 && std::abs(reading.value - aim.value) <= aim.tolerance;
}

}  // namespace alea
