"""Alea's models as PyTorch modules. docs/formats.md gives the formulas."""

import json
import math
from abc import ABC, abstractmethod
from importlib import resources
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from alea._files import StrPath
from alea.errors import InputError
from alea.leaves import Leaves
from alea.model import Model

# The terms of each layer, as core/eval/sparse_layers.h lists them.
_SPARSE_TERMS = json.loads(resources.files("alea").joinpath("sparse_layers.json").read_text())


class Net(nn.Module, ABC):
    """A model's weights under the names that they have in its file. It starts in `eval` mode."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        for name, array in model.weights.items():
            if name.startswith("grid."):
                continue
            *path, last = name.split(".")
            owner: nn.Module = self
            for part in path:
                if part not in dict(owner.named_children()):
                    owner.add_module(part, nn.Module())
                owner = owner.get_submodule(part)
            if last.startswith("running_"):
                owner.register_buffer(last, torch.tensor(array))
            else:
                owner.register_parameter(last, nn.Parameter(torch.tensor(array)))
        self.eval()

    @abstractmethod
    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        """Each position's value for its player to act, and each legal action's logit."""

    def to_model(self) -> Model:
        """The present weights, ready for `Model.save`."""
        weights = {
            name: tensor.to("cpu", torch.float32, copy=True).numpy()
            for name, tensor in self.state_dict().items()
        }
        return self._model.with_weights(self._model.weights | weights)

    def _check(self, leaves: Leaves, features: str, slots: str) -> None:
        """On a GPU, an index out of range would be a crash with no message."""
        tables = {features: leaves.features, slots: leaves.slots, "policy.class": leaves.classes}
        for name, indices in tables.items():
            if indices.size and indices.max() >= len(self._model.weights[name]):
                raise InputError(f"the positions are not in the encoding of model {self._model.id}")

    def _indices(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array.astype(np.int64)).to(next(self.parameters()).device)


class SparseNet(Net):
    """Search runs this net in 16-bit integers; see `round_as_search`."""

    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        self._check(leaves, "input.weight", "policy.weight")
        indices = {"feature": leaves.features, "slot": leaves.slots, "class": leaves.classes}

        def rows(term: dict[str, Any]) -> Tensor:
            weight = self.get_parameter(term["tensor"])
            if term["axis"] == "none":
                return weight
            picked = self._indices(indices[term["axis"]])
            if term["axis"] != "feature":
                return weight.index_select(0, picked)
            starts = self._indices(leaves.feature_starts[:-1])
            return functional.embedding_bag(picked, weight, starts, mode="sum")

        def layer(name: str, hidden: Tensor | None = None) -> Tensor:
            terms = [
                (rows(term) * hidden).sum(1) if term["wide"] and hidden is not None else rows(term)
                for term in _SPARSE_TERMS
                if term["layer"] == name
            ]
            return sum(terms[1:], terms[0])

        hidden = layer("hidden").relu()
        owners = self._indices(_owners(leaves.action_starts))
        return layer("value", hidden).tanh(), layer("logit", hidden[owners])

    def round_as_search(self) -> "SparseNet":
        """Rounds the weights in place as search does, so that the outputs are the same."""
        scales = {"input.weight": 1024, "input.bias": 1024}
        scales |= {"value.weight": 2048, "policy.weight": 2048}
        for name, scale in scales.items():
            self.get_parameter(name).detach().mul_(scale).round_().clamp_(-32767, 32767).div_(scale)
        return self


class ResNet(Net):
    """The residual net, whose input and policy are planes over the game's grid."""

    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        self._check(leaves, "grid.features", "grid.slots")
        weight = self.get_parameter
        planes, global_inputs = self._inputs(leaves)
        spread = functional.linear(global_inputs, weight("stem.global.weight"))[:, :, None, None]
        x = self._convolve(planes, "stem.conv") + spread + weight("stem.place")
        x = self._normalise(x, "stem.norm").relu()
        for block in range(sum(name.endswith("conv1.weight") for name in self._model.weights)):
            name = f"blocks.{block}"
            inner = self._normalise(self._convolve(x, f"{name}.conv1"), f"{name}.norm1").relu()
            x = (
                x + self._normalise(self._convolve(inner, f"{name}.conv2"), f"{name}.norm2")
            ).relu()

        head = self._normalise(self._convolve(x, "head.conv"), "head.norm").relu().flatten(1)
        hidden = (head @ weight("head.linear.weight").T + weight("head.linear.bias")).relu()
        results = (hidden @ weight("value.weight").T + weight("value.bias")).softmax(1)
        win, _, loss = results.unbind(1)
        placed = self._convolve(x, "policy.conv").flatten(1)
        unplaced = hidden @ weight("policy.global.weight").T
        outputs = torch.cat([placed, unplaced], 1) + weight("policy.bias")
        owners = self._indices(_owners(leaves.action_starts))
        places = self._indices(self._model.weights["grid.slots"][leaves.slots])
        constants = weight("policy.class")[self._indices(leaves.classes)]
        return win - loss, outputs[owners, places] + constants

    def _inputs(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        stem = self.get_parameter("stem.conv.weight")
        shape = (stem.shape[1], *self.get_parameter("stem.place").shape[1:])
        sizes = [math.prod(shape), self.get_parameter("stem.global.weight").shape[1]]
        owners = self._indices(_owners(leaves.feature_starts))
        places = self._indices(self._model.weights["grid.features"][leaves.features])
        counts = stem.new_zeros(len(leaves), sum(sizes))
        counts.index_put_((owners, places), stem.new_ones(()), accumulate=True)
        return counts[:, : sizes[0]].reshape(len(leaves), *shape), counts[:, sizes[0] :]

    def _convolve(self, x: Tensor, name: str) -> Tensor:
        return functional.conv2d(x, self.get_parameter(f"{name}.weight"), padding="same")

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        mean, variance = (self.get_buffer(f"{name}.running_{part}") for part in ("mean", "var"))
        scale, shift = (self.get_parameter(f"{name}.{part}") for part in ("weight", "bias"))
        return functional.batch_norm(x, mean, variance, scale, shift, self.training)


def load_net(model: Model | StrPath) -> Net:
    """The net of a model, a model file, or a run's newest model."""
    if not isinstance(model, Model):
        model = Model.load(model)
    kinds: dict[str, type[Net]] = {"sparse": SparseNet, "resnet": ResNet}
    if model.architecture not in kinds:
        raise InputError(f"model {model.id} has the unknown architecture '{model.architecture}'")
    return kinds[model.architecture](model)


def log_policy(logits: Tensor, leaves: Leaves) -> Tensor:
    """The log-softmax of the logits over each position's legal actions."""
    owners = torch.from_numpy(_owners(leaves.action_starts)).to(logits.device)
    zeros = logits.new_zeros(len(leaves))
    peaks = zeros.scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks[owners]
    return shifted - zeros.index_add(0, owners, shifted.exp())[owners].log()


def _owners(starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each entry, the position that it belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))
