#include <array>
#include <filesystem>

#include "alea/core/util/text.h"
#include "alea/selfplay/balance/balance.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/difficulty.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMinCalibrationGames = 100;
constexpr int kDifficulties = 1000;
// The key is so fine that a near miss is no answer.
constexpr double kCalibrationTolerance = 0.003;

double DifficultyAt(int level) { return static_cast<double>(level) / kDifficulties; }

Estimate DifficultyOf(const Balance& balance) {
  return {DifficultyAt(balance.levels[0]), DifficultyAt(balance.intervals[0].first),
          DifficultyAt(balance.intervals[0].second)};
}

class CalibrateCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("A", first_, "The agent whose score is aimed at. It plays White").Required();
    flags.Add("B", second_, "Its opponent").Required();
    flags.Add("--target SHARE", target_, "The score that A should make").Range(0.05, 0.95);
    flags.Add("--games N", games_, "How many, over all difficulties")
        .Range(kMinCalibrationGames, 1e6);
    flags.Add("--out DIR", out_, "Keeps the games here, and goes on from those already there");
    flags.Add("--game GAME", game_, "A game with a Shecs setup");
    flags.Add("--set KEY=VALUE", common_.overrides, "Overrides one key of the rules");
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = LoadAnyGame(game_, common_.overrides);
    RequireDifficulty(*variant, "calibrate");
    stop_ = StopOnSignal();
    const Balancing task = {.dimensions = {{.levels = kDifficulties + 1}},
                            .aims = {{target_, kCalibrationTolerance}},
                            .games = games_,
                            .seed = common_.seed,
                            .play = [&](Probe& probe) { return Play(probe); }};
    const std::optional<Balance> result = FindBalance(task);
    progress_.Clear();
    if (!result) {
      NoteInterruption(out_);
      return kExitFailure;
    }
    common_.json ? PrintJson(ToJson(*variant, *result)) : Print(*variant, *result);
    return kExitOk;
  }

 private:
  bool Play(Probe& probe) {
    const double difficulty = DifficultyAt(probe.levels[0]);
    const std::shared_ptr<const Variant> variant =
        LoadAnyGame(game_, WithDifficulty(common_.overrides, difficulty));
    const AgentSpec white = LoadAgent(first_, *variant);
    const AgentSpec black = LoadAgent(second_, *variant);
    // The difficulty moves only the starts, so these are the same in every probe.
    evaluators_ = {white.evaluator, black.evaluator};
    titles_ = {white.Title(), black.Title()};
    const uint64_t seed = Mix(Mix(common_.seed) + probes_);
    const auto fixture = [&](uint64_t n) {
      return Fixture{.seed = seed, .index = n, .start_index = n};
    };
    const fs::path folder =
        out_.empty() ? fs::path() : fs::path(out_) / fmt::format("probe-{:02}", probes_);
    ++probes_;
    std::vector<double> points;
    const bool whole =
        PlayContest({.series = {*variant, white, black, probe.games, fixture, common_.threads},
                     .folder = folder},
                    stop_, [&](const v1::Game& game) {
                      points.push_back(WhitePointsOf(game));
                      progress_.Update(static_cast<double>(++played_) / static_cast<double>(games_),
                                       [&] { return fmt::format("difficulty {}", difficulty); });
                      return true;
                    });
    progress_.Clear();
    for (const AgentSpec* agent : {&white, &black}) ReportEngine(*agent, engines_);
    probe.readings = {SampleMean::Of(points)};
    return whole;
  }

  Json ToJson(const Variant& variant, const Balance& result) const {
    Json json = {{"game", variant.rules().name},
                 {"evaluator", TextOrNull(evaluators_[0])},
                 {"opponent_evaluator", TextOrNull(evaluators_[1])},
                 {"games", played_},
                 {"target", target_},
                 {"reachable", result.reachable},
                 {"engines", engines_}};
    AddEstimate("difficulty", DifficultyOf(result), json);
    for (const Probe& probe : result.probes) {
      json["probes"].push_back({{"difficulty", DifficultyAt(probe.levels[0])},
                                {"games", probe.games},
                                {"score", Rounded(probe.readings[0].value)}});
    }
    return json;
  }

  void Print(const Variant& variant, const Balance& result) const {
    PrintText("{} as White against {}, in {} games of {}\n", Printable(titles_[0]),
              Printable(titles_[1]), WithCommas(played_), Printable(variant.rules().name));
    const auto [value, low, high] = DifficultyOf(result);
    if (result.reachable) {
      PrintText("It scores {} at --set setup.difficulty={:.3f} (95%: {:.3f} to {:.3f})\n",
                Percent(target_), value, low, high);
    } else {
      PrintText("No difficulty gives it {}: even at {} it scores {}\n", Percent(target_), value,
                result.surfaces[0].Mean(result.levels) < target_ ? "less" : "more");
    }
  }

  CommonFlags common_;
  std::string first_;
  std::string second_;
  std::string game_ = kDefaultShecsGame;
  double target_ = 0.5;
  uint64_t games_ = 1000;
  std::string out_;

  std::stop_token stop_;
  Progress progress_{"calibrate"};
  Json engines_ = Json::array();
  std::array<std::string, 2> evaluators_;
  std::array<std::string, 2> titles_;
  int probes_ = 0;
  int64_t played_ = 0;
};

const bool calibrate_registered = Register<CalibrateCommand>(
    "calibrate", "Finds the Shecs difficulty at which one agent makes a given score",
    "  alea calibrate minimax:depth=2 minimax:depth=1\n"
    "  alea calibrate mcts:sims=100 minimax:depth=1 --game shecs+wounds --target 0.7");

}  // namespace
}  // namespace alea::cli
