"""Writing record files."""

import os
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

from alea import _native
from alea._files import StrPath
from alea._native import State
from alea.errors import InputError
from alea.games import stored_game
from alea.records import GameRecord
from alea.v1 import record_pb2


class RecordWriter:
    """Writes a new `.alea` file, which every command reads. Each game must replay by its rules."""

    def __init__(self, path: StrPath) -> None:
        if Path(path).suffix != ".alea":
            raise InputError(f"a record file's name ends in .alea, and '{path}' does not")
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        self._writer: _native.RecordWriter | None = _native.RecordWriter(os.fspath(path))
        self._finish = weakref.finalize(self, self._writer.sync)
        self._games = 0

    def add(
        self,
        game: GameRecord | State,
        white_values: Sequence[float] = (),
        policies: Sequence[Mapping[int, float]] = (),
    ) -> None:
        """Adds a record, or a finished state.

        A state may come with what your own search found before each ply: White's value, and a
        weight for each action that it considered.
        """
        if self._writer is None:
            raise InputError("the writer is closed")
        if isinstance(game, State):
            values = [float(value) for value in white_values]
            weights = [{int(a): float(w) for a, w in policy.items()} for policy in policies]
            variant = game.game
            message = record_pb2.Game.FromString(_native.record_of(game, values, weights))
            message.index = self._games
        elif len(white_values) or len(policies):
            raise InputError("a record has its own values and policies")
        else:
            variant, message = stored_game(game.rules.toml), game.to_message()
        self._writer.add(variant, message.SerializeToString())
        self._games += 1

    def flush(self) -> None:
        """Puts the games so far on the disk. Otherwise they wait for a full block."""
        if self._writer is not None:
            self._writer.sync()

    def close(self) -> None:
        self._writer = None
        self._finish()

    def __enter__(self) -> "RecordWriter":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
