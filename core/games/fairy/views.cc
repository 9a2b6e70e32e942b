#include "alea/core/games/fairy/views.h"

#include <algorithm>
#include <utility>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/pgn_reader.h"
#include "alea/core/games/fairy/fairy_game.h"

namespace alea::fairy {
namespace {

const GamePosition<FairyGame>& AsFairy(const Position& position) {
  return static_cast<const GamePosition<FairyGame>&>(position);
}

}  // namespace

Views::Views(const Rules& rules, std::string start, std::string uci_name)
    : rules_(rules), start_(std::move(start)), uci_name_(std::move(uci_name)) {
  for (int type = 0; type < rules.types(); ++type) {
    if (!rules.pieces[type].is_royal) counted_.push_back(type);
  }
  std::ranges::stable_sort(counted_, {}, [&](int type) { return rules.pieces[type].worth; });
  for (const int type : counted_) names_.emplace_back(rules.pieces[type].name);
}

BoardView::Move Views::MoveOf(const Position& position, Step step) const {
  const GamePosition<FairyGame>& before = AsFairy(position);
  const State& state = before.state();
  const Action action = before.actions()[step.action];
  if (!action.HasSquares() || action.kind() == ActionKind::kSwap) return {state.move_number};
  State after = state;
  Apply(rules_, after, action, step.outcome);
  Move move = {state.move_number, FormatSan(rules_, state, before.actions(), action),
               !step.outcome.IsAttack() ||
                   (step.outcome.damage > 0 && after.squares[action.from()] == kNoMan)};
  if (move.moved && after.in_check && rules_.dice == 0)
    move.san += IsMated(rules_, after) ? '#' : '+';
  return move;
}

// Other programs must refuse a game that they would misread, so only one without dice gets a name
// that they know.
std::vector<PgnTag> Views::StartTags(const Position& start, bool plain) const {
  const bool is_known = plain && rules_.IsOrthodox() && !uci_name_.empty() && uci_name_ != "chess";
  const std::string text = start.Text();
  const size_t extras = std::min({text.find(" damage="), text.find(" phase="), text.size()});
  std::vector<PgnTag> tags = {
      {"Variant", is_known ? uci_name_ : "alea"}, {"SetUp", "1"}, {"FEN", text.substr(0, extras)}};
  if (extras < text.size())
    tags.push_back({std::string(chess::kStateTag), text.substr(extras + 1)});
  return tags;
}

std::vector<int> Views::WhiteSurplus(const Position& position) const {
  const State& state = AsFairy(position).state();
  std::vector<int> surplus(counted_.size());
  std::ranges::transform(counted_, surplus.begin(), [&](int type) {
    return state.counts[MakeMan(Player::kWhite, type)] -
           state.counts[MakeMan(Player::kBlack, type)];
  });
  return surplus;
}

std::vector<int> Views::WhiteCounts(const Position& position) const {
  std::vector<int> counts(counted_.size());
  std::ranges::transform(counted_, counts.begin(), [&](int type) {
    return AsFairy(position).state().counts[MakeMan(Player::kWhite, type)];
  });
  return counts;
}

std::vector<double> Views::UsualWorths() const {
  std::vector<double> worths(counted_.size());
  std::ranges::transform(counted_, worths.begin(),
                         [&](int type) { return rules_.pieces[type].worth.ToDouble(); });
  return worths;
}

EngineView::Shown Views::Show(const Position& position, Limits /*limits*/) const {
  State state = AsFairy(position).state();
  const std::span<const Action> actions = AsFairy(position).actions();
  if (rules_.dice == 0) {
    const auto harm = [&](Action action) {
      const Square royal = state.Royal(Opponent(state.mover));
      if (!action.IsPieceMove() || action.to() != royal) return -1.0;
      return rules_.OddsOf(state.squares[action.from()], action.from(), state.squares[royal], royal)
          .Mean()
          .ToDouble();
    };
    const auto attack = std::ranges::max_element(actions, {}, harm);
    if (harm(*attack) >= 0)
      return {.kind = Kind::kKingAttack, .action = static_cast<size_t>(attack - actions.begin())};
    if (state.phase > Phase::kTranspose) return {Kind::kUnfit};
    if (!HasSafeMove(rules_, state)) return {Kind::kMated};
    state.phase = Phase::kPlay;
    state.wounds = {};
  }
  return {Kind::kPlayable, FormatFen(rules_, state)};
}

bool Views::IsReversible(const Position& position, size_t action) const {
  const State& state = AsFairy(position).state();
  const Action move = AsFairy(position).actions()[action];
  return rules_.dice == 0 && move.kind() == ActionKind::kMove && !IsAttack(state, move) &&
         !rules_.men[state.squares[move.from()]].resets_clock;
}

}  // namespace alea::fairy
