from alea.v1 import rules_service_pb2 as _rules_service_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ActionAnalysis(_message.Message):
    __slots__ = ("action", "white_value", "policy", "visits")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    WHITE_VALUE_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    VISITS_FIELD_NUMBER: _ClassVar[int]
    action: str
    white_value: float
    policy: float
    visits: int
    def __init__(self, action: _Optional[str] = ..., white_value: _Optional[float] = ..., policy: _Optional[float] = ..., visits: _Optional[int] = ...) -> None: ...

class AnalysisLine(_message.Message):
    __slots__ = ("white_value", "steps", "plies_to_end")
    WHITE_VALUE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    PLIES_TO_END_FIELD_NUMBER: _ClassVar[int]
    white_value: float
    steps: _containers.RepeatedScalarFieldContainer[str]
    plies_to_end: int
    def __init__(self, white_value: _Optional[float] = ..., steps: _Optional[_Iterable[str]] = ..., plies_to_end: _Optional[int] = ...) -> None: ...

class Analysis(_message.Message):
    __slots__ = ("state", "best", "white_value", "depth", "nodes", "seconds", "actions", "lines", "outcome_white_values", "model_id", "cut_short", "evaluator")
    STATE_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    WHITE_VALUE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_WHITE_VALUES_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    CUT_SHORT_FIELD_NUMBER: _ClassVar[int]
    EVALUATOR_FIELD_NUMBER: _ClassVar[int]
    state: _rules_service_pb2.State
    best: str
    white_value: float
    depth: int
    nodes: int
    seconds: float
    actions: _containers.RepeatedCompositeFieldContainer[ActionAnalysis]
    lines: _containers.RepeatedCompositeFieldContainer[AnalysisLine]
    outcome_white_values: _containers.RepeatedScalarFieldContainer[float]
    model_id: str
    cut_short: bool
    evaluator: str
    def __init__(self, state: _Optional[_Union[_rules_service_pb2.State, _Mapping]] = ..., best: _Optional[str] = ..., white_value: _Optional[float] = ..., depth: _Optional[int] = ..., nodes: _Optional[int] = ..., seconds: _Optional[float] = ..., actions: _Optional[_Iterable[_Union[ActionAnalysis, _Mapping]]] = ..., lines: _Optional[_Iterable[_Union[AnalysisLine, _Mapping]]] = ..., outcome_white_values: _Optional[_Iterable[float]] = ..., model_id: _Optional[str] = ..., cut_short: _Optional[bool] = ..., evaluator: _Optional[str] = ...) -> None: ...

class AnalyseRequest(_message.Message):
    __slots__ = ("game", "position", "history", "agent", "model_id", "lines", "seed")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    game: _rules_service_pb2.GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    model_id: str
    lines: int
    seed: int
    def __init__(self, game: _Optional[_Union[_rules_service_pb2.GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., lines: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class AnalyseResponse(_message.Message):
    __slots__ = ("analysis",)
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    analysis: Analysis
    def __init__(self, analysis: _Optional[_Union[Analysis, _Mapping]] = ...) -> None: ...

class StreamAnalysisRequest(_message.Message):
    __slots__ = ("game", "position", "history", "agent", "model_id", "lines", "seed")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    game: _rules_service_pb2.GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    model_id: str
    lines: int
    seed: int
    def __init__(self, game: _Optional[_Union[_rules_service_pb2.GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., lines: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class StreamAnalysisResponse(_message.Message):
    __slots__ = ("analysis", "done")
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    analysis: Analysis
    done: bool
    def __init__(self, analysis: _Optional[_Union[Analysis, _Mapping]] = ..., done: _Optional[bool] = ...) -> None: ...
