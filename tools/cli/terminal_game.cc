#include "alea/tools/cli/terminal_game.h"

#include <fmt/ranges.h>

#include "alea/core/game/outcome_text.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

constexpr const char* kHelp = "Type an action, or: moves (lists them), board, resign, quit.\n";

std::string Odds(const Position& position, const OutcomeList& outcomes, bool has_attacks) {
  std::vector<std::string> parts;
  for (const Branch& branch : outcomes) {
    parts.push_back(fmt::format("{} {} ({})",
                                DescribeOutcome(position, branch.outcome, has_attacks),
                                Percent(branch.probability), outcomes.Chance(branch).ToString()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

class Sitting {
 public:
  explicit Sitting(const TerminalGame& game)
      : game_(game),
        has_attacks_(game.variant.HasAttacks()),
        position_(StartOf(game.variant, game.seed, game.index)),
        dice_(Rng::For(game.seed, game.index, Stream::kDice)),
        search_{Rng::For(game.seed, game.index, Stream::kWhiteSearch),
                Rng::For(game.seed, game.index, Stream::kBlackSearch)} {
    agents_[Index(Opponent(game.side))].emplace(game.opponent);
    if (game.stand_in != nullptr) agents_[Index(game.side)].emplace(*game.stand_in);
  }

  std::optional<Verdict> Play() {
    Show(fmt::format("\nYou play {}. {}", Name(game_.side), kHelp));
    Decision decision;
    while (!position_->Judge().IsOver()) {
      const int mover = Index(position_->ToAct());
      if (IsOnlyARoll()) {
        Roll(0);
      } else if (agents_[mover]) {
        agents_[mover]->Decide({*position_, search_[mover], {}}, decision);
        Roll(decision.action);
      } else if (const std::optional<size_t> action = Ask()) {
        Roll(*action);
      } else {
        if (!resigned_) return std::nullopt;
        return Verdict{WinFor(Opponent(game_.side)), "resignation"};
      }
    }
    ShowPosition();
    return position_->Judge();
  }

 private:
  void Show(std::string_view text) const {
    if (game_.stand_in == nullptr) game_.show(text);
  }

  // Nobody need be asked to roll a turn's dice.
  bool IsOnlyARoll() const {
    OutcomeList outcomes;
    position_->Outcomes(0, outcomes);
    return position_->Actions().size() == 1 && outcomes[0].outcome.IsDice();
  }

  void ShowPosition() const {
    Show('\n' + position_->Draw(game_.colour));
    OutcomeList outcomes;
    for (size_t action = 0; action < position_->Actions().size(); ++action) {
      position_->Outcomes(action, outcomes);
      if (outcomes.size() == 1 || outcomes[0].outcome.IsDice()) continue;
      Show(fmt::format("  {}: {}\n", position_->ActionText(action),
                       Odds(*position_, outcomes, has_attacks_)));
    }
  }

  // Nothing if the person leaves the game.
  std::optional<size_t> Ask() {
    ShowPosition();
    std::vector<std::string> legal(position_->Actions().size());
    for (size_t i = 0; i < legal.size(); ++i) legal[i] = position_->ActionText(i);
    for (std::optional<std::string_view> line; Show("> "), (line = game_.keyboard.Next());) {
      const std::string_view typed = *line;
      const std::string word = Lower(typed);
      resigned_ = word == "resign";
      if (resigned_ || word == "quit") return std::nullopt;
      if (word == "moves") {
        Show(fmt::format("{}\n", fmt::join(legal, " ")));
      } else if (word == "board") {
        ShowPosition();
      } else if (word.empty() || word == "help") {
        Show(kHelp);
      } else if (const std::optional<size_t> action = position_->FindAction(typed)) {
        return action;
      } else {
        const std::vector<std::string_view> names(legal.begin(), legal.end());
        const std::optional<std::string_view> intended = Intended(word, names);
        const std::string hint = intended ? fmt::format("; the nearest is {}", *intended) : "";
        Show(fmt::format("{} is not legal{}.\n{}", Quoted(typed), hint, kHelp));
      }
    }
    Show("\n");
    return std::nullopt;
  }

  void Roll(size_t action) {
    OutcomeList outcomes;
    position_->Outcomes(action, outcomes);
    const Branch& rolled = outcomes[outcomes.Roll(dice_)];
    std::string line =
        fmt::format("{} plays {}", Name(position_->ToAct()), position_->ActionText(action));
    if (outcomes.size() > 1) {
      line += fmt::format(": {}, a chance of {}",
                          DescribeOutcome(*position_, rolled.outcome, has_attacks_),
                          Percent(rolled.probability));
    }
    Show(line + '\n');
    position_->Apply(action, rolled.outcome);
  }

  const TerminalGame& game_;
  const bool has_attacks_;
  std::unique_ptr<Position> position_;
  Rng dice_;
  // By player, as are the agents. The person has none.
  std::array<Rng, 2> search_;
  std::array<std::optional<SoloAgent>, 2> agents_;
  bool resigned_ = false;
};

}  // namespace

std::optional<Verdict> PlayInTerminal(const TerminalGame& game) { return Sitting(game).Play(); }

}  // namespace alea::cli
