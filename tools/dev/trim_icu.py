"""Blanks the locales in a copy of ICU's data library: `trim_icu.py FILE`.

Alea reads only ICU's character sets and properties. The rest would be a quarter of a packed
program, and conda-forge's ICU lacks `icupkg`, which could remove it.
"""

import re
import struct
import sys
from itertools import pairwise
from pathlib import Path

UNUSED = (b".res", b".dict", b".brk", b".cfu")
# The header of a package: its size, two magic bytes, and later the format's name.
HEADER = re.compile(rb"(..)\xda\x27.{8}CmnD", re.DOTALL)


def blank_unused(library: bytearray) -> None:
    header = HEADER.search(library)
    if not header:
        raise SystemExit("the file holds no ICU data")
    table = header.start() + int.from_bytes(header[1], "little")
    (count,) = struct.unpack_from("<I", library, table)
    entries = struct.iter_unpack("<II", library[table + 4 : table + 4 + 8 * count])
    for (name, start), (_, end) in pairwise(entries):
        if library[table + name : library.index(0, table + name)].endswith(UNUSED):
            library[table + start : table + end] = bytes(end - start)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    contents = bytearray(path.read_bytes())
    blank_unused(contents)
    path.write_bytes(contents)
