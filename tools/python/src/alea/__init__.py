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

_NEED_NATIVE = [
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
_HAS_NATIVE = importlib.util.find_spec("alea._native") is not None

if TYPE_CHECKING or _HAS_NATIVE:
    from alea._native import Outcome as Outcome
    from alea._native import State as State
    from alea._native import Variant as Variant
    from alea.agents import Agent as Agent
    from alea.agents import Analysis as Analysis
    from alea.agents import MatchResult as MatchResult
    from alea.agents import play_games as play_games
    from alea.agents import play_match as play_match
    from alea.games import load_game as load_game
    from alea.record_writer import RecordWriter as RecordWriter
    from alea.server import Server as Server
    from alea.vector_env import Batch as Batch
    from alea.vector_env import VectorEnv as VectorEnv

    __all__ += _NEED_NATIVE

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in (*_NEED_NATIVE, "gymnasium", "pettingzoo", "torch"):
            raise AttributeError(f"module 'alea' has no attribute '{name}'")
        if not _HAS_NATIVE:
            raise ImportError(
                f"alea.{name} needs the native module, and this installation has only the client. "
                "It is built on Linux for x86-64, where conda-forge can be reached; "
                "`pip install -v` says why it was not"
            )
        return importlib.import_module(f"alea.{name}")
