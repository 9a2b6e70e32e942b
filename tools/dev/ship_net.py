"""Makes a run's last model a shipped net: `ship_net.py RUN FILE [KEY=VALUE...]`.

Each weight is rounded to eight significant bits, which halves what it adds to a packed program.
The keys go into its metadata, as `search.mcts.scale=1`.
"""

import sys

import numpy as np
from numpy.typing import NDArray

from alea import Model


def rounded(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    fractions, exponents = np.frexp(weights)
    return np.asarray(np.ldexp(np.round(fractions * 256) / 256, exponents), dtype=np.float32)


if __name__ == "__main__":
    run, file, *keys = sys.argv[1:]
    model = Model.load(run)
    metadata = model.metadata | dict(key.split("=") for key in keys)
    Model(metadata, {name: rounded(tensor) for name, tensor in model.weights.items()}).save(file)
