#include <array>
#include <filesystem>
#include <numeric>

#include "alea/core/util/text.h"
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
    const std::optional<Calibration> result =
        Calibrate(target_, games_,
                  [&](double difficulty, uint64_t games) { return Play(difficulty, games); });
    progress_.Clear();
    if (!result) {
      NoteInterruption(out_);
      return kExitFailure;
    }
    common_.json ? PrintJson(ToJson(*variant, *result)) : Print(*variant, *result);
    return kExitOk;
  }

 private:
  std::optional<std::vector<double>> Play(double difficulty, uint64_t games) {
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
    const bool whole = PlayContest(
        {.series = {*variant, white, black, games, fixture, common_.threads}, .folder = folder},
        stop_, [&](const v1::Game& game) {
          points.push_back(WhitePointsOf(game));
          progress_.Update(static_cast<double>(++played_) / static_cast<double>(games_),
                           [&] { return fmt::format("difficulty {}", difficulty); });
          return true;
        });
    progress_.Clear();
    for (const AgentSpec* agent : {&white, &black}) ReportEngine(*agent, engines_);
    return whole ? std::optional(points) : std::nullopt;
  }

  Json ToJson(const Variant& variant, const Calibration& result) const {
    Json json = {{"game", variant.rules().name},
                 {"evaluator", TextOrNull(evaluators_[0])},
                 {"opponent_evaluator", TextOrNull(evaluators_[1])},
                 {"games", played_},
                 {"target", target_},
                 {"reachable", result.reachable},
                 {"engines", engines_}};
    AddEstimate("difficulty", result.difficulty, json);
    for (const auto& [difficulty, points] : result.probes) {
      const double score = std::reduce(points.begin(), points.end()) / std::ssize(points);
      json["probes"].push_back(
          {{"difficulty", difficulty}, {"games", points.size()}, {"score", Rounded(score)}});
    }
    return json;
  }

  void Print(const Variant& variant, const Calibration& result) const {
    PrintText("{} as White against {}, in {} games of {}\n", Printable(titles_[0]),
              Printable(titles_[1]), WithCommas(played_), Printable(variant.rules().name));
    const auto [value, low, high] = result.difficulty;
    if (result.reachable) {
      PrintText("It scores {} at --set setup.difficulty={:.3f} (95%: {:.3f} to {:.3f})\n",
                Percent(target_), value, low, high);
    } else {
      PrintText("No difficulty gives it {}: even at {} it scores {}\n", Percent(target_), value,
                value < 0.5 ? "less" : "more");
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
