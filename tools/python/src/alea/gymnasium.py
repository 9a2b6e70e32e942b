"""Any of Alea's games as a Gymnasium environment, against a built-in agent."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from alea import _spaces
from alea._arguments import within
from alea.agents import Agent, as_agent
from alea.errors import InputError
from alea.games import GameLike, as_variant

_ID = "alea/Game-v0"
_MOST_IDLE_GAMES = 1000


class _Actions(gymnasium.spaces.Discrete[np.int64]):
    """Without a mask, a sample is the last action, since no other is always legal."""

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None:
            return np.int64(int(self.n) - 1)
        return super().sample(mask, probability)


class Env(gymnasium.Env[_spaces.Observation, np.int64]):
    """You play `side`, which is 0 for White and 1 for Black, or else one drawn for each game.

    It has one action more than the game: the last plays a legal action at random.
    """

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 2}

    def __init__(
        self,
        game: GameLike,
        opponent: Agent | str = "best:nodes=200",
        side: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.game = as_variant(game)
        self.render_mode = _spaces.checked_render_mode(render_mode)
        self.observation_space = _spaces.observation_space(self.game, self.game.action_count + 1)
        self.action_space = _Actions(self.game.action_count + 1)
        self._opponent = as_agent(opponent, self.game)
        self._fixed_side = None if side is None else within("side", side, 0, 1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_spaces.Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(_MOST_IDLE_GAMES):
            game_seed, search_seed, side = self.np_random.integers(2**63, size=3).tolist()
            self.side = side % 2 if self._fixed_side is None else self._fixed_side
            self.position = self.game.new_state(game_seed)
            self._opponent.reseed(search_seed)
            observation = self._await_turn()
            if not self.position.is_over:
                return observation, {"side": self.side}
        raise InputError(f"{_MOST_IDLE_GAMES} games in a row ended before your first move")

    def step(
        self, action: np.int64
    ) -> tuple[_spaces.Observation, float, bool, bool, dict[str, Any]]:
        if not self.position.is_over and action == self.game.action_count:
            action = self.np_random.choice(self.position.legal_actions())
        self.position.apply(action)
        observation = self._await_turn()
        reward = _spaces.result_for(self.side, self.position)
        return observation, reward, self.position.is_over, False, {"side": self.side}

    def action_masks(self) -> NDArray[np.bool_]:
        """The game's own legal actions, under the name that maskable learners look for."""
        return np.append(self.position.mask(), False)

    def render(self) -> Any:
        return _spaces.render(self.position, self.render_mode)

    def _await_turn(self) -> _spaces.Observation:
        while not self.position.is_over and self.position.to_act != self.side:
            self.position.apply(self._opponent.act(self.position))
        if self.render_mode == "human":
            self.render()
        mask = self.action_masks().view(np.int8)
        return {"observation": self.position.planes(), "action_mask": mask}


def env(game: GameLike, **options: Any) -> gymnasium.Env[_spaces.Observation, np.int64]:
    """Takes the arguments of `Env`."""
    return gymnasium.make(_ID, game=game, **options)


gymnasium.register(_ID, f"{__name__}:Env")
