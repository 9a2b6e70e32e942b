"""Users' nets, and Alea's resnets, as the functions that the native module calls."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alea.errors import InputError
from alea.leaves import Leaves
from alea.model import Model

Evaluator = Callable[[Any], Any]
"""From planes to (values, logits): an `nn.Module` on tensors, or a function on arrays."""

_Answer = tuple[NDArray[np.float32], NDArray[np.float32]]


def on_planes(
    evaluator: Evaluator, is_threaded: bool = False
) -> Callable[[NDArray[np.float32]], _Answer]:
    if not callable(evaluator):
        raise InputError(f"an evaluator is a module or a function, not {type(evaluator).__name__}")
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(evaluator, torch.nn.Module):
        return lambda planes: _as_answer(evaluator(planes))
    from alea.torch import infer, twin

    net = twin(evaluator) if is_threaded else evaluator
    return lambda planes: _as_answer(infer(net, planes))


def on_leaves(file: bytes, device: str) -> Callable[..., _Answer]:
    import torch

    from alea.nets import load_net

    if device in ("", "auto"):
        device = "cuda" if torch.cuda.is_available() else "cpu"
    net = load_net(Model.from_bytes(file)).to(device).requires_grad_(False)
    return lambda *arrays, **seconds: _as_answer(net(Leaves(*arrays, **seconds)))


def _as_answer(answer: Any) -> _Answer:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise InputError(f"an evaluator must return (values, logits), not {type(answer).__name__}")
    values, logits = map(_as_floats, answer)
    return values[:, 0] if values.shape[1:] == (1,) else values, logits


def _as_floats(numbers: Any) -> NDArray[np.float32]:
    if hasattr(numbers, "detach"):
        numbers = numbers.detach().float().cpu().numpy()
    return np.ascontiguousarray(numbers, np.float32)
