from alea.v1 import evaluation_service_pb2 as _evaluation_service_pb2
from alea.v1 import record_pb2 as _record_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Side(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SIDE_UNSPECIFIED: _ClassVar[Side]
    SIDE_WHITE: _ClassVar[Side]
    SIDE_BLACK: _ClassVar[Side]

class ThingKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    THING_KIND_UNSPECIFIED: _ClassVar[ThingKind]
    THING_KIND_WHITE: _ClassVar[ThingKind]
    THING_KIND_BLACK: _ClassVar[ThingKind]
    THING_KIND_ITEM: _ClassVar[ThingKind]
    THING_KIND_WALL: _ClassVar[ThingKind]
SIDE_UNSPECIFIED: Side
SIDE_WHITE: Side
SIDE_BLACK: Side
THING_KIND_UNSPECIFIED: ThingKind
THING_KIND_WHITE: ThingKind
THING_KIND_BLACK: ThingKind
THING_KIND_ITEM: ThingKind
THING_KIND_WALL: ThingKind

class GameSpec(_message.Message):
    __slots__ = ("name", "toml", "overrides")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOML_FIELD_NUMBER: _ClassVar[int]
    OVERRIDES_FIELD_NUMBER: _ClassVar[int]
    name: str
    toml: str
    overrides: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., toml: _Optional[str] = ..., overrides: _Optional[_Iterable[str]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("position", "to_act", "result", "reason", "drawing")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TO_ACT_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    position: str
    to_act: Side
    result: _record_pb2.Result
    reason: str
    drawing: str
    def __init__(self, position: _Optional[str] = ..., to_act: _Optional[_Union[Side, str]] = ..., result: _Optional[_Union[_record_pb2.Result, str]] = ..., reason: _Optional[str] = ..., drawing: _Optional[str] = ...) -> None: ...

class Thing(_message.Message):
    __slots__ = ("cell", "kind", "symbol", "name", "health", "max_health", "detail")
    CELL_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    HEALTH_FIELD_NUMBER: _ClassVar[int]
    MAX_HEALTH_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    cell: int
    kind: ThingKind
    symbol: str
    name: str
    health: int
    max_health: int
    detail: str
    def __init__(self, cell: _Optional[int] = ..., kind: _Optional[_Union[ThingKind, str]] = ..., symbol: _Optional[str] = ..., name: _Optional[str] = ..., health: _Optional[int] = ..., max_health: _Optional[int] = ..., detail: _Optional[str] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ("columns", "rows", "things", "notes")
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    THINGS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    columns: int
    rows: int
    things: _containers.RepeatedCompositeFieldContainer[Thing]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, columns: _Optional[int] = ..., rows: _Optional[int] = ..., things: _Optional[_Iterable[_Union[Thing, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class GameInfo(_message.Message):
    __slots__ = ("name", "setup", "combat", "summary", "built_in")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    COMBAT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    BUILT_IN_FIELD_NUMBER: _ClassVar[int]
    name: str
    setup: str
    combat: str
    summary: str
    built_in: bool
    def __init__(self, name: _Optional[str] = ..., setup: _Optional[str] = ..., combat: _Optional[str] = ..., summary: _Optional[str] = ..., built_in: _Optional[bool] = ...) -> None: ...

class ListGamesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListGamesResponse(_message.Message):
    __slots__ = ("games", "default_game")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_GAME_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedCompositeFieldContainer[GameInfo]
    default_game: str
    def __init__(self, games: _Optional[_Iterable[_Union[GameInfo, _Mapping]]] = ..., default_game: _Optional[str] = ...) -> None: ...

class NewGameRequest(_message.Message):
    __slots__ = ("game", "seed", "index")
    GAME_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    game: GameSpec
    seed: int
    index: int
    def __init__(self, game: _Optional[_Union[GameSpec, _Mapping]] = ..., seed: _Optional[int] = ..., index: _Optional[int] = ...) -> None: ...

class NewGameResponse(_message.Message):
    __slots__ = ("state", "rules", "seed")
    STATE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    state: State
    rules: _record_pb2.Rules
    seed: int
    def __init__(self, state: _Optional[_Union[State, _Mapping]] = ..., rules: _Optional[_Union[_record_pb2.Rules, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class ListActionsRequest(_message.Message):
    __slots__ = ("game", "position", "history", "encode", "scene")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    ENCODE_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    game: GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    encode: bool
    scene: bool
    def __init__(self, game: _Optional[_Union[GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., encode: _Optional[bool] = ..., scene: _Optional[bool] = ...) -> None: ...

class ActionOutcome(_message.Message):
    __slots__ = ("step", "damage", "probability", "odds", "position", "description")
    STEP_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    ODDS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    step: str
    damage: int
    probability: float
    odds: str
    position: str
    description: str
    def __init__(self, step: _Optional[str] = ..., damage: _Optional[int] = ..., probability: _Optional[float] = ..., odds: _Optional[str] = ..., position: _Optional[str] = ..., description: _Optional[str] = ...) -> None: ...

class LegalAction(_message.Message):
    __slots__ = ("action", "code", "outcomes", "from_cell", "to_cell", "label")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    FROM_CELL_FIELD_NUMBER: _ClassVar[int]
    TO_CELL_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    action: str
    code: int
    outcomes: _containers.RepeatedCompositeFieldContainer[ActionOutcome]
    from_cell: int
    to_cell: int
    label: str
    def __init__(self, action: _Optional[str] = ..., code: _Optional[int] = ..., outcomes: _Optional[_Iterable[_Union[ActionOutcome, _Mapping]]] = ..., from_cell: _Optional[int] = ..., to_cell: _Optional[int] = ..., label: _Optional[str] = ...) -> None: ...

class ListActionsResponse(_message.Message):
    __slots__ = ("state", "actions", "leaves", "scene")
    STATE_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    state: State
    actions: _containers.RepeatedCompositeFieldContainer[LegalAction]
    leaves: _evaluation_service_pb2.EncodedLeaves
    scene: Scene
    def __init__(self, state: _Optional[_Union[State, _Mapping]] = ..., actions: _Optional[_Iterable[_Union[LegalAction, _Mapping]]] = ..., leaves: _Optional[_Union[_evaluation_service_pb2.EncodedLeaves, _Mapping]] = ..., scene: _Optional[_Union[Scene, _Mapping]] = ...) -> None: ...

class ApplyActionRequest(_message.Message):
    __slots__ = ("game", "position", "history", "action", "seed")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    game: GameSpec
    position: str
    history: _containers.RepeatedScalarFieldContainer[str]
    action: str
    seed: int
    def __init__(self, game: _Optional[_Union[GameSpec, _Mapping]] = ..., position: _Optional[str] = ..., history: _Optional[_Iterable[str]] = ..., action: _Optional[str] = ..., seed: _Optional[int] = ...) -> None: ...

class ApplyActionResponse(_message.Message):
    __slots__ = ("outcome", "state")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    outcome: ActionOutcome
    state: State
    def __init__(self, outcome: _Optional[_Union[ActionOutcome, _Mapping]] = ..., state: _Optional[_Union[State, _Mapping]] = ...) -> None: ...
