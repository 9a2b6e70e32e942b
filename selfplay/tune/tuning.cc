#include "alea/selfplay/tune/tuning.h"

#include <algorithm>
#include <utility>

#include "alea/core/search/constants.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/best_search.h"
#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/referee.h"
#include "alea/selfplay/play/threads.h"
#include "alea/selfplay/tune/tuning_folder.h"

namespace alea {
namespace {

// Each stage has games of its own.
enum Stage : uint8_t { kChoice, kSearch, kConfirmation };

class Tuner {
 public:
  Tuner(const Tuning& tuning, const std::stop_token& stop,
        const std::function<void(std::string_view, double)>& progress)
      : tuning_(tuning), stop_(stop), progress_(progress) {}

  std::optional<Tuned> Run() {
    const SearchAgentConfig& asked = *tuning_.agent.config.Search();
    Tuned tuned{.before = Settled(asked)};
    const bool chooses = asked.picks_search && AsSparse(tuning_.agent.net) && tuning_.vary.empty();
    RequireConstants(tuned.before);
    const SearchSpace checked(tuned.before, tuning_.vary);
    const TuningFolder folder(tuning_);
    if (chooses) {
      const SearchAgentConfig mcts = Settled(asked.WithSearch(kMcts));
      const SearchAgentConfig minimax = Settled(asked.WithSearch(kMinimax));
      tuned.choice = Play(kChoice, "choice", mcts, minimax);
      // A model keeps this choice for every budget, so chance must not overturn the usual one.
      const Estimate& score = tuned.choice->luck.adjusted;
      const bool mcts_plays = tuned.before.mcts() != nullptr ? score.high >= 0.5 : score.low > 0.5;
      tuned.before = mcts_plays ? mcts : minimax;
    }
    const SearchSpace space(tuned.before, tuning_.vary);
    const Spsa::Point answer = Search(space, folder);
    if (stop_.stop_requested()) return std::nullopt;
    tuned.after = space.AgentAt(answer);
    for (size_t i = 0; i < answer.size(); ++i) {
      tuned.changes.push_back(
          {space.ranges()[i], space.ValueAt(space.Start(), i), space.ValueAt(answer, i)});
    }
    tuned.confirmation = Play(kConfirmation, "confirmation", tuned.after, tuned.before);
    return tuned.confirmation.interrupted ? std::nullopt : std::optional(tuned);
  }

 private:
  static void RequireConstants(const SearchAgentConfig& agent) {
    const auto* minimax = std::get_if<MinimaxOptions>(&agent.search.algorithm);
    if (minimax != nullptr && (minimax->plain || !minimax->prune)) {
      throw InputError("an exact search has no constants; leave out plain and prune");
    }
  }

  SearchAgentConfig Settled(const SearchAgentConfig& agent) const {
    return agent.For(tuning_.agent.net.get(), tuning_.variant);
  }

  // With the net that is already loaded.
  AgentSpec Load(SearchAgentConfig agent) const {
    if (tuning_.agent.net) agent.eval.clear();
    return MakeAgent(AgentConfig(agent), tuning_.variant, {.default_net = tuning_.agent.net});
  }

  uint64_t SeedOf(Stage stage) const { return Mix(Mix(tuning_.seed) + stage); }

  MatchScore Play(Stage stage, const char* name, const SearchAgentConfig& first,
                  const SearchAgentConfig& second) const {
    const std::filesystem::path folder = tuning_.folder.empty() ? "" : tuning_.folder / name;
    return PlayMatch({tuning_.variant, Load(first), Load(second), tuning_.match_games,
                      SeedOf(stage), tuning_.threads, tuning_.referee, folder},
                     stop_, [&](const MatchScore& score) {
                       progress_(name, static_cast<double>(score.games()) / tuning_.match_games);
                     });
  }

  // Over a pair of games, with the luck taken out.
  double LeadIn(const SearchSpace& space, const Spsa::Trial& trial, int64_t number) const {
    const AgentSpec ahead = Load(space.AgentAt(trial.ahead));
    const AgentSpec behind = Load(space.AgentAt(trial.behind));
    const auto fixture = [&](uint64_t n) {
      return Fixture::Paired(Mix(SeedOf(kSearch) + number), n);
    };
    double lead = 0;
    PlayContest({{tuning_.variant, ahead, behind, 2, fixture}, tuning_.referee}, stop_,
                [&](const v1::Game& game) {
                  lead += (game.index() == 0 ? 1 : -1) * (WhitePointsOf(game) - WhiteLuckOf(game));
                  return true;
                });
    return lead;
  }

  // In rounds whose size does not depend on the threads, so that the answer does not either.
  Spsa::Point Search(const SearchSpace& space, const TuningFolder& folder) const {
    const auto pairs = static_cast<int64_t>((tuning_.games + 1) / 2);
    const int64_t round = std::clamp<int64_t>(pairs / 50, 4, 512);
    Spsa spsa(folder.Load(space.ranges().size()).value_or(Spsa::Starting(space.Start())), pairs,
              SeedOf(kSearch));
    while (spsa.state().trials < pairs && !stop_.stop_requested()) {
      const int64_t first = spsa.state().trials;
      std::vector<double> leads(std::min(round, pairs - first));
      WithThreads(tuning_.threads, [&] {
        ParallelFor(leads.size(), tuning_.threads, [&](size_t i) {
          const int64_t number = first + static_cast<int64_t>(i);
          leads[i] = LeadIn(space, spsa.TrialOf(number), number);
        });
      });
      if (stop_.stop_requested()) break;
      spsa.Record(leads);
      folder.Save(spsa.state());
      progress_("search", static_cast<double>(spsa.state().trials) / static_cast<double>(pairs));
    }
    return spsa.Answer();
  }

  const Tuning& tuning_;
  const std::stop_token& stop_;
  const std::function<void(std::string_view, double)>& progress_;
};

}  // namespace

std::optional<Tuned> Tune(const Tuning& tuning, const std::stop_token& stop,
                          const std::function<void(std::string_view, double)>& progress) {
  if (tuning.agent.config.Search() == nullptr) {
    throw InputError("--agent must be best, mcts or minimax, not {}", Quoted(tuning.agent.text));
  }
  return Tuner(tuning, stop, progress).Run();
}

Model WithTuning(Model model, const Tuned& tuned) {
  const SearchAgentConfig& winner = tuned.Winner();
  ModelInfo& info = model.info;
  if (tuned.choice) info.search = winner.Kind();
  const auto carry = [&](const auto& options) {
    for (const auto& constant : ConstantsOf(options)) {
      info.constants[fmt::format("{}.{}", winner.Kind(), constant.key)] = options.*constant.value;
    }
  };
  std::visit(carry, winner.search.algorithm);
  // It plays differently, so records and servers must not take it for the model that it came from.
  Tensors identity = model.weights;
  identity["search"] = {{1}, {static_cast<float>(info.search.size())}};
  for (const auto& [key, value] : info.constants) identity["search." + key] = {{1}, {value}};
  info.id = fmt::format("{:08}-{}", info.steps, Checksum(identity));
  return model;
}

}  // namespace alea
