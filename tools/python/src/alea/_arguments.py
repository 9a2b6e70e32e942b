"""Checks of the numbers that go to the native module."""

import operator
import secrets

from alea import _native
from alea.errors import InputError


def within(name: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value}")
    return int(value)


def seed_or_new(seed: int | None) -> int:
    return secrets.randbits(63) if seed is None else within("seed", seed, 0, 2**64 - 1)


def threads_or_default(threads: int | None, is_batched: bool) -> int:
    """An evaluator takes one batch at a time, so more threads would only make its batches small."""
    if threads is None:
        return 1 if is_batched else _native.default_threads()
    return within("threads", threads, 1, 1024)
