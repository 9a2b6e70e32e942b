#include "alea/service/learner/local_player.h"

#include <optional>
#include <utility>

namespace alea {

int LocalPlayer::PlayOne(const std::stop_token& stop) {
  GameIntake& intake = learner_.intake();
  std::optional<v1::FetchWorkResponse> work;
  const std::optional<Rounds::Turn> turn = learner_.rounds().Next();
  if (turn) {
    const Rounds::Round& round = turn->round;
    work.emplace().set_first_index(turn->index);
    lineup_.Fill({round.first, 1, round.model->info().id, round.past->info().id}, 1,
                 /*is_local=*/true, *work);
  } else if (!learner_.rounds().IsOn()) {
    work = intake.AssignLocal();
  }
  if (!work || stop.stop_requested()) return 0;

  const auto find_net = [&](const std::string& id) {
    if (turn && id.empty()) return turn->round.model->evaluator;
    if (turn && id == turn->round.past->info().id) return turn->round.past->evaluator;
    return learner_.models().Find(id)->evaluator;
  };
  const AgentSpec* opponent =
      work->opponents().empty() ? nullptr : lineup_.LocalOpponent(work->opponents(0).agent());
  std::optional<v1::Game> game =
      PlayAlone(pool_, reader_.GameOf(variant_, *work, 0, find_net, opponent), stop);
  if (!game) return 0;
  const int plies = game->actions_size();
  if (plies == 0) throw InputError("game {} is over before it begins", game->index());
  PackedGame packed = intake.Pack(*game);
  if (turn) {
    learner_.rounds().Finish(*std::move(game), std::move(packed));
  } else {
    v1::GameBatch batch;
    *batch.add_games() = *std::move(game);
    intake.Store(batch, {&packed, 1});
  }
  return plies;
}

}  // namespace alea
