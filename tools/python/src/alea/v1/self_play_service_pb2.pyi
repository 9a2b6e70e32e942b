from alea.v1 import record_pb2 as _record_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SelfPlaySearch(_message.Message):
    __slots__ = ("sims", "considered", "scale", "exploration", "agent")
    SIMS_FIELD_NUMBER: _ClassVar[int]
    CONSIDERED_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    EXPLORATION_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    sims: int
    considered: int
    scale: float
    exploration: float
    agent: str
    def __init__(self, sims: _Optional[int] = ..., considered: _Optional[int] = ..., scale: _Optional[float] = ..., exploration: _Optional[float] = ..., agent: _Optional[str] = ...) -> None: ...

class Opponent(_message.Message):
    __slots__ = ("game", "agent", "model_id", "plays_white")
    GAME_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    PLAYS_WHITE_FIELD_NUMBER: _ClassVar[int]
    game: int
    agent: str
    model_id: str
    plays_white: bool
    def __init__(self, game: _Optional[int] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., plays_white: _Optional[bool] = ...) -> None: ...

class FetchWorkRequest(_message.Message):
    __slots__ = ("worker", "threads", "model_games")
    WORKER_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    MODEL_GAMES_FIELD_NUMBER: _ClassVar[int]
    worker: str
    threads: int
    model_games: int
    def __init__(self, worker: _Optional[str] = ..., threads: _Optional[int] = ..., model_games: _Optional[int] = ...) -> None: ...

class FetchWorkResponse(_message.Message):
    __slots__ = ("rules", "seed", "first_index", "starts", "search", "model_id", "run_id", "keep_model_seconds", "batch_games", "opponents", "upload_games")
    RULES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    FIRST_INDEX_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    KEEP_MODEL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    BATCH_GAMES_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_GAMES_FIELD_NUMBER: _ClassVar[int]
    rules: _record_pb2.Rules
    seed: int
    first_index: int
    starts: _containers.RepeatedScalarFieldContainer[str]
    search: SelfPlaySearch
    model_id: str
    run_id: str
    keep_model_seconds: float
    batch_games: int
    opponents: _containers.RepeatedCompositeFieldContainer[Opponent]
    upload_games: int
    def __init__(self, rules: _Optional[_Union[_record_pb2.Rules, _Mapping]] = ..., seed: _Optional[int] = ..., first_index: _Optional[int] = ..., starts: _Optional[_Iterable[str]] = ..., search: _Optional[_Union[SelfPlaySearch, _Mapping]] = ..., model_id: _Optional[str] = ..., run_id: _Optional[str] = ..., keep_model_seconds: _Optional[float] = ..., batch_games: _Optional[int] = ..., opponents: _Optional[_Iterable[_Union[Opponent, _Mapping]]] = ..., upload_games: _Optional[int] = ...) -> None: ...

class SubmitGamesRequest(_message.Message):
    __slots__ = ("worker", "batch", "run_id", "cpu_seconds")
    WORKER_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    CPU_SECONDS_FIELD_NUMBER: _ClassVar[int]
    worker: str
    batch: _record_pb2.GameBatch
    run_id: str
    cpu_seconds: float
    def __init__(self, worker: _Optional[str] = ..., batch: _Optional[_Union[_record_pb2.GameBatch, _Mapping]] = ..., run_id: _Optional[str] = ..., cpu_seconds: _Optional[float] = ...) -> None: ...

class SubmitGamesResponse(_message.Message):
    __slots__ = ("accepted", "duplicates", "declined")
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    DECLINED_FIELD_NUMBER: _ClassVar[int]
    accepted: int
    duplicates: int
    declined: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, accepted: _Optional[int] = ..., duplicates: _Optional[int] = ..., declined: _Optional[_Iterable[int]] = ...) -> None: ...

class WorkerInfo(_message.Message):
    __slots__ = ("name", "games", "positions", "games_per_second", "idle_seconds")
    NAME_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    GAMES_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    IDLE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    name: str
    games: int
    positions: int
    games_per_second: float
    idle_seconds: float
    def __init__(self, name: _Optional[str] = ..., games: _Optional[int] = ..., positions: _Optional[int] = ..., games_per_second: _Optional[float] = ..., idle_seconds: _Optional[float] = ...) -> None: ...

class ListWorkersRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListWorkersResponse(_message.Message):
    __slots__ = ("workers", "run_id", "games")
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    workers: _containers.RepeatedCompositeFieldContainer[WorkerInfo]
    run_id: str
    games: int
    def __init__(self, workers: _Optional[_Iterable[_Union[WorkerInfo, _Mapping]]] = ..., run_id: _Optional[str] = ..., games: _Optional[int] = ...) -> None: ...
