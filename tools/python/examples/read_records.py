"""How well search foresaw the results: python read_records.py RECORDS"""

import sys

import numpy as np

import alea

errors = [
    game.white_values - game.white_result
    for game in alea.read_games(sys.argv[1])
    if game.white_result is not None
]
print(f"{len(errors)} games, squared error {np.nanmean(np.concatenate(errors) ** 2):.3f}")
