#include <cstdio>
#include <filesystem>
#include <random>

#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/match/difficulty.h"
#include "alea/selfplay/play/core_limits.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/level_file.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/terminal_game.h"
#include "alea/tools/cli/web_game.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultOpponent = "best:ms=200";

class PlayCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", opponent_,
              fmt::format("Your opponent; the default is the game's own, or {}", kDefaultOpponent));
    flags.Add("--side SIDE", side_, "The side that you play").OneOf({"white", "black"});
    flags.Add("--games N", games_, "How many in a row").Range(1, 1e5);
    flags.Add("--adaptive", adaptive_, "Moves the Shecs difficulty after each game, and keeps it");
    flags.Add("--profile FILE", profile_path_,
              "Where --adaptive keeps it; the default is ~/.local/state/alea/levels.json");
    flags.Add("--player AGENT", stand_in_, "Plays in your place, to try out --adaptive");
    flags.Add("--web", web_, "Opens a page to play on, in your browser")
        .Excludes("--games")
        .Excludes("--adaptive")
        .Excludes("--player");
    flags.Add("--game GAME", common_.game,
              "As for other commands; with --adaptive the default is shecs+riisfeldt");
    flags.Add("--set KEY=VALUE", common_.overrides, "Overrides one key of the rules");
    flags.Add("--seed N", seed_, "Fixes the starts and the dice; the default is new each time")
        .Range(0, 9e18);
    common_.threads = DefaultThreads();
    flags.Add("--threads N", common_.threads, "The most cores to use").Range(1, 1024);
    flags.Add("--json", common_.json, "Prints the results as JSON, and the game on standard error");
  }

  int Run() override {
    if (profile_path_ && !adaptive_) throw InputError("--profile is for --adaptive");
    if (adaptive_ && !common_.game) common_.game = kDefaultShecsGame;
    variant_ = common_.LoadGame({opponent_.value_or("")});
    if (!opponent_) opponent_ = variant_->DefaultAgent(Opponent(Side()));
    if (web_) {
      PlayInBrowser({variant_, opponent_->empty() ? std::nullopt : opponent_, side_, seed_,
                     common_.threads, common_.json});
      return kExitOk;
    }
    if (opponent_->empty()) opponent_ = kDefaultOpponent;
    if (!seed_) seed_ = std::random_device()();
    std::optional<LevelFile> profile;
    if (adaptive_) {
      RequireDifficulty(*variant_, "--adaptive");
      profile.emplace(profile_path_ ? fs::path(*profile_path_) : LevelFile::DefaultPath(), Key());
      level_ = profile->Load();
      // A profile that cannot be written must show before a game is played for nothing.
      profile->Save(*level_);
    }

    LineReader keyboard("-");
    Json results = Json::array();
    for (uint64_t index = 0; index < games_; ++index) {
      const std::optional<Verdict> verdict = PlayOne(index, keyboard);
      if (!verdict) break;
      const double points = (1 + ValueFor(Side(), WhiteValue(verdict->result))) / 2;
      results.push_back({{"result", ResultJson(verdict->result)},
                         {"reason", verdict->reason},
                         {"points", points},
                         {"difficulty", level_ ? Json(level_->difficulty) : Json()}});
      const char* fate = points == 1 ? "win" : points == 0 ? "lose" : "draw";
      Show(fmt::format("You {} ({}).", fate, verdict->reason));
      if (level_) {
        level_->Update(points);
        profile->Save(*level_);
        Show(fmt::format(" Your difficulty is now {:.3f}.", level_->difficulty));
      }
      Show("\n");
    }
    Report(results);
    return kExitOk;
  }

 private:
  Player Side() const { return side_ == "white" ? Player::kWhite : Player::kBlack; }

  void Show(std::string_view text) const {
    if (common_.json) {
      std::fwrite(text.data(), 1, text.size(), stderr);
      return;
    }
    WriteOutput(text);
    FlushOutput();
  }

  // An agent in the person's place must not move the person's level.
  std::string Key() const {
    std::string game = variant_->rules().name;
    for (const std::string& assignment : common_.overrides) game += ' ' + assignment;
    return AsUtf8(fmt::format("{}: {} against {}", game, stand_in_.value_or("you"), *opponent_));
  }

  std::optional<Verdict> PlayOne(uint64_t index, LineReader& keyboard) {
    if (level_) {
      const double for_white =
          Side() == Player::kWhite ? level_->difficulty : 1 - level_->difficulty;
      variant_ = LoadAnyGame(*common_.game, WithDifficulty(common_.overrides, for_white));
    }
    const AgentSpec opponent = LoadAgent(*opponent_, *variant_);
    const AgentSpec stand_in = stand_in_ ? LoadAgent(*stand_in_, *variant_) : AgentSpec();
    evaluator_ = opponent.evaluator;
    if (!stand_in_) {
      Show(fmt::format("{} against {}, seed {}{}\n", Printable(variant_->rules().name),
                       Printable(opponent.Title()), *seed_,
                       level_ ? fmt::format(", your difficulty {:.3f}", level_->difficulty) : ""));
    }
    const std::optional<Verdict> verdict = PlayInTerminal(
        {*variant_, opponent, stand_in_ ? &stand_in : nullptr, Side(),
         static_cast<uint64_t>(*seed_), index, keyboard,
         [this](std::string_view text) { Show(text); }, !common_.json && UseColour()});
    for (const AgentSpec* agent : {&opponent, &stand_in}) ReportEngine(*agent, engines_);
    return verdict;
  }

  void Report(const Json& results) const {
    double points = 0;
    for (const Json& result : results) points += result["points"].get<double>();
    if (common_.json) {
      PrintJson({{"game", variant_->rules().name},
                 {"opponent_evaluator", TextOrNull(evaluator_)},
                 {"seed", *seed_},
                 {"games", results.size()},
                 {"score", results.empty() ? Json() : Json(points / std::ssize(results))},
                 {"difficulty", level_ ? Json(level_->difficulty) : Json()},
                 {"results", results},
                 {"engines", engines_}});
    } else if (results.size() > 1) {
      PrintText("You scored {} of {}.\n", points, results.size());
    }
  }

  Json engines_ = Json::array();
  CommonFlags common_;
  std::optional<std::string> opponent_;
  std::string side_ = "white";
  uint64_t games_ = 1;
  bool web_ = false;
  bool adaptive_ = false;
  std::optional<std::string> profile_path_;
  std::optional<std::string> stand_in_;
  std::optional<int64_t> seed_;

  std::shared_ptr<const Variant> variant_;
  std::string evaluator_;
  std::optional<AdaptiveLevel> level_;
};

const bool play_registered = Register<PlayCommand>(
    "play",
    "Lets you play an agent in the terminal or a browser, with the odds of each attack shown",
    "  alea play --game chess960+wounds --agent mcts:sims=2000\n"
    "  alea play --web\n"
    "  alea play --adaptive --games 3\n"
    "  alea play --game pawngeon");

}  // namespace
}  // namespace alea::cli
