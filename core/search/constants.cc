#include "alea/core/search/constants.h"

namespace alea {

std::span<const Constant<MinimaxOptions>> ConstantsOf(const MinimaxOptions& /*options*/) {
  using Options = MinimaxOptions;
  static constexpr Constant<Options> kConstants[] = {
      {"reverse_futility", &Options::reverse_futility, 0, 0.3f},
      {"futility", &Options::futility, 0, 0.4f},
      {"delta", &Options::delta, 0, 0.4f},
      {"pawn", &Options::pawn, 0.05f, 0.5f},
      {"aspiration", &Options::aspiration, 0.01f, 0.15f},
      {"null_move", &Options::null_move, 2, 7},
      {"late_moves", &Options::late_moves, 0, 3},
      {"exchange", &Options::exchange, 20, 200},
      {"reduction", &Options::reduction, 0, 2.5f},
      {"late_reduction", &Options::late_reduction, 0, 1},
      {"surprise_reduction", &Options::surprise_reduction, 0, 1.2f},
      {"surprise_limit", &Options::surprise_limit, 0, 6},
      {"surprise_growth", &Options::surprise_growth, 0, 2},
      {"history", &Options::history, 0, 4},
      {"correction", &Options::correction, 0, 2},
      {"x0", &Options::x0, 0, 1},
      {"x1", &Options::x1, 0, 1},
      {"x2", &Options::x2, 0, 1},
      {"x3", &Options::x3, 0, 1},
      {"x4", &Options::x4, 0, 1},
      {"x5", &Options::x5, 0, 1},
      {"x6", &Options::x6, 0, 1},
      {"x7", &Options::x7, 0, 1},
      {"x8", &Options::x8, 0, 1},
      {"x9", &Options::x9, 0, 1},
  };
  return kConstants;
}

std::span<const Constant<MctsOptions>> ConstantsOf(const MctsOptions& /*options*/) {
  using Options = MctsOptions;
  static constexpr Constant<Options> kConstants[] = {
      {"exploration", &Options::exploration, 0, 1.5f},
      {"swing", &Options::swing, 0, 20},
      {"growth", &Options::growth, 0, 0.5f},
      {"first_play", &Options::first_play, 0, 0.3f},
      {"temperature", &Options::temperature, 0.7f, 2.5f, 0.01f},
      {"focus", &Options::focus, 0, 40},
      {"scale", &Options::scale, 0.5f, 8},
      {"x0", &Options::x0, 0, 1},
      {"x1", &Options::x1, 0, 1},
      {"x2", &Options::x2, 0, 1},
      {"x3", &Options::x3, 0, 1},
  };
  return kConstants;
}

}  // namespace alea
