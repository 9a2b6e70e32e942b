#include <filesystem>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"
#include "alea/core/util/unpacker.h"
#include "alea/selfplay/records/pgn_import.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/empty_file_remover.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/program.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

class RecordsImportCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("PATH", paths_, "PGN files, or folders of them; - is standard input").Required();
    flags.Add("--out DIR", out_,
              "A folder for the records; the default is runs/ and the first file's name");
    common_.Declare(flags);
  }

  int Run() override {
    if (!common_.game && !common_.overrides.empty()) throw InputError("--set needs --game here");
    const std::vector<fs::path> files = FindTextFiles(paths_, ".pgn");
    const fs::path out =
        out_ ? fs::path(*out_)
             : "runs" / (files[0] == "-" ? "imported" : UnpackedName(files[0]).stem());
    chess::PgnPlayer player(common_.game ? common_.LoadGame() : nullptr);
    RecordWriter writer(NewRecordFile(out, fmt::format("imported{}", kRecordExtension)));
    const EmptyFileRemover remover(writer.path());
    const std::stop_token stop = StopOnSignalUnlessPiped(paths_);
    for (const fs::path& file : files) {
      try {
        Import(file, player, writer, stop);
      } catch (const InputError& error) {
        Complain(error);
      }
    }
    writer.Sync();
    progress_.Clear();
    if (games_ == 0) throw InputError("no game was imported");
    if (stop.stop_requested()) Note("Interrupted; the rest of the games are left out");
    if (common_.json) {
      PrintJson({{"games", games_},
                 {"plies", plies_},
                 {"problems", problems_},
                 {"records", writer.path().string()}});
    } else {
      PrintText("Imported {} games and {} plies into {}; problems: {}\n", WithCommas(games_),
                WithCommas(plies_), writer.path().string(), problems_);
    }
    return stop.stop_requested() ? kExitFailure : problems_ > 0 ? kExitBadInput : kExitOk;
  }

 private:
  void Import(const fs::path& file, chess::PgnPlayer& player, RecordWriter& writer,
              const std::stop_token& stop) {
    chess::PgnReader reader(file);
    for (std::optional<chess::PgnGame> game; !stop.stop_requested() && (game = reader.Next());) {
      try {
        ImportedGame imported = ImportPgn(player, *game, reader.path(), games_);
        plies_ += imported.record.actions_size();
        writer.Add(imported.variant->rules(), std::move(imported.record));
        ++games_;
      } catch (const InputError& error) {
        Complain(error);
      }
      progress_.Update(-1, [&] { return WithCommas(games_) + " games"; });
    }
  }

  void Complain(const InputError& error) {
    progress_.Clear();
    Note(fmt::format("{}: {}", ProgramName(), error.what()));
    ++problems_;
  }

  CommonFlags common_;
  std::vector<std::string> paths_;
  std::optional<std::string> out_;

  Progress progress_{"import"};
  int64_t games_ = 0;
  int64_t plies_ = 0;
  int64_t problems_ = 0;
};

const bool records_import_registered = Register<RecordsImportCommand>(
    "records import", "Turns PGN into records, under the rules that each game's tags name",
    "  alea records import games.pgn --out runs/masters");

}  // namespace
}  // namespace alea::cli
