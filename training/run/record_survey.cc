#include "alea/training/run/record_survey.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/training/run/record_ledger.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// A restart reads at least this far back, to know the games that workers may send again.
constexpr int64_t kRememberedPositions = 1'000'000;

std::string FirstAndMore(const std::vector<fs::path>& files) {
  return Quoted(files.front().string()) +
         (files.size() > 1 ? fmt::format(" (and {} more)", files.size() - 1) : "");
}

// Of the record files, whoever wrote them. -1 if there is none.
int HighestSession(const fs::path& run) {
  int session = -1;
  for (const fs::path& file : RecordFilesUnder(run / "records")) {
    session = std::max(session, SessionOfFile(file).value_or(-1));
  }
  return session;
}

// A session saves before it takes any game. -1 if none has begun.
int LastSession(const fs::path& run, const Checkpoint& saved) {
  int session = static_cast<int>(std::min<int64_t>(saved.sessions, UINT16_MAX)) - 1;
  // The first checkpoints did not count sessions, but each has a file events.out.tfevents.N.TIME.
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(run / "tensorboard", missing)) {
    const std::string name = entry.path().filename().string();
    const std::vector<std::string_view> parts = Split(name, '.');
    const auto number = parts.size() == 5 ? ParseNumber<uint16_t>(parts[3]) : std::nullopt;
    if (number) session = std::max<int>(session, *number);
  }
  return std::max(session < 0 ? HighestSession(run) : session,
                  SessionOfFile(RecordLedger(run / "records", -1).last().file).value_or(-1));
}

}  // namespace

int NextSession(const fs::path& run, const Checkpoint& saved) {
  return std::max(LastSession(run, saved), HighestSession(run)) + 1;
}

std::vector<fs::path> MissingRecords(const fs::path& run, const Recipe& recipe,
                                     const Checkpoint& saved) {
  const int session = LastSession(run, saved);
  const RecordLedger ledger(run / "records", session);
  std::vector<fs::path> missing = ledger.Missing(/*pruned=*/recipe.keep_record_bytes > 0);
  if (session >= 0 && !fs::exists(ledger.LastFileOf(session))) {
    missing.push_back(ledger.LastFileOf(session));
  }
  return missing;
}

RecordSurvey SurveyRunRecords(const fs::path& run, const Variant& variant, const Recipe& recipe,
                              const Checkpoint& saved, const std::function<void(uint64_t)>& see) {
  const int session = LastSession(run, saved);
  const RecordLedger ledger(run / "records", session);
  const RecordLedger::Mark last = ledger.last();
  const RecordLedger::Mark settled =
      ledger.Settled(std::max(recipe.MostWindowPositions(last.positions), kRememberedPositions));
  RecordSurvey survey{
      .files = ledger.FilesAfter(settled), .games = last.games, .positions = last.positions};
  int64_t found = settled.games;
  GameReader reader(survey.files);
  while (const v1::Game* game = reader.Next()) {
    if (reader.variant()->rules().toml != variant.rules().toml) {
      throw InputError("{} holds games under other rules than its run's; move it out",
                       Quoted(reader.path().string()));
    }
    see(game->index());
    ++found;
    ++survey.games_in_files;
    survey.positions_in_files += game->actions_size();
    if (reader.path().filename() <= last.file) continue;
    ++survey.games;
    survey.positions += game->actions_size();
  }
  survey.games = std::max(survey.games, saved.recorded_games);
  survey.positions = std::max(survey.positions, saved.recorded_positions);

  const std::vector<fs::path> missing = MissingRecords(run, recipe, saved);
  if (session >= 0) {
    survey.last_file = ledger.LastFileOf(session);
    if (!survey.files.empty()) survey.last_file = std::max(survey.last_file, survey.files.back());
  }
  std::vector<fs::path> foreign = RecordFilesUnder(run / "records");
  std::erase_if(foreign,
                [&](const fs::path& file) { return ledger.IsOwn(file) || fs::is_empty(file); });

  std::vector<std::string>& warnings = survey.warnings;
  for (const Damage& damage : reader.damage()) warnings.push_back(damage.Describe());
  if (!missing.empty()) {
    warnings.push_back(FirstAndMore(missing) +
                       " is missing. The games that the run had saved still count");
  }
  if (found < survey.games) {
    warnings.push_back(fmt::format("{} games are missing from {}, and cannot be trained on again",
                                   WithCommas(survey.games - found),
                                   Quoted((run / "records").string())));
  }
  if (!foreign.empty()) {
    warnings.push_back(FirstAndMore(foreign) + " is not the run's own, and is left out");
  }
  return survey;
}

}  // namespace alea
