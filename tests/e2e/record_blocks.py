"""Frames any bytes as a block of a record file."""

import struct

import google_crc32c
import zstandard


def block(message: bytes, version: int = 1, size: int | None = None) -> bytes:
    payload = zstandard.compress(message)
    sizes = len(payload), size or len(message)
    header = struct.pack("<4s4I", b"ALEA", version, *sizes, google_crc32c.value(payload))
    return header + struct.pack("<I", google_crc32c.value(header)) + payload
