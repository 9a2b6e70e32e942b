#include "alea/core/search/constants.h"

namespace alea {

std::span<const Constant<MinimaxOptions>> ConstantsOf(const MinimaxOptions& /*options*/) {
  using Options = MinimaxOptions;
  static constexpr Constant<Options> kConstants[] = {
      {"reverse_futility", &Options::reverse_futility, 0, 0.3f},
      {"futility", &Options::futility, 0, 0.4f},
      {"delta", &Options::delta, 0, 0.4f},
      {"pawn", &Options::pawn, 0.05f, 0.7f},
      {"aspiration", &Options::aspiration, 0.01f, 0.15f},
      {"null_move", &Options::null_move, 2, 7},
      {"probcut", &Options::probcut, 0.05f, 0.4f},
      {"late_moves", &Options::late_moves, 0, 3},
      {"exchange", &Options::exchange, 20, 200},
      {"reduction", &Options::reduction, 0, 2.5f},
      {"late_reduction", &Options::late_reduction, 0, 1.5f},
      {"surprise_reduction", &Options::surprise_reduction, 0, 1.5f},
      {"surprise_limit", &Options::surprise_limit, 0, 6},
      {"surprise_growth", &Options::surprise_growth, 0, 2},
      {"history", &Options::history, 0, 6},
      {"correction", &Options::correction, 0, 2},
  };
  return kConstants;
}

std::span<const Constant<MctsOptions>> ConstantsOf(const MctsOptions& /*options*/) {
  using Options = MctsOptions;
  static constexpr Constant<Options> kConstants[] = {
      {"scale", &Options::scale, 0.5f, 8},
      {"exploration", &Options::exploration, 0, 1.5f},
      {"first_play", &Options::first_play, 0, 0.3f},
      {"temperature", &Options::temperature, 0.7f, 2.5f, 0.01f},
      {"focus", &Options::focus, 0, 40},
  };
  return kConstants;
}

}  // namespace alea
