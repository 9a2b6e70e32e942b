from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Result(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESULT_UNSPECIFIED: _ClassVar[Result]
    RESULT_WHITE_WINS: _ClassVar[Result]
    RESULT_BLACK_WINS: _ClassVar[Result]
    RESULT_DRAW: _ClassVar[Result]
RESULT_UNSPECIFIED: Result
RESULT_WHITE_WINS: Result
RESULT_BLACK_WINS: Result
RESULT_DRAW: Result

class Rules(_message.Message):
    __slots__ = ("name", "toml")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOML_FIELD_NUMBER: _ClassVar[int]
    name: str
    toml: str
    def __init__(self, name: _Optional[str] = ..., toml: _Optional[str] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("agent", "model_id", "evaluator")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    EVALUATOR_FIELD_NUMBER: _ClassVar[int]
    agent: str
    model_id: str
    evaluator: str
    def __init__(self, agent: _Optional[str] = ..., model_id: _Optional[str] = ..., evaluator: _Optional[str] = ...) -> None: ...

class Tag(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Game(_message.Message):
    __slots__ = ("seed", "index", "white", "black", "start", "actions", "outcomes", "white_values", "white_lucks", "policy_sizes", "policy_actions", "policy_weights", "result", "reason", "played_on", "tags")
    SEED_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    WHITE_FIELD_NUMBER: _ClassVar[int]
    BLACK_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    WHITE_VALUES_FIELD_NUMBER: _ClassVar[int]
    WHITE_LUCKS_FIELD_NUMBER: _ClassVar[int]
    POLICY_SIZES_FIELD_NUMBER: _ClassVar[int]
    POLICY_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    POLICY_WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PLAYED_ON_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    seed: int
    index: int
    white: Player
    black: Player
    start: str
    actions: _containers.RepeatedScalarFieldContainer[int]
    outcomes: _containers.RepeatedScalarFieldContainer[int]
    white_values: _containers.RepeatedScalarFieldContainer[float]
    white_lucks: _containers.RepeatedScalarFieldContainer[float]
    policy_sizes: _containers.RepeatedScalarFieldContainer[int]
    policy_actions: _containers.RepeatedScalarFieldContainer[int]
    policy_weights: _containers.RepeatedScalarFieldContainer[int]
    result: Result
    reason: str
    played_on: bool
    tags: _containers.RepeatedCompositeFieldContainer[Tag]
    def __init__(self, seed: _Optional[int] = ..., index: _Optional[int] = ..., white: _Optional[_Union[Player, _Mapping]] = ..., black: _Optional[_Union[Player, _Mapping]] = ..., start: _Optional[str] = ..., actions: _Optional[_Iterable[int]] = ..., outcomes: _Optional[_Iterable[int]] = ..., white_values: _Optional[_Iterable[float]] = ..., white_lucks: _Optional[_Iterable[float]] = ..., policy_sizes: _Optional[_Iterable[int]] = ..., policy_actions: _Optional[_Iterable[int]] = ..., policy_weights: _Optional[_Iterable[int]] = ..., result: _Optional[_Union[Result, str]] = ..., reason: _Optional[str] = ..., played_on: _Optional[bool] = ..., tags: _Optional[_Iterable[_Union[Tag, _Mapping]]] = ...) -> None: ...

class GameBatch(_message.Message):
    __slots__ = ("rules", "games")
    RULES_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    rules: Rules
    games: _containers.RepeatedCompositeFieldContainer[Game]
    def __init__(self, rules: _Optional[_Union[Rules, _Mapping]] = ..., games: _Optional[_Iterable[_Union[Game, _Mapping]]] = ...) -> None: ...
