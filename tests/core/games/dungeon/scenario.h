#pragma once

// Battles set up from text, for tests of single rules.

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "alea/core/game/game_position.h"
#include "alea/core/game/steps.h"
#include "alea/core/games/dungeon/room_variant.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/conformance.h"
#include "alea/tests/support/helpers.h"

namespace alea::dungeon {

inline constexpr std::string_view kOpenRoom = "10/10/10/10/10/10/10/10/10/10";

inline const Rules& RulesOf(const Variant& variant) {
  return dynamic_cast<const RoomVariant&>(variant).game().rules();
}

class Scenario {
 public:
  // `text` is a position, from which the rows may be left out for a room without walls.
  explicit Scenario(std::string_view text, std::string_view combat = "certain",
                    const std::vector<std::string>& overrides = {})
      : variant_(LoadVariant(fmt::format("pawngeon-room+{}", combat), overrides)),
        position_(variant_->Parse(text[1] == ' ' ? fmt::format("{} {}", kOpenRoom, text)
                                                 : std::string(text))) {}

  const Position& position() const { return *position_; }
  const State& state() const {
    return dynamic_cast<const GamePosition<BattleGame>&>(*position_).state();
  }

  Scenario& Play(std::string_view steps) {
    PlaySteps(*position_, steps);
    return *this;
  }

  bool Can(std::string_view action) const { return position_->FindAction(action).has_value(); }

  // What follows `prefix` in each legal action that starts with it, sorted.
  std::string After(std::string_view prefix) const {
    std::vector<std::string> ends;
    for (size_t i = 0; i < position_->Actions().size(); ++i) {
      const std::string text = position_->ActionText(i);
      if (text.starts_with(prefix)) ends.push_back(text.substr(prefix.size()));
    }
    std::ranges::sort(ends);
    return Join(ends);
  }

  // The units and items, as the position's text has them.
  std::string Things() const {
    const std::string text = position_->Text();
    std::vector<std::string> things;
    for (const std::string_view word : Words(text)) {
      if (word.find('@') != word.npos) things.emplace_back(word);
    }
    return Join(things);
  }

  // ":0=1/4 :1=3/4", with a star after a shared outcome.
  std::string Odds(std::string_view action) const {
    OutcomeList outcomes;
    position_->Outcomes(position_->FindAction(action).value(), outcomes);
    std::vector<std::string> odds;
    for (const Branch& branch : outcomes) {
      odds.push_back(fmt::format("{}={}{}", branch.outcome.Suffix(),
                                 outcomes.Chance(branch).ToString(), branch.shared ? "*" : ""));
    }
    return Join(odds);
  }

 private:
  static std::string Join(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
    return text;
  }

  std::shared_ptr<const Variant> variant_;
  std::unique_ptr<Position> position_;
};

}  // namespace alea::dungeon
