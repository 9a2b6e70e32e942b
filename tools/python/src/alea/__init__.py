"""Alea from Python: its games and searches in process, and its service, records and models."""

import importlib
import importlib.util
from typing import TYPE_CHECKING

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

if TYPE_CHECKING or importlib.util.find_spec("alea._native"):
    from alea._native import Outcome, State, Variant
    from alea.agents import Agent, Analysis, MatchResult, play_games, play_match
    from alea.games import load_game
    from alea.record_writer import RecordWriter
    from alea.server import Server
    from alea.vector_env import Batch, VectorEnv

    __all__ += [
        "Agent",
        "Analysis",
        "Batch",
        "MatchResult",
        "Outcome",
        "RecordWriter",
        "Server",
        "State",
        "Variant",
        "VectorEnv",
        "load_game",
        "play_games",
        "play_match",
    ]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("gymnasium", "pettingzoo", "torch"):
            return importlib.import_module(f"alea.{name}")
        hint = (
            ""
            if "load_game" in __all__
            else ". This installation has only the client: the native module is built on Linux for "
            "x86-64, where conda-forge can be reached (`pip install -v` says why it was not)"
        )
        raise AttributeError(f"module 'alea' has no attribute '{name}'{hint}")
