"""Alea's searches in process, and games between them."""

import os
import weakref
from dataclasses import dataclass, field

from alea import _native
from alea._arguments import seed_or_new, threads_or_default, within
from alea._evaluators import Evaluator, on_leaves, on_planes
from alea._files import StrPath
from alea._native import State, Variant
from alea.errors import InputError
from alea.games import GameLike, as_variant
from alea.records import GameRecord
from alea.v1 import record_pb2

_MOST_GAMES = 10**9


@dataclass(frozen=True)
class Analysis:
    """What a search found. An agent that does not search gives only the action."""

    action: int
    white_value: float | None
    nodes: int
    depth: int
    policy: dict[int, float] = field(repr=False)
    """The share that search gives each legal action."""
    white_values: dict[int, float] = field(repr=False)
    """Of the actions whose values search knows."""


@dataclass(frozen=True)
class MatchResult:
    """From the first agent's side. `low` and `high` bound the 95% interval of its score."""

    wins: int
    draws: int
    losses: int
    score: float
    low: float
    high: float
    seed: int


class Agent:
    """Any agent of the command line, such as "best:ms=50" or "mcts:sims=200".

    With an `evaluator`, MCTS asks that for its values and logits. It is always called on the thread
    that called the agent. `seed` fixes the random choices of `act` and `analyse`.
    """

    def __init__(
        self,
        spec: str,
        game: GameLike,
        *,
        evaluator: Evaluator | None = None,
        seed: int | None = None,
    ) -> None:
        self.game = as_variant(game)
        # The garbage collector cannot see what the native module holds.
        self._function = None if evaluator is None else on_planes(evaluator)
        function = None if self._function is None else weakref.proxy(self._function)
        self._native = _native.Agent(self.game, spec, seed_or_new(seed), function, on_leaves)

    def __deepcopy__(self, memo: object) -> "Agent":
        """Gymnasium copies an environment's arguments, and the agent must keep its own net."""
        return self

    def __repr__(self) -> str:
        return f"<Agent {self._native.title}>"

    def reseed(self, seed: int) -> None:
        """Makes it as good as new, with this seed."""
        self._native.reseed(seed_or_new(seed))

    def act(self, state: State) -> int:
        return self.analyse(state).action

    def analyse(self, state: State) -> Analysis:
        return Analysis(*self._native.analyse(state))


def as_agent(agent: Agent | str, game: GameLike) -> Agent:
    return agent if isinstance(agent, Agent) else Agent(agent, game)


def _game_of(first: Agent) -> Variant:
    if not isinstance(first, Agent):
        raise InputError(f"the first agent gives the game, so write alea.Agent({first!r}, game)")
    return first.game


def play_games(
    white: Agent,
    black: Agent | str | None = None,
    *,
    games: int,
    seed: int | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
) -> list[GameRecord]:
    """Plays as `alea selfplay` does. Without `black`, `white` plays both sides.

    `out` is a folder without records. It gets each finished game, even if the call then raises.
    """
    other = as_agent(white if black is None else black, _game_of(white))
    played = _native.play_games(*_series(white, other, games, seed_or_new(seed), threads, out))
    rules = record_pb2.Rules(name=white.game.name, toml=white.game.toml)
    return [GameRecord.from_message(rules, record_pb2.Game.FromString(game)) for game in played]


def play_match(
    first: Agent,
    second: Agent | str,
    *,
    games: int = 100,
    seed: int | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
) -> MatchResult:
    """Plays each start twice, with the sides changed, so an odd number of `games` rounds up."""
    seed = seed_or_new(seed)
    other = as_agent(second, _game_of(first))
    return MatchResult(*_native.play_match(*_series(first, other, games, seed, threads, out)), seed)


def _series(
    first: Agent, second: Agent, games: int, seed: int, threads: int | None, out: StrPath | None
) -> tuple[_native.Agent, _native.Agent, int, int, int, str | None]:
    return (
        first._native,
        second._native,
        within("games", games, 1, _MOST_GAMES),
        seed,
        threads_or_default(threads, first._native.is_batched or second._native.is_batched),
        None if out is None else os.path.abspath(out),
    )
