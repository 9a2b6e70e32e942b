"""Alea's service, records and models, from Python. `alea.nets` also needs PyTorch."""

from alea.client import Client, Game, ServiceError
from alea.errors import InputError
from alea.leaves import Leaves
from alea.model import Model
from alea.records import Damage, DamageWarning, GameRecord, read_games
from alea.samples import Samples, read_samples

__all__ = [
    "Client",
    "Damage",
    "DamageWarning",
    "Game",
    "GameRecord",
    "InputError",
    "Leaves",
    "Model",
    "Samples",
    "ServiceError",
    "read_games",
    "read_samples",
]
