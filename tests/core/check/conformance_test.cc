#include "alea/core/check/conformance.h"

#include <gmock/gmock.h>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"

namespace alea {
namespace {

enum class Fault : uint8_t { kNone, kOdds, kText, kActionText, kFeature, kHash };

class FaultyPosition final : public GamePosition<chess::ChessGame> {
 public:
  FaultyPosition(const Position& sound, Fault fault)
      : GamePosition(dynamic_cast<const GamePosition&>(sound)), fault_(fault) {}

  void Outcomes(size_t action, OutcomeList& outcomes) const override {
    if (fault_ != Fault::kOdds) return GamePosition::Outcomes(action, outcomes);
    outcomes.Reset(6);
    outcomes.Add(Outcome::None(), 5);
  }
  std::string Text() const override { return fault_ == Fault::kText ? "?" : GamePosition::Text(); }
  std::string ActionText(size_t action) const override {
    return GamePosition::ActionText(fault_ == Fault::kActionText ? 0 : action);
  }
  uint64_t Hash() const override { return fault_ == Fault::kHash ? 0 : GamePosition::Hash(); }
  void Encode(LeafBatch& batch) const override {
    GamePosition::Encode(batch);
    if (fault_ == Fault::kFeature) batch.features[0] = game().encoding().features;
  }

 private:
  Fault fault_;
};

TEST(Conformance, NamesTheBrokenPromise) {
  const auto variant = LoadVariant("chess");
  const auto check = [&](Fault fault) {
    return [&, fault] { CheckPosition(*variant, FaultyPosition(*StartOf(*variant, 1, 0), fault)); };
  };
  const auto fails = [](const char* part) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
  };
  EXPECT_NO_THROW(check(Fault::kNone)());
  EXPECT_THAT(check(Fault::kOdds), fails("sum to one"));
  EXPECT_THAT(check(Fault::kText), fails("position's text must read back"));
  EXPECT_THAT(check(Fault::kActionText), fails("action's text must read back"));
  EXPECT_THAT(check(Fault::kFeature), fails("features must be within"));
  EXPECT_THAT(check(Fault::kHash), fails("one hash"));
}

}  // namespace
}  // namespace alea
