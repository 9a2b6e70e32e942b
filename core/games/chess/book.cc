#include "alea/core/games/chess/book.h"

#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"

namespace alea::chess {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxPositions = 2'000'000;
constexpr size_t kMaxWarnings = 5;

class BookReader {
 public:
  BookReader(const KeepStart& keep, fs::path path, std::vector<std::string>& warnings)
      : keep_(keep), path_(std::move(path)), warnings_(warnings) {}

  // Returns the number of starts.
  size_t Read() {
    if (HoldsTextFile(path_, ".pgn")) {
      ReadGames();
    } else {
      ForEachLine(path_, [&](std::string_view line) { Add(keep_(line)); });
    }
    if (starts_ == 0) {
      throw InputError("the book {} has no unfinished position{}", Quoted(path_.string()),
                       bad_games_ > 0 ? "; " + warnings_.front() : "");
    }
    if (bad_games_ > kMaxWarnings) Warn(bad_games_, "bad games in all");
    if (finished_ > 0) Warn(finished_, finished_ == 1 ? "finished position" : "finished positions");
    return starts_;
  }

 private:
  void ReadGames() {
    PgnReader reader(path_);
    PgnPlayer player;
    while (const std::optional<PgnGame> game = reader.Next()) {
      std::optional<size_t> kept;
      try {
        const std::unique_ptr<Position> end = player.Play(*game, reader.path()).end;
        kept = keep_(end->Text());
      } catch (const InputError& error) {
        if (++bad_games_ <= kMaxWarnings)
          warnings_.push_back(fmt::format("skipped {}", error.what()));
      }
      if (kept) Add(*kept);
    }
  }

  void Add(size_t kept) {
    finished_ += std::exchange(starts_, kept) == kept ? 1 : 0;
    if (kept > kMaxPositions) {
      throw InputError("a book may hold at most {} positions", WithCommas(kMaxPositions));
    }
  }

  void Warn(size_t count, std::string_view what) {
    warnings_.push_back(fmt::format("{}: skipped {} {}", path_.string(), count, what));
  }

  const KeepStart& keep_;
  const fs::path path_;
  std::vector<std::string>& warnings_;
  size_t starts_ = 0;
  size_t finished_ = 0;
  size_t bad_games_ = 0;
};

}  // namespace

std::function<size_t(Rng&)> ReadBook(const VariantRequest& request, const KeepStart& keep) {
  const fs::path path = request.settings.Path("setup.file");
  if (path.empty()) {
    request.settings.Fail("setup.name", "'book' needs setup.file, an EPD, FEN or PGN file");
  }
  if (!request.may_read_files) {
    return [path](Rng&) -> size_t {
      throw InputError("these rules' book was {}; name it with --set setup.file=PATH",
                       path.string());
    };
  }
  if (std::error_code error; !fs::exists(path, error)) {
    request.settings.Fail("setup.file",
                          fmt::format("names {}, which does not exist", Quoted(path.string())));
  }
  const size_t starts = BookReader(keep, path, request.warnings).Read();
  return [starts](Rng& rng) { return rng.Below(starts); };
}

}  // namespace alea::chess
