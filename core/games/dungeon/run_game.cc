#include "alea/core/games/dungeon/run_game.h"

namespace alea::dungeon {

uint64_t RunGame::Hash(const State& state) {
  const Journey& journey = state.journey;
  uint64_t packed = state.room.gold[Index(Player::kWhite)];
  for (const int part : {static_cast<int>(journey.phase), static_cast<int>(journey.last_battle),
                         int{journey.floor}, int{journey.battles_left}, int{journey.heading.room},
                         static_cast<int>(journey.wares.size() + journey.recruits.size())}) {
    packed = packed << 8 | part;
  }
  return state.room.Hash() + Mix(packed);
}

Verdict RunGame::Judge(const State& state) const {
  if (!InBattle(state)) return {};
  const Verdict battle = battle_.Judge(state.room);
  if (!battle.IsOver() || battle.result == Result::kBlackWins) return battle;
  for (const Tile tile : Tiles(state.room.Team(Player::kBlack))) {
    if (rules().units[state.room.UnitAt(tile).kind].rank == Rank::kBoss) return kOutOfTime;
  }
  const bool is_last = state.room.room == RoomType::kBoss && state.journey.floor == rules().floors;
  return is_last ? kDungeonCleared : Verdict{};
}

void RunGame::Apply(State& state, Action action, Outcome outcome) const {
  if (!InBattle(state)) return ApplyChoice(rules(), state, action);
  battle_.Apply(state.room, action, outcome);
  EndBattle(state);
}

void RunGame::EndBattle(State& state) const {
  const Verdict battle = battle_.Judge(state.room);
  if (!InBattle(state) || !battle.IsOver() || Judge(state).IsOver()) return;
  state.journey.phase = Phase::kDoors;
  state.journey.last_battle = battle.result;
  state.room.mover = Player::kWhite;
}

std::string RunGame::Draw(const State& state, bool colour) const {
  std::string picture = battle_.Draw(state.room, colour);
  if (InBattle(state)) return picture;
  Actions choices;
  ListChoices(rules(), state, choices);
  for (const Action choice : choices) {
    picture +=
        fmt::format("{:<24} {}\n", FormatChoice(rules(), choice), DescribeChoice(rules(), choice));
  }
  return picture;
}

}  // namespace alea::dungeon
