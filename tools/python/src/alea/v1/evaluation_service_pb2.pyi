from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EncodedLeaves(_message.Message):
    __slots__ = ("feature_counts", "features", "action_counts", "slots", "classes", "model_id", "second_slots", "second_classes")
    FEATURE_COUNTS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    ACTION_COUNTS_FIELD_NUMBER: _ClassVar[int]
    SLOTS_FIELD_NUMBER: _ClassVar[int]
    CLASSES_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    SECOND_SLOTS_FIELD_NUMBER: _ClassVar[int]
    SECOND_CLASSES_FIELD_NUMBER: _ClassVar[int]
    feature_counts: _containers.RepeatedScalarFieldContainer[int]
    features: _containers.RepeatedScalarFieldContainer[int]
    action_counts: _containers.RepeatedScalarFieldContainer[int]
    slots: _containers.RepeatedScalarFieldContainer[int]
    classes: _containers.RepeatedScalarFieldContainer[int]
    model_id: str
    second_slots: _containers.RepeatedScalarFieldContainer[int]
    second_classes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, feature_counts: _Optional[_Iterable[int]] = ..., features: _Optional[_Iterable[int]] = ..., action_counts: _Optional[_Iterable[int]] = ..., slots: _Optional[_Iterable[int]] = ..., classes: _Optional[_Iterable[int]] = ..., model_id: _Optional[str] = ..., second_slots: _Optional[_Iterable[int]] = ..., second_classes: _Optional[_Iterable[int]] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ("model_id", "leaves")
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    model_id: str
    leaves: EncodedLeaves
    def __init__(self, model_id: _Optional[str] = ..., leaves: _Optional[_Union[EncodedLeaves, _Mapping]] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("model_id", "mover_values", "logits")
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    MOVER_VALUES_FIELD_NUMBER: _ClassVar[int]
    LOGITS_FIELD_NUMBER: _ClassVar[int]
    model_id: str
    mover_values: _containers.RepeatedScalarFieldContainer[float]
    logits: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, model_id: _Optional[str] = ..., mover_values: _Optional[_Iterable[float]] = ..., logits: _Optional[_Iterable[float]] = ...) -> None: ...

class EvaluateStreamRequest(_message.Message):
    __slots__ = ("model_id", "leaves")
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    model_id: str
    leaves: EncodedLeaves
    def __init__(self, model_id: _Optional[str] = ..., leaves: _Optional[_Union[EncodedLeaves, _Mapping]] = ...) -> None: ...

class EvaluateStreamResponse(_message.Message):
    __slots__ = ("model_id", "mover_values", "logits")
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    MOVER_VALUES_FIELD_NUMBER: _ClassVar[int]
    LOGITS_FIELD_NUMBER: _ClassVar[int]
    model_id: str
    mover_values: _containers.RepeatedScalarFieldContainer[float]
    logits: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, model_id: _Optional[str] = ..., mover_values: _Optional[_Iterable[float]] = ..., logits: _Optional[_Iterable[float]] = ...) -> None: ...
