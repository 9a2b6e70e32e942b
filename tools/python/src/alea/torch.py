"""Training your own PyTorch net on Alea's targets."""

import copy
import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import Dataset

from alea import _native
from alea._files import StrPath
from alea.errors import InputError
from alea.games import stored_game
from alea.leaves import Rows, entries_of, starts_of
from alea.records import GameRecord, read_games


class Targets(NamedTuple):
    """A position, or a batch of them, with what a net should say."""

    planes: Tensor
    mask: Tensor
    policy: Tensor
    """Sums to 1 over the legal actions, or is all 0 for a sparring partner's move."""
    value: Tensor
    """For the player to act."""


class RecordDataset(Dataset[Targets]):
    """Each ply of some finished games: records, or the files and folders that hold them.

    The targets are those of `alea train`, and `value_lambda` is its `train.lambda`. Positions are
    kept sparse, at under 1 KB each, and become planes when they are asked for.
    """

    def __init__(
        self, games: StrPath | Iterable[GameRecord | StrPath], value_lambda: float = 0.85
    ) -> None:
        if not 0 <= value_lambda <= 1:
            raise InputError(f"value_lambda must be from 0 to 1, not {value_lambda}")
        shapes, parts = set(), []
        for record in _records_in(games):
            if record.white_result is not None and len(record) > 0:
                game = stored_game(record.rules.toml)
                shapes.add((game.plane_shape, game.action_count))
                message = record.to_message().SerializeToString()
                parts.append(_native.targets_of(game, message, value_lambda))
        if not parts:
            raise InputError("there is no finished game to learn from")
        if len(shapes) > 1:
            raise InputError("the games have different planes or actions, so no net fits them all")
        self._plane_shape, self._action_count = shapes.pop()
        places, place_starts, actions, action_starts, policy, values = zip(*parts, strict=True)
        self._places, self._actions = np.concatenate(places), np.concatenate(actions)
        self._policy, self._values = np.concatenate(policy), np.concatenate(values)
        self._place_starts = starts_of(np.concatenate([np.diff(s) for s in place_starts]))
        self._action_starts = starts_of(np.concatenate([np.diff(s) for s in action_starts]))

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, index: int) -> Targets:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: list[int]) -> list[Targets]:
        return [Targets(*row) for row in zip(*self.batch(indices), strict=True)]

    def batch(self, rows: Rows) -> Targets:
        """Some positions, by a slice, indices or a mask. It is quicker than a `DataLoader`."""
        rows = rows if isinstance(rows, slice) else np.asarray(rows)
        values = self._values[rows].copy()
        planes = np.zeros((len(values), np.prod(self._plane_shape)), np.float32)
        owners, entries = _entries(self._place_starts, rows)
        np.add.at(planes.ravel(), owners * planes.shape[1] + self._places[entries], np.float32(1))
        mask = np.zeros((len(values), self._action_count), np.bool_)
        policy = np.zeros(mask.shape, np.float32)
        owners, entries = _entries(self._action_starts, rows)
        mask[owners, self._actions[entries]] = True
        policy[owners, self._actions[entries]] = self._policy[entries]
        shaped = planes.reshape(len(values), *self._plane_shape)
        return Targets(*map(torch.from_numpy, (shaped, mask, policy, values)))


def _records_in(games: StrPath | Iterable[GameRecord | StrPath]) -> Iterator[GameRecord]:
    for source in [games] if isinstance(games, str | os.PathLike) else games:
        yield from [source] if isinstance(source, GameRecord) else read_games(source)


def _entries(starts: NDArray[np.int64], rows: Rows) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each entry of the chosen positions: its row in the batch, and its index."""
    entries, new_starts = entries_of(starts, rows)
    return np.repeat(np.arange(len(new_starts) - 1), np.diff(new_starts)), entries


def infer(net: nn.Module, planes: NDArray[np.float32]) -> Any:
    """Calls the net on its own device, without gradients, and in `eval` mode for this once."""
    inputs = torch.from_numpy(planes)
    if (weight := next(net.parameters(), None)) is not None:
        inputs = inputs.to(weight.device, weight.dtype)
    training = [module for module in net.modules() if module.training]
    try:
        for module in training:
            module.training = False
        with torch.no_grad():
            return net(inputs)
    finally:
        for module in training:
            module.training = True


def twin(net: nn.Module) -> nn.Module:
    """A module with the very same tensors and a mode of its own, for use on another thread."""
    shared = {id(tensor): tensor for tensor in (*net.parameters(), *net.buffers())}
    return copy.deepcopy(net, shared).eval()
