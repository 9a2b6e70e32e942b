#include "alea/core/games/chess/chess_family.h"

#include <algorithm>
#include <memory>

#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/classic.h"
#include "alea/core/games/chess/client_views.h"
#include "alea/core/games/chess/material.h"
#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/chess/views.h"
#include "alea/core/search/game_variant.h"

namespace alea::chess {
namespace {

constexpr std::array<std::string_view, kSetupNames.size()> kSummaries = {
    "the usual array",
    "one of 960 back ranks, the same for both sides (Bobby Fischer)",
    "a Chess960 rank for each side",
    "a free rank for each side, and a swap instead of the first move (Maxwell Lawrence)",
    "a free rank for each side; Black picks an army, then White may swap",
    "random armies, weighted by setup.difficulty",
    "random armies by nearest points, weighted by setup.difficulty",
    "starts drawn from setup.file, an EPD, FEN or PGN file"};

class ChessVariant final : public GameVariant<ChessGame, Classic, Material>,
                           public Views,
                           public ClientViews {
 public:
  using GameVariant::GameVariant;

  const Rules& board_rules() const override { return game().rules(); }

  Rolls WidestRoll() const override {
    return board_rules().combat == CombatRule::kCertain ? Rolls::kNone : Rolls::kNarrow;
  }

  std::string UsualStart() const override {
    Rng unused;
    return board_rules().setup == Setup::kStandard ? Start(unused)->Text()
                                                   : std::string(kUsualStart);
  }
};

std::unique_ptr<Variant> Compile(const VariantRequest& request) {
  const auto setup =
      static_cast<Setup>(std::ranges::find(kSetupNames, request.setup) - kSetupNames.begin());
  const Rules rules = Rules::Read(setup, request.combat, request.settings);
  return std::make_unique<ChessVariant>(ChessGame(rules, ReadSetup(rules, request)));
}

}  // namespace

Family ChessFamily() {
  Family family{.combats = {CombatRule::kCertain, CombatRule::kRiisfeldt, CombatRule::kTable,
                            CombatRule::kWounds, CombatRule::kXd6h},
                .compile = Compile};
  for (size_t i = 0; i < kSetupNames.size(); ++i) {
    family.setups.push_back({kSetupNames[i], kSummaries[i]});
  }
  family.setups.front().alias = "chess";
  return family;
}

}  // namespace alea::chess
