"""Positions as a net reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from alea.v1 import evaluation_service_pb2, rules_service_pb2

Rows = slice | Sequence[int] | NDArray[np.integer[Any]] | NDArray[np.bool_]

# As a `model_id`: no one model fits, so a server refuses to choose.
_NO_MODEL = "none"


def _none() -> NDArray[np.uint16]:
    return np.zeros(0, np.uint16)


def starts_of(counts: ArrayLike) -> NDArray[np.int64]:
    """Where each of some runs starts when they lie end to end, and where the last ends."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(counts, dtype=np.int64)])


def entries_of(
    starts: NDArray[np.int64], rows: Rows
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The indices of the chosen runs' entries, and the runs' starts among those."""
    begins = starts[:-1][rows]
    counts = starts[1:][rows] - begins
    new_starts = starts_of(counts)
    return np.repeat(begins - new_starts[:-1], counts) + np.arange(new_starts[-1]), new_starts


@dataclass(frozen=True, eq=False)
class Leaves:
    """Encoded positions, end to end.

    Position i has the active inputs features[feature_starts[i] : feature_starts[i + 1]]. Likewise
    `action_starts` gives its part of `slots`, `classes`, `second_slots` and `second_classes`, which
    describe its legal actions.
    """

    features: NDArray[np.uint16]
    feature_starts: NDArray[np.int64]
    slots: NDArray[np.uint16]
    classes: NDArray[np.uint16]
    action_starts: NDArray[np.int64]
    model_id: str = ""
    """The model that fitted them when a server encoded them, or "none". Empty if not known."""
    games: NDArray[np.object_] | None = field(default=None, repr=False)
    """For each position, if known: its game, as the bytes of a `GameSpec`."""
    second_slots: NDArray[np.uint16] = field(default_factory=_none)
    """For each action, or 0 where it has none. If left out, no action has one."""
    second_classes: NDArray[np.uint16] = field(default_factory=_none)

    def __post_init__(self) -> None:
        for name in ("second_slots", "second_classes"):
            if getattr(self, name).size == 0:
                object.__setattr__(self, name, np.zeros_like(self.slots))

    def __len__(self) -> int:
        return len(self.feature_starts) - 1

    def __getitem__(self, rows: Rows) -> "Leaves":
        """Some of the positions, by a slice, indices or a mask."""
        features, feature_starts = entries_of(self.feature_starts, rows)
        actions, action_starts = entries_of(self.action_starts, rows)
        return Leaves(
            self.features[features],
            feature_starts,
            self.slots[actions],
            self.classes[actions],
            action_starts,
            self.model_id,
            None if self.games is None else self.games[rows],
            self.second_slots[actions],
            self.second_classes[actions],
        )

    def of_game(self, game: rules_service_pb2.GameSpec) -> "Leaves":
        """The same positions, marked as this game's."""
        # An array of objects keeps the bytes once, however many positions refer to them.
        games = np.array([game.SerializeToString()], object).repeat(len(self))
        return replace(self, games=games)

    @staticmethod
    def concatenate(parts: Sequence["Leaves"]) -> "Leaves":
        """The parts may be of different games."""
        model_ids = {part.model_id for part in parts}
        games = [part.games for part in parts if part.games is not None]
        return Leaves(
            np.concatenate([part.features for part in parts]),
            starts_of(np.concatenate([np.diff(part.feature_starts) for part in parts])),
            np.concatenate([part.slots for part in parts]),
            np.concatenate([part.classes for part in parts]),
            starts_of(np.concatenate([np.diff(part.action_starts) for part in parts])),
            model_ids.pop() if len(model_ids) == 1 and len(games) in (0, len(parts)) else _NO_MODEL,
            np.concatenate(games) if len(games) == len(parts) else None,
            np.concatenate([part.second_slots for part in parts]),
            np.concatenate([part.second_classes for part in parts]),
        )

    @staticmethod
    def from_message(message: evaluation_service_pb2.EncodedLeaves) -> "Leaves":
        return Leaves(
            np.array(message.features, np.uint16),
            starts_of(np.array(message.feature_counts)),
            np.array(message.slots, np.uint16),
            np.array(message.classes, np.uint16),
            starts_of(np.array(message.action_counts)),
            message.model_id,
            second_slots=np.array(message.second_slots, np.uint16),
            second_classes=np.array(message.second_classes, np.uint16),
        )

    def to_message(self) -> evaluation_service_pb2.EncodedLeaves:
        return evaluation_service_pb2.EncodedLeaves(
            feature_counts=np.diff(self.feature_starts).tolist(),
            features=self.features.tolist(),
            action_counts=np.diff(self.action_starts).tolist(),
            slots=self.slots.tolist(),
            classes=self.classes.tolist(),
            model_id=self.model_id,
            second_slots=self.second_slots.tolist(),
            second_classes=self.second_classes.tolist(),
        )
