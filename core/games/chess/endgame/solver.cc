#include "alea/core/games/chess/endgame/solver.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/endgame/table_file.h"
#include "alea/core/games/chess/views.h"
#include "alea/core/util/error.h"

namespace alea::endgame {
namespace {

using BoardPosition = GamePosition<chess::ChessGame>;

// Actions whose values are this close are equally good.
constexpr float kTolerance = 2e-6f;

chess::Rules RulesOf(const Variant& variant) {
  const auto* board = variant.As<chess::Views>();
  if (board == nullptr) {
    throw InputError(
        "only board games with the usual board, pieces and goal can be solved, and {} is not one",
        variant.rules().name);
  }
  chess::Rules rules = board->board_rules();
  if (rules.on_miss != OnMiss::kNothing) {
    throw InputError(
        "only rules in which a miss costs nothing can be solved; leave out combat.on_miss");
  }
  for (const auto& side : rules.health) {
    for (const chess::PieceType type : chess::kPieceTypes) {
      if (side[type] == 1) continue;
      throw InputError("only rules with health 1 can be solved, and in {} a {} has {}",
                       variant.rules().name, chess::kPieceNames[type], side[type]);
    }
  }
  rules.max_plies = std::numeric_limits<int>::max();
  return rules;
}

chess::Piece ThirdMan(const chess::State& state) {
  return state.squares[chess::Lowest(state.Occupied() ^ state.by_type[chess::kKing])];
}

}  // namespace

Solver::Solver(const Variant& variant, SolverOptions options)
    : rules_(RulesOf(variant)), options_(std::move(options)) {}

void Solver::Prepare(chess::Piece man) {
  std::unique_ptr<Table>& slot = tables_[Index(man.owner())][man.type()];
  if (slot) return;
  if (man.type() == chess::kPawn) {
    for (const auto type : {chess::kKnight, chess::kBishop, chess::kRook, chess::kQueen}) {
      Prepare({man.owner(), type});
    }
  }
  auto table = std::make_unique<Table>(rules_, man);
  const std::filesystem::path path = options_.cache / TableFileName(rules_, man);
  if (std::error_code error; !options_.cache.empty() && std::filesystem::exists(path, error)) {
    try {
      LoadTable(path, *table);
      slot = std::move(table);
      return;
    } catch (const Error& failure) {
      options_.warn(fmt::format("{}; computing it again", failure.what()));
    }
  }
  table->Solve([this](const chess::State& state) { return Probe(state).value; }, options_.threads);
  slot = std::move(table);
  try {
    if (!options_.cache.empty()) SaveTable(*slot, path);
  } catch (const Error& failure) {
    options_.warn(fmt::format("the table is not kept: {}", failure.what()));
  }
}

ClockValues::Change Solver::Probe(const chess::State& state) const {
  if (const Verdict verdict = chess::Judge(rules_, state); verdict.IsOver()) {
    return {0, ValueFor(state.mover, WhiteValue(verdict.result))};
  }
  const chess::Piece man = ThirdMan(state);
  return tables_[Index(man.owner())][man.type()]->Probe(state);
}

Solution Solver::Solve(const Position& position) {
  const auto& on_board = static_cast<const BoardPosition&>(position);
  const chess::State& state = on_board.state();
  if (const int men = chess::Count(state.Occupied()); men > 3) {
    throw InputError("only positions of up to 3 men can be solved, and this has {}; use `analyse`",
                     men);
  }
  if (position.Judge().IsOver()) return {.white_value = WhiteValue(position.Judge().result)};
  if (state.castling != 0) throw InputError("the tables hold no right to castle; write '-'");
  Prepare(ThirdMan(state));

  std::vector<float> values;
  // Quiet plies until the value is secured by an attack, a pawn's move or the game's end.
  std::vector<int> waits;
  OutcomeList outcomes;
  for (const chess::Action action : on_board.actions()) {
    on_board.game().Outcomes(state, action, outcomes);
    values.push_back(0);
    waits.push_back(0);
    for (const Branch& branch : outcomes) {
      chess::State next = state;
      chess::Apply(rules_, next, action, branch.outcome);
      const ClockValues::Change after = Probe(next);
      values.back() -= branch.probability * after.value;
      if (next.clock > 0) waits.back() = after.plies_left;
    }
  }

  const float best = std::ranges::max(values);
  Solution solution{.white_value = ValueFor(state.mover, best)};
  const auto haste = [&](size_t action) { return best > 0 ? -waits[action] : waits[action]; };
  for (size_t action = 0; action < values.size(); ++action) {
    solution.action_white_values.push_back(ValueFor(state.mover, values[action]));
    if (values[action] < best - kTolerance) continue;
    if (!solution.best || haste(action) > haste(*solution.best)) solution.best = action;
  }
  return solution;
}

}  // namespace alea::endgame
