"""Any of Alea's games as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from alea import _spaces
from alea._arguments import seed_or_new
from alea.games import GameLike, as_variant

_SIDES = ("white", "black")


class Env(AECEnv):  # type: ignore[misc]
    """The agents are "white" and "black", and their turns need not alternate.

    Both observe the position as the player to act sees it. The other's mask is empty.
    """

    metadata = {"name": "alea_v0", "render_modes": _spaces.RENDER_MODES, "is_parallelizable": False}

    def __init__(self, game: GameLike, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = as_variant(game)
        self.render_mode = _spaces.checked_render_mode(render_mode)
        self.possible_agents = list(_SIDES)
        actions = self.game.action_count
        self.observation_spaces = {a: _spaces.observation_space(self.game, actions) for a in _SIDES}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(actions) for agent in _SIDES
        }
        self._seed, self._index = seed_or_new(None), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Without a seed, it starts the next game of the last seed's series."""
        if seed is not None:
            self._seed, self._index = seed_or_new(seed), 0
        self.position = self.game.new_state(self._seed, self._index)
        self._index += 1
        self.agents = list(_SIDES)
        self.truncations = dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SIDES}
        self._take_stock()

    def observe(self, agent: str) -> _spaces.Observation:
        mask = self.position.mask() & (agent == _SIDES[self.position.to_act])
        return {"observation": self.position.planes(), "action_mask": mask.view(np.int8)}

    def step(self, action: int) -> None:
        if self.position.is_over:
            self._was_dead_step(action)
            return
        self.position.apply(action)
        self._take_stock()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return _spaces.render(self.position, self.render_mode)

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _take_stock(self) -> None:
        self.agent_selection = _SIDES[self.position.to_act]
        self.terminations = dict.fromkeys(_SIDES, self.position.is_over)
        self.rewards = {a: _spaces.result_for(side, self.position) for side, a in enumerate(_SIDES)}
        # Only a game's last step has rewards.
        self._cumulative_rewards = dict(self.rewards)


def env(game: GameLike, render_mode: str | None = None) -> AECEnv:
    return OrderEnforcingWrapper(Env(game, render_mode))
