#include <filesystem>
#include <optional>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/record_stats.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/selfplay/records/shard_folder.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/empty_file_remover.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNeedsAgents = "give --agent, or --white and --black";

class SelfPlayCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", agent_, "Plays both sides; see docs/agents.md");
    flags.Add("--white AGENT", white_, "Plays White, in place of --agent");
    flags.Add("--black AGENT", black_,
              "Plays Black, in place of --agent; in a dungeon, the original bot by default");
    flags.Add("--games N", games_, "How many games, over all shards").Required().Range(1, 1e15);
    flags.Add("--out DIR", out_, "A folder for the records").Required();
    flags.Add("--shard I/N", shard_,
              "Plays only every Nth game, from game I, and goes on where it stopped before");
    flags.Add("--dry-run", dry_run_, "Checks the flags and the folder, and plays nothing");
    common_.Declare(flags);
  }

  int Run() override {
    if (!agent_ && !white_) throw InputError("{}", kNeedsAgents);
    if (agent_ && white_ && black_) throw InputError("--agent has no side left to play");
    const std::string white_text = white_ ? *white_ : *agent_;
    std::string black_text = black_ ? *black_ : agent_.value_or(white_text);
    const Shard shard = shard_ ? Shard::Parse(*shard_) : Shard();
    const std::shared_ptr<const Variant> variant = common_.LoadGame({white_text, black_text});
    if (!black_ && !agent_) {
      black_text = variant->DefaultAgent(Player::kBlack);
      if (black_text.empty()) throw InputError("{}", kNeedsAgents);
    }
    const AgentSpec white = LoadAgent(white_text, *variant);
    const AgentSpec black = black_text == white_text ? white : LoadAgent(black_text, *variant);
    const ShardPlan plan{
        .rules = variant->rules().toml,
        .white = white.text,
        .black = black.text,
        .white_model = white.model_id,
        .black_model = black.model_id,
        .seed = common_.seed,
        .shards = shard.count,
        .white_evaluator = white.evaluator,
        .black_evaluator = black.evaluator,
        .book = BookChecksum(variant->rules()),
        .start_of = [&](uint64_t index) { return StartOf(*variant, common_.seed, index)->Text(); }};
    if (dry_run_) {
      CheckShardFolder(out_, plan);
      return kExitOk;
    }

    Backlog backlog(shard, games_);
    RecordWriter writer = shard_ ? OpenShard(out_, plan, backlog, Note)
                                 : RecordWriter(NewRecordFile(out_, shard.FileName()));
    if (backlog.played() > 0) {
      Note(fmt::format("Resuming shard {}: {} games are there, and {} are left", *shard_,
                       WithCommas(backlog.played()), WithCommas(backlog.left())));
    }
    const auto fixture = [&](uint64_t n) {
      const uint64_t index = backlog.IndexOf(n);
      return Fixture{.seed = common_.seed, .index = index, .start_index = index};
    };
    return Play({*variant, white, black, backlog.left(), fixture, common_.threads}, writer,
                backlog.played());
  }

 private:
  int Play(const Series& series, RecordWriter& writer, uint64_t earlier) const {
    const std::stop_token stop = StopOnSignal();
    const EmptyFileRemover remover(writer.path());
    RecordStats stats;
    uint64_t nodes = 0;
    const Stopwatch stopwatch;
    Progress progress("selfplay");
    try {
      PlaySeries(series, stop, [&](PlayedGame game) {
        stats.Add(series.variant, game.record);
        nodes += game.nodes;
        writer.Add(series.variant.rules(), std::move(game.record));
        progress.Update(static_cast<double>(stats.games) / static_cast<double>(series.games),
                        [&] { return fmt::format("{} games", WithCommas(stats.games)); });
      });
    } catch (...) {
      writer.Sync();
      throw;
    }
    writer.Sync();
    progress.Clear();
    const bool whole = std::cmp_equal(stats.games, series.games);
    if (!whole) Note("Interrupted; every finished game is kept.");
    Report(series, stats, earlier, nodes, stopwatch.Seconds(), writer.path());
    return whole ? kExitOk : kExitFailure;
  }

  void Report(const Series& series, const RecordStats& stats, uint64_t earlier, uint64_t nodes,
              double seconds, const fs::path& file) const {
    if (common_.json) {
      return PrintJson({{"games", stats.games},
                        {"earlier_games", earlier},
                        {"white_evaluator", TextOrNull(series.first.evaluator)},
                        {"black_evaluator", TextOrNull(series.second.evaluator)},
                        {"plies", stats.plies},
                        {"nodes", nodes},
                        {"seconds", seconds},
                        {"white_wins", stats.Count(Result::kWhiteWins)},
                        {"black_wins", stats.Count(Result::kBlackWins)},
                        {"draws", stats.Count(Result::kDraw)},
                        {"records", file.string()}});
    }
    PrintText("{} against {}\n", Printable(series.first.Title()), Printable(series.second.Title()));
    PrintText("{} games, {} plies and {} nodes in {:.1f} s\n", WithCommas(stats.games),
              WithCommas(stats.plies), WithCommas(static_cast<long long>(nodes)), seconds);
    PrintText("White won {}, Black won {}, and {} were drawn\nRecords: {}\n",
              stats.Count(Result::kWhiteWins), stats.Count(Result::kBlackWins),
              stats.Count(Result::kDraw), file.string());
  }

  CommonFlags common_;
  std::optional<std::string> agent_;
  std::optional<std::string> white_;
  std::optional<std::string> black_;
  uint64_t games_ = 0;
  std::string out_;
  std::optional<std::string> shard_;
  bool dry_run_ = false;
};

const bool selfplay_registered = Register<SelfPlayCommand>(
    "selfplay", "Plays games between agents, in parallel, into records",
    "  alea selfplay --agent minimax:depth=2 --games 1000 --out runs/games\n"
    "  alea selfplay --white mcts:eval=runs/a --black random --games 800 --shard 0/8 --out data");

}  // namespace
}  // namespace alea::cli
