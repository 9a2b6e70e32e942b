#include "alea/core/games/chess/book.h"

#include <deque>
#include <filesystem>
#include <memory>
#include <vector>

#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/judge.h"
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
  BookReader(const Rules& rules, fs::path path, std::vector<std::string>& warnings)
      : rules_(rules), path_(std::move(path)), warnings_(warnings) {}

  std::deque<State> Read() {
    if (HoldsTextFile(path_, ".pgn")) {
      ReadGames();
    } else {
      ForEachLine(path_, [&](std::string_view line) { Add(ParseFen(rules_, line)); });
    }
    if (starts_.empty()) {
      throw InputError("the book {} has no unfinished position{}", Quoted(path_.string()),
                       bad_games_ > 0 ? "; " + warnings_.front() : "");
    }
    if (bad_games_ > kMaxWarnings) Warn(bad_games_, "bad games in all");
    if (finished_ > 0) Warn(finished_, finished_ == 1 ? "finished position" : "finished positions");
    return std::move(starts_);
  }

 private:
  void ReadGames() {
    PgnReader reader(path_);
    PgnPlayer player;
    while (const std::optional<PgnGame> game = reader.Next()) {
      std::optional<State> state;
      try {
        const std::unique_ptr<Position> end = player.Play(*game, reader.path()).end;
        state = ParseFen(rules_, end->Text());
      } catch (const InputError& error) {
        if (++bad_games_ <= kMaxWarnings)
          warnings_.push_back(fmt::format("skipped {}", error.what()));
      }
      if (state) Add(*state);
    }
  }

  void Add(const State& state) {
    if (Judge(rules_, state).IsOver()) {
      ++finished_;
    } else if (starts_.size() < kMaxPositions) {
      starts_.push_back(state);
    } else {
      throw InputError("a book may hold at most {} positions", WithCommas(kMaxPositions));
    }
  }

  void Warn(size_t count, std::string_view what) {
    warnings_.push_back(fmt::format("{}: skipped {} {}", path_.string(), count, what));
  }

  const Rules& rules_;
  const fs::path path_;
  std::vector<std::string>& warnings_;
  // A vector would need room for half as many again while it grows.
  std::deque<State> starts_;
  size_t finished_ = 0;
  size_t bad_games_ = 0;
};

}  // namespace

StartSampler ReadBook(const Rules& rules, const VariantRequest& request) {
  const fs::path path = request.settings.Path("setup.file");
  if (path.empty()) {
    request.settings.Fail("setup.name", "'book' needs setup.file, an EPD, FEN or PGN file");
  }
  if (!request.may_read_files) {
    return [path](const Rules&, Rng&) -> State {
      throw InputError("these rules' book was {}; name it with --set setup.file=PATH",
                       path.string());
    };
  }
  if (std::error_code error; !fs::exists(path, error)) {
    request.settings.Fail("setup.file",
                          fmt::format("names {}, which does not exist", Quoted(path.string())));
  }
  const auto starts =
      std::make_shared<const std::deque<State>>(BookReader(rules, path, request.warnings).Read());
  return [starts](const Rules&, Rng& rng) { return (*starts)[rng.Below(starts->size())]; };
}

}  // namespace alea::chess
