#include <algorithm>
#include <exception>
#include <filesystem>
#include <optional>
#include <set>

#include <fmt/ranges.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/empty_file_remover.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"
#include "alea/tools/cli/signals.h"
#include "alea/training/targets/targets.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

// Games are read ahead until each thread has about this many plies to search.
constexpr int64_t kPliesPerThread = 30'000;

class RecordsRelabelCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    flags.Add("--agent AGENT", agent_text_, "The new search: mcts or minimax").Required();
    flags.Add("--out DIR", out_, "A folder for the new records").Required();
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    ReadAgent();
    CheckAgentFits();
    writer_.emplace(NewRecordFile(out_, "relabelled.alea"));
    writer_->IgnoreTheClock();
    const EmptyFileRemover remover(writer_->path());
    stop_ = StopOnSignalUnlessPiped(input_.paths());
    try {
      Relabel();
    } catch (...) {
      writer_->Sync();
      throw;
    }
    writer_->Sync();
    if (stop_.stop_requested()) Note("Interrupted; every finished game is kept.");
    if (common_.json) {
      PrintJson({{"games", games_},
                 {"plies", plies_},
                 {"nodes", nodes_},
                 {"evaluators", evaluators_},
                 {"records", writer_->path().string()}});
    } else {
      PrintText("Searched {} positions of {} games again, with {}\nRecords: {}\n",
                WithCommas(plies_), WithCommas(games_), fmt::join(evaluators_, " and "),
                writer_->path().string());
    }
    return stop_.stop_requested() ? kExitFailure : input_.ExitStatus();
  }

 private:
  void ReadAgent() {
    config_ = WithLuck(AgentConfig::Parse(agent_text_));
    if (config_.Search() == nullptr) {
      throw InputError("--agent must be mcts or minimax, not {}", Quoted(agent_text_));
    }
  }

  // Before anything is written, as far as the input can be read twice.
  void CheckAgentFits() {
    std::vector<fs::path> files = FindRecordFiles(input_.paths());
    std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
    for (GameReader reader(files); reader.Next() != nullptr;) Enter(reader.variant()->rules());
  }

  void Enter(const RuleSet& rules) {
    if (variant_ && variant_->rules().toml == rules.toml) return;
    if (!waiting_.empty()) SearchWaitingGames();
    agent_.reset();
    variant_ = LoadStoredVariant(rules.toml, "a record");
    agent_ = LoadAgent(config_, *variant_);
  }

  void Relabel() {
    // `ForEachGame` would blame it on the game at hand, and go on.
    std::exception_ptr failure;
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      Replay(variant, game);
      try {
        Enter(variant.rules());
        waiting_.push_back(std::make_shared<v1::Game>(game));
        waiting_plies_ += game.actions_size() + 1;
        if (waiting_plies_ >= kPliesPerThread * common_.threads) SearchWaitingGames();
      } catch (const InputError&) {
        failure = std::current_exception();
      }
      return !failure && !stop_.stop_requested();
    });
    if (failure) std::rethrow_exception(failure);
    if (!waiting_.empty()) SearchWaitingGames();
  }

  void SearchWaitingGames() {
    const auto fixture = [&](uint64_t n) {
      return Fixture{.seed = Mix(common_.seed) + waiting_[n]->seed(),
                     .index = waiting_[n]->index(),
                     .recorded = waiting_[n]};
    };
    evaluators_.insert(agent_->evaluator);
    PlaySeries({*variant_, *agent_, *agent_, waiting_.size(), fixture, common_.threads}, stop_,
               [&](PlayedGame game) {
                 ++games_;
                 plies_ += game.record.actions_size();
                 nodes_ += game.nodes;
                 MarkLabeller(agent_->Title(), game.record);
                 writer_->Add(variant_->rules(), std::move(game.record));
               });
    waiting_.clear();
    waiting_plies_ = 0;
  }

  CommonFlags common_;
  RecordInput input_;
  std::string agent_text_;
  std::string out_;

  AgentConfig config_;
  std::stop_token stop_;
  std::optional<RecordWriter> writer_;
  // For the rules of the waiting games.
  std::shared_ptr<const Variant> variant_;
  std::optional<AgentSpec> agent_;
  std::vector<std::shared_ptr<const v1::Game>> waiting_;
  int64_t waiting_plies_ = 0;
  std::set<std::string> evaluators_;
  int64_t games_ = 0;
  int64_t plies_ = 0;
  uint64_t nodes_ = 0;
};

const bool records_relabel_registered = Register<RecordsRelabelCommand>(
    "records relabel", "Searches stored games again, for new values and policies",
    "  alea records relabel runs/games --agent mcts:sims=200,eval=runs/a --out runs/better");

}  // namespace
}  // namespace alea::cli
