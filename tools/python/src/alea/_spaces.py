"""What the PettingZoo and Gymnasium environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from alea._native import State, Variant
from alea.errors import InputError

Observation = dict[str, NDArray[Any]]

RENDER_MODES = ["ansi", "human"]
# A feature that a position has several times is counted.
_MOST_COUNT = 4096


def observation_space(game: Variant, actions: int) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, _MOST_COUNT, game.plane_shape, np.float32),
        action_mask=spaces.Box(0, 1, (actions,), np.int8),
    )


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f"render_mode must be 'ansi' or 'human', not {mode!r}")
    return mode


def render(state: State, mode: str | None) -> str | None:
    if mode == "human":
        print(state)
    return str(state) if mode == "ansi" else None


def result_for(side: int, state: State) -> float:
    """0 while the game goes on."""
    return float((state.white_result or 0) * (1 - 2 * side))
