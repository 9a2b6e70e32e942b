#include "alea/selfplay/records/run_stats.h"

#include <algorithm>

#include "alea/core/game/run_view.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {

void RunStats::Add(const Variant& variant, const v1::Game& game) {
  const auto* run = variant.As<RunView>();
  if (run == nullptr) return;
  const RunProgress end = run->Progress(*Replay(variant, game));
  const Result result = ResultOf(game);
  const int won = result == Result::kWhiteWins ? 1 : 0;
  ++runs;
  finished += won;
  floors.resize(std::max<size_t>(floors.size(), end.floors));
  for (int floor = 0; floor < end.floors_survived; ++floor) {
    ++floors[floor].entered;
    ++floors[floor].survived;
  }
  if (end.floors_survived < end.floors) {
    Floor& last = floors[end.floors_survived];
    ++last.entered;
    last.slain += result == Result::kBlackWins ? 1 : 0;
    last.stalled += result == Result::kDraw ? 1 : 0;
  }
  if (!end.killer.empty()) ++killers[end.killer];
  for (const std::string& item : end.items) {
    ++items[item].runs;
    items[item].finished += won;
  }
}

}  // namespace alea
