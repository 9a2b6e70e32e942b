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

class OutcomeAnalysis(_message.Message):
    __slots__ = ("outcome", "white_value")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    WHITE_VALUE_FIELD_NUMBER: _ClassVar[int]
    outcome: _rules_service_pb2.ActionOutcome
    white_value: float
    def __init__(self, outcome: _Optional[_Union[_rules_service_pb2.ActionOutcome, _Mapping]] = ..., white_value: _Optional[float] = ...) -> None: ...

class AttackAnalysis(_message.Message):
    __slots__ = ("action", "white_value", "outcomes")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    WHITE_VALUE_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    action: str
    white_value: float
    outcomes: _containers.RepeatedCompositeFieldContainer[OutcomeAnalysis]
    def __init__(self, action: _Optional[str] = ..., white_value: _Optional[float] = ..., outcomes: _Optional[_Iterable[_Union[OutcomeAnalysis, _Mapping]]] = ...) -> None: ...

class Analysis(_message.Message):
    __slots__ = ("state", "best", "white_value", "depth", "nodes", "seconds", "actions", "lines", "outcome_white_values", "model_id", "cut_short", "evaluator", "white_winning_chance", "attacks", "of_battle")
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
    WHITE_WINNING_CHANCE_FIELD_NUMBER: _ClassVar[int]
    ATTACKS_FIELD_NUMBER: _ClassVar[int]
    OF_BATTLE_FIELD_NUMBER: _ClassVar[int]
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
    white_winning_chance: float
    attacks: _containers.RepeatedCompositeFieldContainer[AttackAnalysis]
    of_battle: bool
    def __init__(self, state: _Optional[_Union[_rules_service_pb2.State, _Mapping]] = ..., best: _Optional[str] = ..., white_value: _Optional[float] = ..., depth: _Optional[int] = ..., nodes: _Optional[int] = ..., seconds: _Optional[float] = ..., actions: _Optional[_Iterable[_Union[ActionAnalysis, _Mapping]]] = ..., lines: _Optional[_Iterable[_Union[AnalysisLine, _Mapping]]] = ..., outcome_white_values: _Optional[_Iterable[float]] = ..., model_id: _Optional[str] = ..., cut_short: _Optional[bool] = ..., evaluator: _Optional[str] = ..., white_winning_chance: _Optional[float] = ..., attacks: _Optional[_Iterable[_Union[AttackAnalysis, _Mapping]]] = ..., of_battle: _Optional[bool] = ...) -> None: ...

class AnalyseRequest(_message.Message):
    __slots__ = ("game", "position", "history", "agent", "model_id", "lines", "seed", "session", "attacks", "brief")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    ATTACKS_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    game: _rules_service_pb2.GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    model_id: str
    lines: int
    seed: int
    session: str
    attacks: bool
    brief: bool
    def __init__(self, game: _Optional[_Union[_rules_service_pb2.GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., lines: _Optional[int] = ..., seed: _Optional[int] = ..., session: _Optional[str] = ..., attacks: _Optional[bool] = ..., brief: _Optional[bool] = ...) -> None: ...

class AnalyseResponse(_message.Message):
    __slots__ = ("analysis",)
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    analysis: Analysis
    def __init__(self, analysis: _Optional[_Union[Analysis, _Mapping]] = ...) -> None: ...

class StreamAnalysisRequest(_message.Message):
    __slots__ = ("game", "position", "history", "agent", "model_id", "lines", "seed", "session", "attacks", "brief")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    ATTACKS_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    game: _rules_service_pb2.GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    model_id: str
    lines: int
    seed: int
    session: str
    attacks: bool
    brief: bool
    def __init__(self, game: _Optional[_Union[_rules_service_pb2.GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., lines: _Optional[int] = ..., seed: _Optional[int] = ..., session: _Optional[str] = ..., attacks: _Optional[bool] = ..., brief: _Optional[bool] = ...) -> None: ...

class StreamAnalysisResponse(_message.Message):
    __slots__ = ("analysis", "done")
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    analysis: Analysis
    done: bool
    def __init__(self, analysis: _Optional[_Union[Analysis, _Mapping]] = ..., done: _Optional[bool] = ...) -> None: ...

class ReviewRequest(_message.Message):
    __slots__ = ("game", "position", "history", "agent", "model_id", "seed", "first_ply", "most_plies")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    FIRST_PLY_FIELD_NUMBER: _ClassVar[int]
    MOST_PLIES_FIELD_NUMBER: _ClassVar[int]
    game: _rules_service_pb2.GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    agent: str
    model_id: str
    seed: int
    first_ply: int
    most_plies: int
    def __init__(self, game: _Optional[_Union[_rules_service_pb2.GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., agent: _Optional[str] = ..., model_id: _Optional[str] = ..., seed: _Optional[int] = ..., first_ply: _Optional[int] = ..., most_plies: _Optional[int] = ...) -> None: ...

class PlyReview(_message.Message):
    __slots__ = ("mover", "step", "best", "white_winning_chance", "mistake", "white_luck", "starts_battle")
    MOVER_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    WHITE_WINNING_CHANCE_FIELD_NUMBER: _ClassVar[int]
    MISTAKE_FIELD_NUMBER: _ClassVar[int]
    WHITE_LUCK_FIELD_NUMBER: _ClassVar[int]
    STARTS_BATTLE_FIELD_NUMBER: _ClassVar[int]
    mover: _rules_service_pb2.Side
    step: str
    best: str
    white_winning_chance: float
    mistake: float
    white_luck: float
    starts_battle: bool
    def __init__(self, mover: _Optional[_Union[_rules_service_pb2.Side, str]] = ..., step: _Optional[str] = ..., best: _Optional[str] = ..., white_winning_chance: _Optional[float] = ..., mistake: _Optional[float] = ..., white_luck: _Optional[float] = ..., starts_battle: _Optional[bool] = ...) -> None: ...

class ReviewResponse(_message.Message):
    __slots__ = ("plies", "cut_short", "evaluator")
    PLIES_FIELD_NUMBER: _ClassVar[int]
    CUT_SHORT_FIELD_NUMBER: _ClassVar[int]
    EVALUATOR_FIELD_NUMBER: _ClassVar[int]
    plies: _containers.RepeatedCompositeFieldContainer[PlyReview]
    cut_short: bool
    evaluator: str
    def __init__(self, plies: _Optional[_Iterable[_Union[PlyReview, _Mapping]]] = ..., cut_short: _Optional[bool] = ..., evaluator: _Optional[str] = ...) -> None: ...
