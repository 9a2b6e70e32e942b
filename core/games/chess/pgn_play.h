#pragma once

// What the tags and moves of a PGN game mean.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/game/variant.h"
#include "alea/core/games/chess/pgn_reader.h"

namespace alea::chess {

// The start of a game without a FEN tag.
inline constexpr std::string_view kUsualStart =
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

// A built-in game's name, or else the whole of the rules.
inline constexpr std::string_view kGameTag = "AleaGame";
inline constexpr std::string_view kRulesTag = "AleaRules";

// The tag from which `PgnPlayer` finds these rules again.
PgnTag RulesTag(const RuleSet& rules);

struct PlayedPgn {
  std::shared_ptr<const Variant> variant;
  std::string start;
  std::unique_ptr<Position> end;
  // The players went on after a draw that they could have claimed.
  bool played_on = false;
};

class PgnPlayer {
 public:
  // Without `forced`, each game is played under the rules that its tags name.
  explicit PgnPlayer(std::shared_ptr<const Variant> forced = nullptr)
      : forced_(std::move(forced)) {}

  // `visit` gets each step before it is played. An attack whose outcome is not given does its most
  // damage. Throws `InputError`, naming `path`, the line and the game's number.
  PlayedPgn Play(const PgnGame& game, const std::filesystem::path& path,
                 const std::function<void(const Position&, Step)>& visit = {});

 private:
  std::shared_ptr<const Variant> VariantOf(const PgnGame& game);

  std::shared_ptr<const Variant> forced_;
  // By name, or by the text of the rules.
  std::map<std::string, std::shared_ptr<const Variant>> variants_;
};

}  // namespace alea::chess
