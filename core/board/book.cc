#include "alea/core/board/book.h"

#include <filesystem>
#include <memory>
#include <vector>

#include "alea/core/board/fen.h"
#include "alea/core/board/judge.h"
#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/core/util/text.h"

namespace alea::board {

StartSampler ReadBook(const Rules& rules, const VariantRequest& request) {
  const std::filesystem::path path = request.settings.Path("setup.file");
  if (path.empty()) {
    request.settings.Fail("setup.name", "'book' needs setup.file, an EPD, FEN or PGN file");
  }
  if (!request.may_read_files) {
    return [path](const Rules&, Rng&) -> State {
      throw InputError("stored rules do not open their book; add --set setup.file={}",
                       path.string());
    };
  }
  const auto starts = std::make_shared<std::vector<State>>();
  size_t finished = 0;
  ForEachLine(path, [&](std::string_view line) {
    const State state = ParseFen(rules, line);
    if (Judge(rules, state).IsOver()) {
      ++finished;
    } else {
      starts->push_back(state);
    }
  });
  if (starts->empty()) {
    throw InputError("the book {} has no unfinished position", Quoted(path.string()));
  }
  if (finished > 0) {
    request.warnings.push_back(
        fmt::format("{}: skipped {} finished positions", path.string(), finished));
  }
  return [starts](const Rules&, Rng& rng) { return (*starts)[rng.Below(starts->size())]; };
}

}  // namespace alea::board
