#include <filesystem>
#include <string>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/seen_games.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"
#include "alea/tools/cli/signals.h"
#include "alea/training/run/recipe.h"
#include "alea/training/targets/sample_file.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".safetensors";

class RecordsEncodeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    flags.Add("--out DIR", out_, "A folder for the samples").Required();
    flags.Add("--lambda L", lambda_, "The value target: 1 is the result, and 0 the search value")
        .Range(0, 1);
    flags.Add("--part-size N", part_size_, "Starts a new file after this many positions")
        .Range(1, 2e6);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    // A mistyped path is refused before the folder is made.
    FindRecordFiles(input_.paths());
    if (!FilesUnder(out_, kExtension).empty()) {
      throw InputError("{} already holds {} files; choose another folder, or remove them",
                       Quoted(out_), kExtension);
    }
    CreateWritableFolder(out_);
    SampleFile part(lambda_);
    SeenGames seen;
    const std::stop_token stop = StopOnSignalUnlessPiped(input_.paths());
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      if (ResultOf(game) == Result::kUnfinished || !seen.Add(variant.rules(), game)) return true;
      if (!part.Fits(variant) || part.size() >= part_size_) Write(part);
      part.Add(variant, game);
      ++games_;
      return !stop.stop_requested();
    });
    Write(part);
    if (files_ == 0) throw InputError("the records hold no game with a result");
    if (seen.copies() > 0) {
      Note(fmt::format("Left out {} games that are copies of others", WithCommas(seen.copies())));
    }
    if (seen.has_rival_labels()) {
      Note("warning: some games came both before and after `records relabel`; the first was kept");
    }
    if (stop.stop_requested()) Note("Interrupted; the rest of the games are left out");
    if (common_.json) {
      PrintJson({{"games", games_}, {"plies", plies_}, {"files", files_}});
    } else {
      PrintText("Encoded {} positions of {} games into {}\n", WithCommas(plies_),
                WithCommas(games_), out_);
    }
    return stop.stop_requested() ? kExitFailure : input_.ExitStatus();
  }

 private:
  // Leaves `part` empty.
  void Write(SampleFile& part) try {
    if (part.size() == 0) return;
    WriteFileAtomically(fs::path(out_) / fmt::format("samples-{:05}{}", files_, kExtension),
                        part.Serialize());
    plies_ += static_cast<int64_t>(part.size());
    part = SampleFile(lambda_);
    ++files_;
  } catch (const InputError& error) {
    // As an `InputError` it would be blamed on the game at hand, and then on each later one.
    throw Error("{}", error.what());
  }

  CommonFlags common_;
  RecordInput input_;
  std::string out_;
  double lambda_ = Recipe().lambda;
  uint64_t part_size_ = 250'000;
  int64_t games_ = 0;
  int64_t plies_ = 0;
  int64_t files_ = 0;
};

const bool records_encode_registered = Register<RecordsEncodeCommand>(
    "records encode", "Writes each position as a net's inputs and targets, for your own training",
    "  alea records encode runs/games --out runs/samples");

}  // namespace
}  // namespace alea::cli
