"""Rules in process."""

import copyreg
import functools
import json
import os
import warnings
from collections.abc import Mapping, Sequence

from alea import _native
from alea._files import StrPath
from alea._native import State, Variant

GameLike = Variant | StrPath


def load_game(
    name_or_file: StrPath, overrides: Mapping[str, object] | Sequence[str] = ()
) -> Variant:
    """Takes what `--game` does. `overrides` are as for `--set`: "KEY=VALUE" each, or a mapping."""
    if isinstance(overrides, Mapping):
        overrides = [f"{key}={_as_setting(value)}" for key, value in overrides.items()]
    elif isinstance(overrides, str):
        overrides = [overrides]
    game = _native.load_game(os.fspath(name_or_file), overrides)
    for warning in game._warnings:
        warnings.warn(warning, stacklevel=2)
    return game


def _as_setting(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool | list | tuple) else str(value)


def as_variant(game: GameLike) -> Variant:
    return game if isinstance(game, Variant) else load_game(game)


@functools.lru_cache(maxsize=64)
def stored_game(toml: str) -> Variant:
    """The game of a record's or a pickle's rules."""
    return _native.load_rules(toml)


def _restore_state(game: Variant, start: str, history: list[str], dice: int) -> State:
    state = game._restore(start, dice)
    for step in history:
        state.apply(step)
    return state


copyreg.pickle(Variant, lambda game: (stored_game, (game.toml,)))
copyreg.pickle(State, lambda it: (_restore_state, (it.game, it.start, it.history, it._dice)))
