"""Judging what some bytes of protobuf would cost to parse, since two can stand for hundreds."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

_VARINT, _FIXED64, _DELIMITED, _FIXED32 = 0, 1, 2, 5


def has_more_fields(message: bytes, limit: int, nested: Any = None) -> bool:
    """With `nested`, the message's descriptor, the fields of the messages within it count too."""
    fields = _fields(message, 0, len(message), nested)
    return len(message) > limit and any(islice(fields, limit, None))


def _fields(data: bytes, at: int, end: int, nested: Any) -> Iterator[bool]:
    """Yields once for each field, as far as the bytes are well formed. A packed list is one."""
    while at < end:
        tag, at = _varint(data, at, end)
        if tag == 0:
            return
        yield True
        kind = tag & 7
        size = 8 if kind == _FIXED64 else 4 if kind == _FIXED32 else 0
        if kind == _VARINT:
            _, at = _varint(data, at, end)
        elif kind == _DELIMITED:
            size, at = _varint(data, at, end)
            field = nested.fields_by_number.get(tag >> 3) if nested and size else None
            if field and field.message_type and at + size <= end:
                yield from _fields(data, at, at + size, field.message_type)
        at += size


def _varint(data: bytes, at: int, end: int) -> tuple[int, int]:
    """The number at `at` and where it ends, or 0 and `end` if there is none."""
    number = shift = 0
    while at < end and shift < 70:
        byte = data[at]
        at += 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number, at
        shift += 7
    return 0, end
