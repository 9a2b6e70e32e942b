#include "alea/core/games/fairy/fairy_variant.h"

#include <utility>
#include <vector>

#include "alea/core/games/fairy/client_views.h"
#include "alea/core/games/fairy/evaluators.h"
#include "alea/core/games/fairy/views.h"
#include "alea/core/search/game_variant.h"

namespace alea::fairy {
namespace {

class FairyVariant final : public GameVariant<FairyGame, Classic, Material, Risk>,
                           public Views,
                           public ClientViews {
 public:
  FairyVariant(FairyGame own, const std::string& start, const std::string& uci_name)
      : GameVariant(std::move(own)),
        Views(game().rules(), start, uci_name),
        ClientViews(game().rules(), game().indices()) {}

  Rolls WidestRoll() const override {
    const Rules& own = game().rules();
    if (own.roll.size() > kNarrowOutcomes) return Rolls::kWide;
    return own.dice > 0 || own.combat != CombatRule::kCertain ? Rolls::kNarrow : Rolls::kNone;
  }

  std::vector<std::string_view> Heuristics() const override {
    std::vector<std::string_view> names = GameVariant::Heuristics();
    std::erase(names, Risk::kName);
    if (game().rules().dice > 0) names.insert(names.begin(), Risk::kName);
    return names;
  }
};

}  // namespace

std::unique_ptr<Variant> MakeVariant(Rules rules, StartSampler starts, const std::string& start,
                                     const std::string& uci_name) {
  return std::make_unique<FairyVariant>(FairyGame(std::move(rules), std::move(starts)), start,
                                        uci_name);
}

}  // namespace alea::fairy
