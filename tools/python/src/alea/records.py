"""Record files, as NumPy arrays. docs/formats.md specifies them."""

import os
import struct
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import google_crc32c
import numpy as np
import zstandard
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from alea._files import StrPath, find_files, open_file
from alea._wire import has_more_fields
from alea.errors import InputError
from alea.leaves import starts_of
from alea.v1 import record_pb2

_MAGIC = b"ALEA"
_HEADER = struct.Struct("<4s5I")
_VERSION = 1
_MAX_BLOCK_BYTES = 32 << 20
_MAX_BLOCK_GAMES = 1 << 16
_MAX_BLOCK_FIELDS = 1 << 21
_POLICY_SCALE = 1000
_WHITE_RESULTS = {
    record_pb2.RESULT_UNSPECIFIED: None,
    record_pb2.RESULT_WHITE_WINS: 1,
    record_pb2.RESULT_BLACK_WINS: -1,
    record_pb2.RESULT_DRAW: 0,
}


@dataclass(frozen=True, eq=False)
class GameRecord:
    """One whole game. Its arrays have an entry for each ply, but for the policy's."""

    rules: record_pb2.Rules = field(repr=False)
    seed: int
    index: int
    white: record_pb2.Player = field(repr=False)
    black: record_pb2.Player = field(repr=False)
    start: str
    white_result: int | None
    """1, 0 or -1. None for an imported game that was not played to an end."""
    reason: str
    played_on: bool
    """It went on past a draw that nobody claimed."""
    tags: dict[str, str]
    actions: NDArray[np.uint32]
    outcomes: NDArray[np.uint32]
    """0 if the action was no attack, else 1 + damage + 256 * mark."""
    white_values: NDArray[np.float32]
    """The search's value before the roll. NaN for a ply that was not searched."""
    white_lucks: NDArray[np.float32]
    policy_starts: NDArray[np.int64]
    """Ply i has the next two arrays' entries from policy_starts[i] up to policy_starts[i + 1]."""
    policy_actions: NDArray[np.uint32]
    policy_shares: NDArray[np.float32]
    """A searched ply's sum to 1."""

    def __len__(self) -> int:
        return len(self.actions)

    def policy(self, ply: int) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
        """The actions that search considered at a ply, and their shares."""
        ply = range(len(self))[ply]
        part = slice(self.policy_starts[ply], self.policy_starts[ply + 1])
        return self.policy_actions[part], self.policy_shares[part]

    @staticmethod
    def from_message(rules: record_pb2.Rules, game: record_pb2.Game) -> "GameRecord":
        return _to_record(rules, game, "the record")

    def to_message(self) -> record_pb2.Game:
        results = {value: result for result, value in _WHITE_RESULTS.items()}
        game = record_pb2.Game(
            seed=self.seed,
            index=self.index,
            white=self.white,
            black=self.black,
            start=self.start,
            actions=self.actions.tolist(),
            outcomes=self.outcomes.tolist(),
            result=results[self.white_result],
            reason=self.reason,
            played_on=self.played_on,
            tags=[record_pb2.Tag(name=name, value=value) for name, value in self.tags.items()],
        )
        if len(self.policy_actions) > 0:
            sizes = np.diff(self.policy_starts)
            weights = np.rint(self.policy_shares * _POLICY_SCALE).clip(1).astype(np.uint32)
            game.white_values.extend(np.where(sizes > 0, self.white_values, 0).tolist())
            game.white_lucks.extend(self.white_lucks.tolist())
            game.policy_sizes.extend(sizes.tolist())
            game.policy_actions.extend(self.policy_actions.tolist())
            game.policy_weights.extend(weights.tolist())
        return game


@dataclass
class Damage:
    """Bytes of a record file that hold no readable block."""

    path: Path
    offset: int
    size: int
    torn: bool
    """The file ends inside a block, as after a crash. Otherwise the bytes are corrupt."""
    foreign: bool = False
    """Nothing in the file looks like a block."""

    def __str__(self) -> str:
        if self.foreign:
            return f"'{self.path}' is not an Alea record file"
        state = "cut short" if self.torn else "corrupt (checksum mismatch)"
        return (
            f"'{self.path}' is {state}: "
            f"{self.size} bytes from byte {self.offset} hold no whole block"
        )


class DamageWarning(UserWarning):
    """Some games could not be read."""


def _warn(damage: Damage) -> None:
    warnings.warn(str(damage), DamageWarning, stacklevel=4)


def read_games(
    paths: StrPath | Iterable[StrPath], on_damage: Callable[[Damage], object] = _warn
) -> Iterator[GameRecord]:
    """Streams the games of record files, or of the folders that hold them.

    Damage costs only the blocks that it touches. `on_damage` hears of it, and may raise.
    Raises `InputError` for a missing path, a later format, a block over the limits, or a game
    whose columns are unsound.
    """
    files = find_files(paths, ".alea")
    return (
        _to_record(batch.rules, game, path)
        for path in files
        for batch in _read_blocks(path, on_damage)
        for game in batch.games
    )


def _read_blocks(
    path: Path, on_damage: Callable[[Damage], object]
) -> Iterator[record_pb2.GameBatch]:
    with open_file(path) as file:
        end = file.seek(0, os.SEEK_END)
        offset = 0
        damage = None
        looks_ours = False
        while offset < end:
            file.seek(offset)
            header = file.read(_HEADER.size)
            has_magic = _MAGIC.startswith(header[: len(_MAGIC)])
            fields = _parse_header(header, path)
            looks_ours = looks_ours or fields is not None or (has_magic and offset == 0)
            if fields is None:
                torn = has_magic and len(header) < _HEADER.size
                resume = _find_magic(file, offset + 1, end)
            else:
                stored_size, message_size, checksum = fields
                payload = file.read(stored_size)
                torn = len(payload) < stored_size
                resume = offset + _HEADER.size
                batch = None if torn else _unpack(payload, message_size, checksum, path)
                if batch is not None:
                    if damage:
                        on_damage(damage)
                    damage = None
                    offset = resume + stored_size
                    yield batch
                    continue
            damage = damage or Damage(path, offset, 0, torn)
            damage.size = resume - damage.offset
            offset = resume
        if damage:
            damage.foreign = not looks_ours
            on_damage(damage)


def _parse_header(header: bytes, path: Path) -> tuple[int, int, int] | None:
    """The payload's two sizes and its checksum, or None if this is no sound header."""
    if len(header) < _HEADER.size:
        return None
    magic, version, stored_size, message_size, checksum, own_checksum = _HEADER.unpack(header)
    if magic != _MAGIC or own_checksum != google_crc32c.value(header[:-4]):
        return None
    if version != _VERSION:
        raise InputError(
            f"'{path}' has record format {version}, and this release reads {_VERSION}; upgrade Alea"
        )
    if max(stored_size, message_size) > _MAX_BLOCK_BYTES:
        raise InputError(f"'{path}' has a block over the limit of {_MAX_BLOCK_BYTES >> 20} MiB")
    return stored_size, message_size, checksum


def _find_magic(file: BinaryIO, offset: int, end: int) -> int:
    """Where the next header may start, or `end`."""
    step = 1 << 16
    for start in range(offset, end, step):
        file.seek(start)
        if (found := file.read(step + len(_MAGIC) - 1).find(_MAGIC)) >= 0:
            return min(start + found, end)
    return end


def _unpack(payload: bytes, size: int, checksum: int, path: Path) -> record_pb2.GameBatch | None:
    if google_crc32c.value(payload) != checksum:
        return None
    try:
        # As a stream, since the frame could claim any size.
        message = zstandard.ZstdDecompressor().stream_reader(payload).read(size + 1)
        if len(message) != size:
            return None
        _check_fields(message, path)
        return record_pb2.GameBatch.FromString(message)
    except (zstandard.ZstdError, DecodeError):
        return None


def _check_fields(message: bytes, path: Path) -> None:
    # One of the block's own fields is its rules.
    if has_more_fields(message, _MAX_BLOCK_GAMES + 1) or has_more_fields(
        message, _MAX_BLOCK_FIELDS, record_pb2.GameBatch.DESCRIPTOR
    ):
        raise InputError(
            f"{path}: a block is over the limit of {_MAX_BLOCK_GAMES:,} games "
            f"or {_MAX_BLOCK_FIELDS:,} fields"
        )


def _to_record(rules: record_pb2.Rules, game: record_pb2.Game, path: StrPath) -> GameRecord:
    plies = len(game.actions)
    values = np.array(game.white_values, np.float32)
    lucks = np.array(game.white_lucks, np.float32)
    sizes = np.array(game.policy_sizes, np.int64)
    weights = np.array(game.policy_weights, np.float32)
    if not (
        len(game.outcomes) == plies
        and len(values) in (0, plies)
        and len(values) == len(lucks) == len(sizes)
        and len(game.policy_actions) == len(weights) == sizes.sum()
    ):
        raise InputError(f"{path}: game {game.index}: its columns differ in length")
    if not (
        (abs(values) <= 1).all()
        and (abs(lucks) <= 2).all()
        and ((weights >= 1) & (weights <= _POLICY_SCALE)).all()
        and game.result in _WHITE_RESULTS
    ):
        raise InputError(f"{path}: game {game.index}: a value is out of range or not a number")

    if len(values) == 0:
        values, lucks = np.zeros(plies, np.float32), np.zeros(plies, np.float32)
        sizes = np.zeros(plies, np.int64)
    values[sizes == 0] = np.nan
    ply_of_entry = np.repeat(np.arange(plies), sizes)
    totals = np.bincount(ply_of_entry, weights, plies).astype(np.float32)
    return GameRecord(
        rules=rules,
        seed=game.seed,
        index=game.index,
        white=game.white,
        black=game.black,
        start=game.start,
        white_result=_WHITE_RESULTS[game.result],
        reason=game.reason,
        played_on=game.played_on,
        tags={tag.name: tag.value for tag in game.tags},
        actions=np.array(game.actions, np.uint32),
        outcomes=np.array(game.outcomes, np.uint32),
        white_values=values,
        white_lucks=lucks,
        policy_starts=starts_of(sizes),
        policy_actions=np.array(game.policy_actions, np.uint32),
        policy_shares=weights / totals[ply_of_entry],
    )
