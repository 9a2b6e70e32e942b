"""Puts the libraries that the native module needs beside it, under names of their own.

PyTorch, NumPy and gRPC bring other versions of the same libraries into the process, and the loader
would mix the two by their file names or by their symbols. So both get a prefix.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PREFIX = "alea_"
FOLDER = "libraries"
# Every Linux has these, and a process can have only one of each.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s))\.so.*")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(module: Path) -> dict[str, Path]:
    """All that it loads, by the name that they are asked for."""
    found = re.findall(r"^\s+(\S+) => (.+?)(?: \(0x\w+\))?$", output("ldd", module), re.MULTILINE)
    return {name: Path(path) for name, path in found if not SYSTEM.fullmatch(name)}


def symbols_of(file: Path) -> list[tuple[str, str, str]]:
    """The name, the version and nm's letter for the kind of each."""
    lines = output(f"{os.environ['BINUTILS']}nm", "--dynamic", "--portability", file).splitlines()
    fields = (line.split() for line in lines)
    return [(name.partition("@")[0], name.partition("@")[2], kind) for name, kind, *_ in fields]


def patch(file: Path, renamed: set[str], libraries: dict[str, Path], run_path: str) -> None:
    output(f"{os.environ['BINUTILS']}strip", "--strip-unneeded", file)
    with tempfile.NamedTemporaryFile("w") as table:
        table.writelines(f"{name} {PREFIX}{name}\n" for name in renamed)
        table.flush()
        if renamed:
            output("patchelf", "--rename-dynamic-symbols", table.name, file)
    needed = output("patchelf", "--print-needed", file).split()
    swaps = [w for n in needed if n in libraries for w in ("--replace-needed", n, PREFIX + n)]
    output("patchelf", *swaps, "--set-soname", file.name, file)
    output("patchelf", "--force-rpath", "--set-rpath", run_path, file)


def bundle(module: Path) -> None:
    libraries = libraries_of(module)
    folder = module.parent / FOLDER
    folder.mkdir()
    copies = [shutil.copyfile(path, folder / (PREFIX + name)) for name, path in libraries.items()]
    symbols = {file: symbols_of(file) for file in [module, *copies]}
    # "A" marks the name of a version, and the others are symbols that a file only uses.
    ours = {name for file in copies for name, _, kind in symbols[file] if kind not in "AUvw"}
    ours -= {
        name
        for listed in symbols.values()
        for name, version, _ in listed
        if version.startswith("GLIBC_")
    }

    def patch_one(file: Path) -> None:
        renamed = ours.intersection(name for name, _, _ in symbols[file])
        patch(file, renamed, libraries, f"$ORIGIN/{FOLDER}" if file == module else "$ORIGIN")

    with ThreadPoolExecutor() as pool:
        list(pool.map(patch_one, symbols))


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
