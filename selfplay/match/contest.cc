#include "alea/selfplay/match/contest.h"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/match/referee.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/selfplay/records/shard.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxEarlyBytes = size_t{256} << 20;

// Passes games on in the order of their indices.
class Queue {
 public:
  Queue(uint64_t games, const std::function<bool(const v1::Game&)>& receive)
      : games_(games), receive_(receive), unseen_({}, games) {}

  void Add(const v1::Game& game) {
    if (done() || !unseen_.MarkPlayed(game.index())) return;
    if (game.index() > next_) {
      early_bytes_ += (early_[game.index()] = game.SerializeAsString()).size();
      return;
    }
    Pass(game);
    while (!done() && early_.contains(next_)) Pass(TakeEarly());
  }

  bool done() const { return satisfied_ || next_ == games_; }
  uint64_t next() const { return next_; }
  const Backlog& unseen() const { return unseen_; }
  size_t early_bytes() const { return early_bytes_; }

 private:
  v1::Game TakeEarly() {
    const std::string bytes = std::move(early_.extract(next_).mapped());
    early_bytes_ -= bytes.size();
    v1::Game game;
    if (!game.ParseFromString(bytes)) throw Error("game {} cannot be read back", next_);
    return game;
  }

  void Pass(const v1::Game& game) {
    satisfied_ = !receive_(game);
    ++next_;
  }

  const uint64_t games_;
  const std::function<bool(const v1::Game&)>& receive_;
  Backlog unseen_;
  uint64_t next_ = 0;
  bool satisfied_ = false;
  // The games that wait behind a gap, packed.
  std::map<uint64_t, std::string> early_;
  size_t early_bytes_ = 0;
};

// A model is known by its id, so the path to it may be spelled in another way, or have moved.
bool IsSameAgent(const std::string& stored, const AgentSpec& spec) try {
  const auto without_eval = [](const AgentConfig& config) {
    if (config.Search() == nullptr) return config.Text();
    SearchAgentConfig search = *config.Search();
    search.eval.clear();
    return search.Text();
  };
  return stored == spec.text ||
         (!spec.model_id.empty() &&
          without_eval(AgentConfig::Parse(stored)) == without_eval(spec.config));
} catch (const InputError&) {
  return false;
}

// `stored` is a `Referee::Name`.
bool IsSameReferee(const std::string& stored, const AgentSpec& referee) {
  const std::string id = referee.model_id.empty() ? "" : ' ' + referee.model_id;
  return stored.ends_with(id) && IsSameAgent(stored.substr(0, stored.size() - id.size()), referee);
}

// How a stored game differs from the one that `series` would play. Empty if it does not.
std::string Mismatch(const Series& series, const AgentSpec* referee, const Variant& variant,
                     const v1::Game& game) {
  if (variant.rules().toml != series.variant.rules().toml) return "other rules";
  const Fixture fixture = series.fixture(game.index());
  if (game.seed() != fixture.seed) return "another seed";
  for (const bool first : {true, false}) {
    const v1::Player& stored = first != fixture.swapped ? game.white() : game.black();
    const AgentSpec& spec = first ? series.first : series.second;
    if (!IsSameAgent(stored.agent(), spec)) return "the agent " + Quoted(stored.agent());
    if (stored.model_id() != spec.model_id) return "the model " + Quoted(stored.model_id());
    // A record that names none had the one that its agent and rules imply.
    if (!stored.evaluator().empty() && stored.evaluator() != spec.evaluator) {
      return "the evaluator " + Quoted(stored.evaluator());
    }
  }
  if (RefereeOf(game).empty() != (referee == nullptr)) return "another referee";
  const std::string start = fixture.start.empty()
                                ? StartOf(series.variant, fixture.seed, fixture.start_index)->Text()
                                : fixture.start;
  return game.start() == start ? "" : "other starts";
}

// Games lost to damage leave gaps, which are played again.
// A referee has no say in the moves, so `referee`, if any, judges another's games again.
void ReadKeptGames(const Contest& contest, Referee* referee, const std::stop_token& stop,
                   Queue& queue) {
  GameReader reader(RecordFilesUnder(contest.folder));
  while (const v1::Game* game = reader.Next()) {
    const std::string difference =
        Mismatch(contest.series, contest.referee, *reader.variant(), *game);
    if (!difference.empty()) {
      throw InputError("{} holds games played with {}; choose another folder, or remove it",
                       Quoted(contest.folder.string()), difference);
    }
    if (referee == nullptr || queue.done() || IsSameReferee(RefereeOf(*game), *contest.referee)) {
      queue.Add(*game);
    } else {
      v1::Game judged = *game;
      referee->Annotate(judged, stop);
      if (stop.stop_requested()) return;
      queue.Add(judged);
    }
    if (queue.early_bytes() > kMaxEarlyBytes) {
      throw InputError(
          "{} lacks game {}, and the games after it are over the limit of {} MiB; choose another "
          "folder, or remove it",
          Quoted(contest.folder.string()), queue.next(), kMaxEarlyBytes >> 20);
    }
  }
}

fs::path FreeRecordFile(const fs::path& folder) {
  for (int n = 0;; ++n) {
    fs::path file = folder / fmt::format("games-{:05}{}", n, kRecordExtension);
    if (!fs::exists(file)) return file;
  }
}

// The games of `series` that the queue has not seen.
Series Missing(const Series& series, const Queue& queue) {
  Series missing = series;
  missing.games = queue.unseen().left();
  missing.fixture = [&series, unseen = queue.unseen()](uint64_t n) {
    return series.fixture(unseen.IndexOf(n));
  };
  return missing;
}

}  // namespace

bool PlayContest(const Contest& contest, const std::stop_token& stop,
                 const std::function<bool(const v1::Game&)>& receive) {
  Queue queue(contest.series.games, receive);
  if (queue.done()) return true;
  std::optional<Referee> referee;
  if (contest.referee != nullptr) referee.emplace(contest.series.variant, *contest.referee);
  std::optional<File> lock;
  if (!contest.folder.empty()) {
    const fs::path lock_file = contest.folder / "games.lock";
    if (!fs::exists(lock_file)) {
      // A folder of other games must not gain even that file.
      const std::function<bool(const v1::Game&)> ignore = [](const v1::Game&) { return true; };
      Queue trial(contest.series.games, ignore);
      ReadKeptGames(contest, nullptr, stop, trial);
    }
    CreateFolder(contest.folder);
    lock = File::Lock(lock_file, "another match");
    ReadKeptGames(contest, referee ? &*referee : nullptr, stop, queue);
    if (queue.done() || stop.stop_requested()) return queue.done();
  }

  Series missing = Missing(contest.series, queue);
  std::stop_source halt;
  if (referee)
    missing.annotate = [&](v1::Game& game) { referee->Annotate(game, halt.get_token()); };
  const std::stop_callback forward(stop, [&] { halt.request_stop(); });
  std::optional<RecordWriter> writer;
  try {
    PlaySeries(missing, halt.get_token(), [&](const PlayedGame& game) {
      if (referee && RefereeOf(game.record).empty()) return;  // The referee was cut short.
      if (lock && !writer) writer.emplace(FreeRecordFile(contest.folder));
      if (writer) writer->Add(missing.variant.rules(), game.record);
      queue.Add(game.record);
      if (queue.done()) halt.request_stop();
    });
  } catch (...) {
    if (writer) writer->Sync();
    throw;
  }
  if (writer) writer->Sync();
  return queue.done();
}

}  // namespace alea
