"""Makes a run's last model a shipped net: `ship_net.py RUN core/games/nets/NAME.safetensors`.

Each weight is rounded to eight significant bits, which halves what it adds to a packed program.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from alea import Model


def rounded(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    fractions, exponents = np.frexp(weights)
    return np.asarray(np.ldexp(np.round(fractions * 256) / 256, exponents), dtype=np.float32)


if __name__ == "__main__":
    run, file = sys.argv[1:]
    model = Model.load(run)
    model.with_weights({name: rounded(tensor) for name, tensor in model.weights.items()}).save(file)
