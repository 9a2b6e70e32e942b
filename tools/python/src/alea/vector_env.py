"""Many games that step together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from alea import _native
from alea._arguments import seed_or_new, threads_or_default, within
from alea._native import State
from alea.agents import Agent, as_agent
from alea.errors import InputError
from alea.games import GameLike, as_variant

_MOST_GAMES = 65_536
_MOST_OPPONENTS = 4096


class Batch(NamedTuple):
    """A row for each game. The arrays are new, so later steps leave them alone."""

    planes: NDArray[np.float32]
    """As the player to act sees the position. It has no planes if the environment is sparse."""
    masks: NDArray[np.bool_]
    to_act: NDArray[np.int8]
    """0 for White and 1 for Black."""
    rewards: NDArray[np.float32]
    """The result of a game that has just ended, for whoever made the step. Otherwise 0."""
    dones: NDArray[np.bool_]
    """The game ended, and the other arrays show the next one."""
    features: NDArray[np.int64]
    """If the environment is sparse: the inputs that are on, end to end."""
    feature_starts: NDArray[np.int64]
    """Game i has the features from feature_starts[i] up to feature_starts[i + 1]."""


class VectorEnv:
    """Steps `count` games at once, and starts a new game in place of each that ends.

    Without an `opponent` you play both sides. With one you play `side`, which is 0 for White and 1
    for Black, or else each in turn. One seed gives the same games on any number of threads.
    """

    def __init__(
        self,
        game: GameLike,
        count: int,
        seed: int | None = None,
        *,
        opponent: Agent | str | None = None,
        side: int | None = None,
        sparse: bool = False,
        threads: int | None = None,
    ) -> None:
        self.game = as_variant(game)
        self.seed = seed_or_new(seed)
        self._count = within("count", count, 1, _MOST_OPPONENTS if opponent else _MOST_GAMES)
        self._has_begun = False
        if side is not None and opponent is None:
            raise InputError("side needs an opponent; without one you play both sides")
        self._opponent = None if opponent is None else as_agent(opponent, self.game)
        other = None if self._opponent is None else self._opponent._native
        self._native = _native.VectorEnv(
            self.game,
            self._count,
            threads_or_default(threads, other is not None and other.is_batched),
            bool(sparse),
            other,
            None if side is None else within("side", side, 0, 1),
        )

    def __len__(self) -> int:
        return self._count

    def reset(self, seed: int | None = None) -> Batch:
        """Starts the games of `seed`. Without one, each reset after the first brings new games."""
        if seed is not None:
            self.seed = seed_or_new(seed)
        elif self._has_begun:
            self.seed = int(np.random.SeedSequence(self.seed).generate_state(1, np.uint64)[0])
        self._has_begun = True
        return Batch(*self._native.reset(self.seed))

    def step(self, actions: ArrayLike) -> Batch:
        """Plays an action in each game. If one is not legal it raises, and plays none."""
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu":
            raise InputError(f"the actions must be integers, not {numbers.dtype}")
        return Batch(*self._native.step(np.asarray(numbers, np.int64, order="C")))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game."""
        return self._native.random_actions()

    def state(self, index: int) -> State:
        """A copy of one of the games."""
        return self._native.state(range(self._count)[index])
