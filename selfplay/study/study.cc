#include "alea/selfplay/study/study.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "alea/core/game/board_view.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/match.h"
#include "alea/selfplay/match/repeats.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/piece_values.h"
#include "alea/selfplay/study/results.h"
#include "alea/selfplay/study/survival.h"
#include "alea/selfplay/study/varied_opening.h"

namespace alea {
namespace {

// As shares of the main games.
constexpr double kDoublingGames = 0.4;
constexpr double kLopsidedGames = 0.2;
constexpr size_t kLopsidedStarts = 5;
// A longer game is shown from this many plies before its end.
constexpr int kMaxFrames = 600;

uint64_t WholeStarts(double games) {
  return static_cast<uint64_t>(std::ceil(games / kGamesPerStart)) * kGamesPerStart;
}

Exhibit ExhibitOf(const Variant& variant, const v1::Game& game) {
  const Result result = ResultOf(game);
  Exhibit exhibit = {.title = fmt::format("Game {}: {}{} ({}) after {} plies", game.index(),
                                          Name(result), result == Result::kDraw ? "" : " wins",
                                          game.reason(), game.actions_size()),
                     .on_board = variant.As<BoardView>() != nullptr};
  std::string caption = "the start";
  const auto show = [&](const Position& position) {
    exhibit.frames.push_back({caption, exhibit.on_board ? position.Text() : position.Draw(false)});
  };
  const bool has_attacks = !variant.AttackTables().empty();
  OutcomeList outcomes;
  show(*Replay(variant, game, [&](const Position& position, int ply, Step step) {
    if (ply >= game.actions_size() - kMaxFrames) show(position);
    caption =
        fmt::format("ply {}: {} {}", ply + 1, Name(position.ToAct()), FormatStep(position, step));
    position.Outcomes(step.action, outcomes);
    for (const Branch& branch : outcomes) {
      if (outcomes.size() == 1 || branch.outcome != step.outcome) continue;
      const char* what = !has_attacks ? "rolled" : step.outcome.damage == 0 ? "a miss" : "a hit";
      caption += fmt::format(", {} at {:.0f}%", what, 100 * branch.probability);
    }
  }));
  return exhibit;
}

// In a run, values speak only of the battle at hand, and a game's own bot is a part of its rules.
AgentSpec StudiedAgent(const AgentSpec& spec, const Variant& variant, Player side) {
  if (variant.As<RunView>() != nullptr || spec.text == variant.DefaultAgent(side)) return spec;
  return WithVariedOpening(spec);
}

class Student {
 public:
  Student(const Study& study, const std::stop_token& stop,
          const std::function<void(double)>& progress)
      : study_(study),
        stop_(stop),
        progress_(progress),
        white_(StudiedAgent(study.white, study.variant, Player::kWhite)),
        black_(StudiedAgent(study.black, study.variant, Player::kBlack)),
        repeats_(study.variant, kGamesPerStart) {}

  std::optional<Findings> Run() {
    findings_.white = study_.white.Title();
    findings_.black = study_.black.Title();
    findings_.referee = study_.referee != nullptr ? study_.referee->Title() : "";
    if (!SelfPlay() || !Doubling() || !LopsidedStarts()) return std::nullopt;
    std::ranges::stable_sort(findings_.figures, {}, &Figure::topic);
    return std::move(findings_);
  }

 private:
  void Count(int games) {
    findings_.games += games;
    progress_(findings_.games / ((1 + kDoublingGames + kLopsidedGames) * study_.games));
  }

  void Add(const std::vector<Figure>& figures) {
    findings_.figures.insert(findings_.figures.end(), figures.begin(), figures.end());
  }

  std::filesystem::path Folder(std::string_view part) const {
    return study_.folder.empty() ? study_.folder : study_.folder / part;
  }

  // Plays Black's agent from `start`, or else from drawn starts. Nothing if interrupted.
  std::optional<std::vector<StartSummary>> Play(
      std::string_view part, const AgentSpec& white, double games, uint64_t seed,
      const std::string& start = "", const std::function<void(const v1::Game&)>& inspect = {}) {
    const auto fixture = [&](uint64_t n) {
      return Fixture{.seed = seed, .index = n, .start_index = n / kGamesPerStart, .start = start};
    };
    const Contest contest = {
        {study_.variant, white, black_, WholeStarts(games), fixture, study_.threads},
        study_.referee,
        Folder(part)};
    std::vector<StartSummary> starts;
    const bool whole = PlayContest(contest, stop_, [&](const v1::Game& game) {
      if (game.index() % kGamesPerStart == 0) starts.push_back({std::string(game.start())});
      starts.back().games.push_back(GameSummary::Of(game));
      if (inspect) inspect(game);
      Count(1);
      return true;
    });
    return whole ? std::optional(std::move(starts)) : std::nullopt;
  }

  bool SelfPlay() {
    const Variant& variant = study_.variant;
    const bool is_run = variant.As<RunView>() != nullptr;
    PieceValues pieces;
    std::vector<RunSummary> runs;
    std::set<Result> shown;
    int64_t repeated = 0;
    const auto inspect = [&](const v1::Game& game) {
      pieces.Add(variant, game);
      if (is_run) runs.push_back(RunSummary::Of(variant, game));
      if (shown.insert(ResultOf(game)).second) {
        findings_.exhibits.push_back(ExhibitOf(variant, game));
      }
      repeated += repeats_.Add(game) ? 1 : 0;
    };
    auto starts = Play("selfplay", white_, study_.games, study_.seed, "", inspect);
    if (!starts) return false;
    starts_ = *std::move(starts);
    Add(ResultFigures(starts_, study_.referee != nullptr, repeats_.DesignEffect()));
    Add(is_run ? SurvivalFigures(runs) : pieces.Figures(repeats_.DesignEffect()));
    if (10 * repeated > findings_.games) {
      findings_.notes.push_back(
          fmt::format("{} of the {} games repeat an earlier one, which widens the intervals.",
                      repeated, findings_.games));
    }
    return true;
  }

  bool Doubling() {
    if (study_.doubled == nullptr) {
      findings_.notes.emplace_back("The agent gives no sims, nodes or ms that could be doubled.");
      return true;
    }
    const uint64_t games = WholeStarts(kDoublingGames * study_.games);
    const uint64_t seed = Mix(study_.seed + 1);
    const AgentSpec doubled = StudiedAgent(*study_.doubled, study_.variant, Player::kWhite);
    if (study_.white.text != study_.black.text) return DoublingAsWhite(doubled, games, seed);
    const MatchScore score = PlayMatch({study_.variant, doubled, white_, games, seed,
                                        study_.threads, study_.referee, Folder("doubling")},
                                       stop_, [&](const MatchScore&) { Count(2); });
    Add({{Topic::kDoublingElo, "", EloOf(score.luck.adjusted), score.games()}});
    if (const int64_t decisive = score.wins + score.losses; decisive > 0) {
      Add({{Topic::kUpsets, "", score.decisive_losses, decisive}});
    }
    return !score.interrupted;
  }

  // The sides differ, so both searches play White against the same Black.
  bool DoublingAsWhite(const AgentSpec& doubled, uint64_t games, uint64_t seed) {
    Repeats repeats(study_.variant, kGamesPerStart);
    const auto starts = Play("doubling", doubled, games, seed, "",
                             [&](const v1::Game& game) { repeats.Add(game); });
    if (!starts) return false;
    const Estimate more = EloOf(WhiteScoreOf(*starts, repeats.DesignEffect()).adjusted);
    const Estimate less = EloOf(WhiteScoreOf(starts_, repeats_.DesignEffect()).adjusted);
    const double gain = more.value - less.value;
    Add({{Topic::kDoublingElo,
          "",
          {gain, gain - std::hypot(more.value - more.low, less.high - less.value),
           gain + std::hypot(more.high - more.value, less.value - less.low)},
          findings_.games}});
    return true;
  }

  bool LopsidedStarts() {
    std::vector<Figure> figures;
    for (const std::string& start : SuspectStarts(starts_, kLopsidedStarts)) {
      // Not by its rank, which changes when a study is extended.
      uint64_t key = 0;
      for (const char letter : start) key = Mix(key + static_cast<uint8_t>(letter));
      Repeats repeats(study_.variant, 1);
      const auto games =
          Play(fmt::format("lopsided-{:016x}", key), white_,
               kLopsidedGames * study_.games / kLopsidedStarts, Mix(study_.seed + key), start,
               [&](const v1::Game& game) { repeats.Add(game); });
      if (!games) return false;
      // From one start, the games are independent, but for repeats.
      std::vector<LuckSample> samples;
      for (const StartSummary& some : *games) {
        for (const GameSummary& game : some.games) samples.push_back({game.points, game.luck});
      }
      figures.push_back({Topic::kLopsidedStarts, start,
                         AdjustForLuck(samples, 1, repeats.DesignEffect()).adjusted,
                         std::ssize(samples)});
    }
    std::ranges::stable_sort(figures, std::greater(), [](const Figure& figure) {
      return std::abs(figure.estimate.value - 0.5);
    });
    Add(figures);
    return true;
  }

  const Study& study_;
  const std::stop_token& stop_;
  const std::function<void(double)>& progress_;
  const AgentSpec white_;
  const AgentSpec black_;
  // Of the main games.
  std::vector<StartSummary> starts_;
  Repeats repeats_;
  Findings findings_;
};

}  // namespace

std::optional<Findings> RunStudy(const Study& study, const std::stop_token& stop,
                                 const std::function<void(double done)>& progress) {
  return Student(study, stop, progress).Run();
}

}  // namespace alea
