#include "alea/core/games/board_family.h"

#include <array>
#include <string>

#include "alea/core/games/chess/chess_family.h"
#include "alea/core/games/fairy/compile.h"
#include "alea/core/games/fairy/ini_rules.h"
#include "alea/core/games/fairy/variant_files.h"

namespace alea {
namespace {

// Each has the rule file of its name.
constexpr auto kPresets = std::to_array<Family::Preset>({
    {.name = "capablanca",
     .summary = "José Raúl Capablanca's chess on 10x8, with an archbishop and a chancellor",
     .alias = "capablanca"},
    {.name = "los-alamos",
     .summary = "6x6 without bishops, as Paul Stein and Mark Wells made it for the MANIAC I",
     .alias = "losalamos"},
    {.name = "gardner", .summary = "Martin Gardner's minichess on 5x5", .alias = "gardner"},
    {.name = "shatranj",
     .summary = "the Persian forerunner of chess, in which a bare king or a stalemate loses",
     .alias = "shatranj"},
    {.name = "knightmate",
     .summary = "Bruce Zimov's game, in which the king moves as a knight and the knights as kings",
     .alias = "knightmate"},
    {.name = "horde",
     .summary = "36 pawns without a king against the usual army, after Lord Dunsany's game",
     .alias = "horde"},
    {.name = "racing-kings",
     .summary = "Vernon Parton's race of the kings to the last rank, with no checks",
     .alias = "racingkings"},
    {.name = "antichess",
     .summary = "captures are forced, and whoever loses every piece or has no move wins",
     .alias = "antichess"},
    {.name = "king-of-the-hill",
     .summary = "a king that reaches the centre wins too",
     .alias = "kingofthehill"},
    {.name = "three-check", .summary = "the third check wins too", .alias = "3check"},
    {.name = "dice-chess",
     .summary = "three dice name the pieces that move in each turn, and taking the king wins"},
});

}  // namespace

Family BoardFamily() {
  Family family = chess::ChessFamily();
  family.compile = [orthodox = family.compile](const VariantRequest& request) {
    return fairy::LeaveToOrthodoxBoard(request) ? orthodox(request) : fairy::Compile(request);
  };
  for (Family::Preset preset : kPresets) {
    preset.toml = fairy::VariantFile(std::string(preset.name) + ".toml");
    family.presets.push_back(preset);
  }
  family.read_ini = fairy::ReadIniRules;
  return family;
}

}  // namespace alea
