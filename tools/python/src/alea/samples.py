"""The files of `alea records encode`: a net's inputs and targets for each ply."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alea._files import StrPath, find_files, parse_tensors, read_file
from alea.errors import InputError
from alea.leaves import Leaves, Rows, entries_of
from alea.v1.rules_service_pb2 import GameSpec

_MAX_FILE_BYTES = 8 << 30
_OF_POSITION = ("mover_values", "mover_results", "white_to_act", "played", "game_indices", "plies")
_OF_ACTION = ("actions", "policy")
# Version 1 of the built-in encodings has none.
_SECONDS = ("second_slots", "second_classes")


@dataclass(frozen=True, eq=False)
class Samples:
    """Positions, with what a net should say of them."""

    metadata: dict[str, str] = field(repr=False)
    """The game and its encoding, with the sizes `features`, `slots` and `classes`."""
    leaves: Leaves
    mover_values: NDArray[np.float32]
    """For each position: the value target, for the player to act."""
    mover_results: NDArray[np.float32]
    """For each position: the game's result for that player."""
    white_to_act: NDArray[np.bool_]
    played: NDArray[np.uint32]
    """For each position: which of its legal actions was played, from 0."""
    game_indices: NDArray[np.uint64]
    plies: NDArray[np.uint32]
    actions: NDArray[np.uint32]
    """For each legal action, laid out by `leaves.action_starts`: its code."""
    policy: NDArray[np.float32]
    """For each legal action: the policy target."""

    def __len__(self) -> int:
        return len(self.leaves)

    def __getitem__(self, rows: Rows) -> "Samples":
        """Some of the positions, by a slice, indices or a mask."""
        entries, _ = entries_of(self.leaves.action_starts, rows)
        return Samples(
            self.metadata,
            self.leaves[rows],
            **{name: getattr(self, name)[rows] for name in _OF_POSITION},
            **{name: getattr(self, name)[entries] for name in _OF_ACTION},
        )

    def batches(self, size: int, rng: np.random.Generator | None = None) -> Iterator["Samples"]:
        """Every position once: shuffled by `rng`, or else in order."""
        order = rng.permutation(len(self)) if rng else np.arange(len(self))
        return (self[order[start : start + size]] for start in range(0, len(self), size))


def read_samples(paths: StrPath | Iterable[StrPath]) -> Iterator[Samples]:
    """Reads sample files, or the folders that hold them, a file at a time."""
    return map(_read_file, find_files(paths, ".safetensors"))


def _read_file(path: Path) -> Samples:
    metadata, tensors = parse_tensors(read_file(path, _MAX_FILE_BYTES), "samples", f"'{path}'")
    try:
        seconds: dict[str, Any] = {name: tensors[name] for name in _SECONDS if name in tensors}
        leaves = Leaves(
            tensors["features"],
            tensors["feature_starts"].astype(np.int64),
            tensors["slots"],
            tensors["classes"],
            tensors["action_starts"].astype(np.int64),
            **seconds,
        )
        samples = Samples(
            metadata, leaves, **{name: tensors[name] for name in _OF_POSITION + _OF_ACTION}
        )
    except KeyError as error:
        raise InputError(f"'{path}' lacks the tensor {error}") from None
    of_actions = [tensors[name] for name in ("slots", "classes", *_OF_ACTION)]
    of_actions += [leaves.second_slots, leaves.second_classes]
    if not (
        _divides(leaves.feature_starts, [leaves.features])
        and _divides(leaves.action_starts, of_actions)
        and leaves.action_starts.shape == leaves.feature_starts.shape
        and all(tensors[name].shape == (len(leaves),) for name in _OF_POSITION)
    ):
        raise InputError(f"the tensors of '{path}' do not line up")
    if "rules" not in metadata:
        raise InputError(f"'{path}' lacks the metadata 'rules'")
    return replace(samples, leaves=leaves.of_game(GameSpec(toml=metadata["rules"])))


def _divides(starts: NDArray[np.int64], columns: list[NDArray[Any]]) -> bool:
    """Whether `starts` cut each of the columns into runs, from its start to its end."""
    return (
        starts.ndim == 1
        and starts[:1].tolist() == [0]
        and bool((starts[:-1] <= starts[1:]).all())
        and all(column.shape == (starts[-1],) for column in columns)
    )
