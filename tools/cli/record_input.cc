#include "alea/tools/cli/record_input.h"

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/program.h"
#include "alea/tools/cli/progress.h"
#include "alea/training/run/record_survey.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_recipes.h"

namespace alea::cli {
namespace {

const bool registered = RegisterGroup("records", "Reads, checks and converts recorded games");

}  // namespace

std::vector<std::filesystem::path> FindRecordsToRead(const std::vector<std::string>& paths) {
  for (const std::string& run : paths) {
    if (!RunFolder::RulesFileOf(run)) continue;
    try {
      Settings recipe = StoredRecipeOf(run);
      for (const auto& file :
           MissingRecords(run, Recipe::Read(recipe), ReadCheckpoint(run).value_or(Checkpoint()))) {
        Note(fmt::format("warning: {} is missing", Quoted(file.string())));
      }
    } catch (const InputError& error) {
      // Its games are still worth having.
      Note(fmt::format("warning: {}", error.what()));
    }
  }
  return FindRecordFiles(paths);
}

void RecordInput::Declare(Flags& flags) {
  flags.Add("PATH", paths_, "Record files, or folders of them; - is standard input").Required();
}

void RecordInput::ForEachGame(const Visitor& visit) {
  const std::vector<std::filesystem::path> files = FindRecordsToRead(paths_);
  files_ = std::ssize(files);
  GameReader reader(files);
  Progress progress("records");
  const auto report = [&](const std::string& problem) {
    progress.Clear();
    Note(fmt::format("{}: {}", ProgramName(), problem));
    ++problems_;
  };
  int64_t games = 0;
  for (bool more = true; more;) {
    const v1::Game* game = reader.Next();
    if (game == nullptr) break;
    try {
      more = visit(*reader.variant(), *game);
    } catch (const InputError& error) {
      report(fmt::format("{}: {}", reader.path().string(), error.what()));
    }
    ++games;
    progress.Update(-1, [&] { return WithCommas(games) + " games"; });
  }
  for (const Damage& damage : reader.damage()) report(damage.Describe());
}

}  // namespace alea::cli
