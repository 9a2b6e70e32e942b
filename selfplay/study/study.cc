#include "alea/selfplay/study/study.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/match.h"
#include "alea/selfplay/match/repeats.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/study/content_trials.h"
#include "alea/selfplay/study/exhibit.h"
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
// The weaker agent's share of the search.
constexpr double kWeakerSearch = 0.25;
// A hero that passes nearly every floor has nothing to gain from an item, and a weak one is quick.
constexpr double kTrialSearch = 1.0 / 16;
constexpr double kTrialWork = 0.15;

uint64_t WholeStarts(double games) {
  return static_cast<uint64_t>(std::ceil(games / kGamesPerStart)) * kGamesPerStart;
}

// Games between the same two agents.
struct Sample {
  std::vector<StartSummary> starts;
  // For a run, how far each game came.
  std::vector<RunProgress> runs;
  double design_effect = 1;
  int64_t repeated = 0;
};

class Student {
 public:
  Student(const Study& study, const std::stop_token& stop,
          const std::function<void(double)>& progress)
      : study_(study),
        run_(study.variant.As<RunView>()),
        stop_(stop),
        progress_(progress),
        white_(Studied(study.white, Player::kWhite)),
        black_(Studied(study.black, Player::kBlack)),
        weaker_(Scaled(study.white, kWeakerSearch)),
        trials_(run_ != nullptr ? run_->Trials() : std::vector<Trial>()) {}

  std::optional<Findings> Run() {
    findings_.rules = study_.variant.rules().toml;
    findings_.white = study_.white.Title();
    findings_.black = study_.black.Title();
    findings_.referee = study_.referee != nullptr ? study_.referee->Title() : "";
    if (!SelfPlay() || !WeakerPlay() || !Doubling() || !LopsidedStarts() || !Trials()) {
      return std::nullopt;
    }
    std::ranges::stable_sort(findings_.figures, {}, &Figure::topic);
    return std::move(findings_);
  }

 private:
  bool Wants(Topic topic) const {
    return !study_.topics || std::ranges::count(*study_.topics, topic) > 0;
  }

  // A run is varied enough, and a game's own bot is a part of its rules.
  AgentSpec Studied(const AgentSpec& spec, Player side) const {
    if (run_ != nullptr || spec.text == study_.variant.DefaultAgent(side)) return spec;
    return WithVariedOpening(spec);
  }

  std::optional<AgentSpec> Scaled(const AgentSpec& spec, double factor) const {
    const std::optional<AgentConfig> config = spec.config.options().WithScaledBudget(factor);
    if (!config) return std::nullopt;
    return MakeAgent(*config, study_.variant, study_.context);
  }

  // `work` is in games of the main agent.
  void Count(int games, double work) {
    findings_.games += games;
    work_ += work;
    const size_t tried = study_.trial_names.empty() ? trials_.size() : study_.trial_names.size();
    const double planned =
        (1 + kWeakerSearch + 1.5 * kDoublingGames + kLopsidedGames) * study_.games +
        kTrialWork * static_cast<double>(study_.trial_runs * tried);
    progress_(std::min(work_ / planned, 1.0));
  }

  void Add(const std::vector<Figure>& figures) {
    findings_.figures.insert(findings_.figures.end(), figures.begin(), figures.end());
  }

  std::filesystem::path Folder(std::string_view part) const {
    return study_.folder.empty() ? study_.folder : study_.folder / part;
  }

  struct Part {
    std::string name;
    const AgentSpec& white;
    const AgentSpec& black;
    double games;
    uint64_t seed;
    // For each game, as in `Count`.
    double work = 1;
    // Empty for drawn starts.
    std::string start;
  };

  // Nothing if interrupted.
  std::optional<Sample> Play(const Part& part,
                             const std::function<void(const v1::Game&)>& inspect = {}) {
    const auto fixture = [&](uint64_t n) {
      return Fixture{
          .seed = part.seed, .index = n, .start_index = n / kGamesPerStart, .start = part.start};
    };
    const Contest contest = {
        {study_.variant, part.white, part.black, WholeStarts(part.games), fixture, study_.threads},
        study_.referee,
        Folder(part.name)};
    Sample sample;
    // From one start, the games are independent, but for repeats.
    Repeats repeats(study_.variant, part.start.empty() ? kGamesPerStart : 1);
    const bool whole = PlayContest(contest, stop_, [&](const v1::Game& game) {
      if (game.index() % kGamesPerStart == 0) sample.starts.push_back({std::string(game.start())});
      sample.starts.back().games.push_back(GameSummary::Of(game));
      if (run_ != nullptr) sample.runs.push_back(EndOfRun(study_.variant, game));
      sample.repeated += repeats.Add(game) ? 1 : 0;
      if (inspect) inspect(game);
      Count(1, part.work);
      return true;
    });
    sample.design_effect = repeats.DesignEffect();
    return whole ? std::optional(std::move(sample)) : std::nullopt;
  }

  std::vector<Figure> HeadlinesOf(const Sample& sample) const {
    std::vector<Figure> figures =
        ResultFigures(sample.starts, study_.referee != nullptr, sample.design_effect);
    std::ranges::copy(SurvivalFigures(sample.runs), std::back_inserter(figures));
    return figures;
  }

  bool SelfPlay() {
    PieceValues pieces;
    std::set<Result> shown;
    const auto inspect = [&](const v1::Game& game) {
      if (Wants(Topic::kPieceElo) || Wants(Topic::kPiecePawns)) pieces.Add(study_.variant, game);
      if (!study_.topics && shown.insert(ResultOf(game)).second) {
        findings_.exhibits.push_back(ExhibitOf(study_.variant, game));
      }
      findings_.cut_off += game.reason() == kDrawByLength.reason ? 1 : 0;
    };
    auto sample =
        Play({"selfplay", white_, black_, static_cast<double>(study_.games), study_.seed}, inspect);
    if (!sample) return false;
    main_ = *std::move(sample);
    Add(HeadlinesOf(main_));
    Add(pieces.Figures(main_.design_effect));
    findings_.usual_worths = pieces.UsualWorths();
    if (10 * main_.repeated > findings_.games) {
      findings_.notes.push_back(
          fmt::format("{} of the {} games repeat an earlier one, which widens the intervals.",
                      main_.repeated, findings_.games));
    }
    return true;
  }

  // An opponent that is another agent stays as it is.
  bool WeakerPlay() {
    if (study_.topics || !weaker_) return true;
    const AgentSpec white = Studied(*weaker_, Player::kWhite);
    const AgentSpec& black = study_.white.text == study_.black.text ? white : black_;
    const auto sample = Play({"weaker", white, black, static_cast<double>(study_.games),
                              Mix(study_.seed + 2), kWeakerSearch});
    if (!sample) return false;
    findings_.weaker = weaker_->Title();
    findings_.weaker_figures = HeadlinesOf(*sample);
    return true;
  }

  bool Doubling() {
    if (!Wants(Topic::kDoublingElo) && !Wants(Topic::kUpsets)) return true;
    const std::optional<AgentSpec> stronger = Scaled(study_.white, 2);
    if (!stronger) {
      findings_.notes.emplace_back(
          "The agent gives no sims, nodes or ms, so it plays at one strength only.");
      return true;
    }
    const uint64_t games = WholeStarts(kDoublingGames * study_.games);
    const uint64_t seed = Mix(study_.seed + 1);
    const AgentSpec doubled = Studied(*stronger, Player::kWhite);
    if (study_.white.text != study_.black.text) return DoublingAsWhite(doubled, games, seed);
    const MatchScore score = PlayMatch({study_.variant, doubled, white_, games, seed,
                                        study_.threads, study_.referee, Folder("doubling")},
                                       stop_, [&](const MatchScore&) { Count(2, 3); });
    Add({{Topic::kDoublingElo, "", EloOf(score.luck.adjusted), score.games()}});
    if (const int64_t decisive = score.wins + score.losses; decisive > 0) {
      Add({{Topic::kUpsets, "", score.decisive_losses, decisive}});
    }
    return !score.interrupted;
  }

  // The sides differ, so both searches play White against the same Black.
  bool DoublingAsWhite(const AgentSpec& doubled, uint64_t games, uint64_t seed) {
    const auto sample = Play({"doubling", doubled, black_, static_cast<double>(games), seed, 1.5});
    if (!sample) return false;
    const auto elo_of = [](const Sample& some) {
      return EloOf(WhiteScoreOf(some.starts, some.design_effect).adjusted);
    };
    Add({{Topic::kDoublingElo, "", Difference(elo_of(*sample), elo_of(main_)),
          static_cast<int64_t>(games + WholeStarts(study_.games))}});
    return true;
  }

  bool LopsidedStarts() {
    if (!Wants(Topic::kLopsidedStarts)) return true;
    std::vector<Figure> figures;
    for (const std::string& start : SuspectStarts(main_.starts, kLopsidedStarts)) {
      // Not by its rank, which changes when a study is extended.
      uint64_t key = 0;
      for (const char letter : start) key = Mix(key + static_cast<uint8_t>(letter));
      const auto sample =
          Play({fmt::format("lopsided-{:016x}", key), white_, black_,
                kLopsidedGames * study_.games / kLopsidedStarts, Mix(study_.seed + key), 1, start});
      if (!sample) return false;
      std::vector<LuckSample> games;
      for (const StartSummary& some : sample->starts) {
        for (const GameSummary& game : some.games) games.push_back({game.points, game.luck});
      }
      figures.push_back({Topic::kLopsidedStarts, start,
                         AdjustForLuck(games, 1, sample->design_effect).adjusted,
                         std::ssize(games)});
    }
    std::ranges::stable_sort(figures, std::greater(), [](const Figure& figure) {
      return std::abs(figure.estimate.value - 0.5);
    });
    Add(figures);
    return true;
  }

  bool Trials() {
    if (trials_.empty() || (study_.topics && std::ranges::none_of(*study_.topics, IsTrial))) {
      return true;
    }
    return RunTrials(study_, Scaled(study_.white, kTrialSearch).value_or(study_.white), trials_,
                     stop_, findings_, [&] { Count(1, kTrialWork); });
  }

  const Study& study_;
  const RunView* const run_;
  const std::stop_token& stop_;
  const std::function<void(double)>& progress_;
  const AgentSpec white_;
  const AgentSpec black_;
  const std::optional<AgentSpec> weaker_;
  const std::vector<Trial> trials_;
  Sample main_;
  double work_ = 0;
  Findings findings_;
};

}  // namespace

std::optional<Findings> RunStudy(const Study& study, const std::stop_token& stop,
                                 const std::function<void(double done)>& progress) {
  return Student(study, stop, progress).Run();
}

}  // namespace alea
