// Times uniformly random playouts on the board, as the `rollout` evaluator plays them.
//
//   playouts GAME COUNT

#include <cstdio>
#include <ctime>

#include <fmt/format.h>

#include "alea/core/eval/evaluators.h"
#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

void TimePlayouts(std::string_view name, int count) {
  const std::shared_ptr<const Variant> variant = LoadVariant(name);
  const std::unique_ptr<Position> start = StartOf(*variant, 1, 0);
  const chess::ChessGame& game = dynamic_cast<GamePosition<chess::ChessGame>&>(*start).game();
  Rng rng(1);
  int64_t plies = 0;
  const std::clock_t before = std::clock();
  for (int i = 0; i < count; ++i) plies += PlayRandomly(game, game.Start(rng), rng).plies;
  fmt::print("{{\"plies\": {}, \"seconds\": {}}}\n", plies,
             static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

}  // namespace
}  // namespace alea

int main(int argc, char** argv) {
  try {
    const auto count = argc == 3 ? alea::ParseNumber<int>(argv[2]) : std::nullopt;
    if (!count) throw alea::InputError("usage: playouts GAME COUNT");
    alea::TimePlayouts(argv[1], *count);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
