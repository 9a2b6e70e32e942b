"""The package's build backend: scikit-build-core, with a compiler and libraries from `./dev`.

Where those cannot be had, or ALEA_CLIENT_ONLY is set, it builds the client alone.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scikit_build_core import build

Settings = dict[str, Any]

_PACKAGE = Path(__file__).resolve().parent
_DEV = _PACKAGE.parent.parent / "dev"
# The first that has all of the stable ABI that nanobind needs.
_STABLE_PYTHON = (3, 12)


def _why_client_only() -> str | None:
    """If there is no reason, it has entered the build environment."""
    if os.environ.get("ALEA_CLIENT_ONLY"):
        return "ALEA_CLIENT_ONLY is set"
    system = (sys.platform, platform.machine(), platform.libc_ver()[0], sys.implementation.name)
    if system != ("linux", "x86_64", "glibc", "cpython"):
        return "the native module needs CPython on Linux for x86-64, with glibc"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "the native module needs a Python with the GIL"
    if not _DEV.exists():
        return "the C++ sources are not beside the package"
    # Pip's isolation would hide the environment's own packages from its Python.
    for name in ("PYTHONPATH", "PYTHONNOUSERSITE"):
        os.environ.pop(name, None)
    version = "{}.{}".format(*min(sys.version_info[:2], _STABLE_PYTHON))
    done = subprocess.run([_DEV, "--python", version, "run", "env", "-0"], stdout=subprocess.PIPE)
    if done.returncode != 0:
        return "the compiler and the libraries could not be fetched"
    for entry in os.fsdecode(done.stdout).split("\0")[:-1]:
        name, _, value = entry.partition("=")
        os.environ[name] = value
    return None


def _build(hook: Callable[[str, Settings], str], folder: str, settings: Settings | None) -> str:
    folder = os.path.abspath(folder)
    os.chdir(_PACKAGE)
    if reason := _why_client_only():
        print(f"Building only the client: {reason}.", file=sys.stderr)
        return hook(folder, {"wheel.cmake": "false", "wheel.py-api": "py3", **(settings or {})})
    # The environment's Python has its headers, which the one that runs pip may lack.
    python = Path(str(shutil.which("python"))).resolve()
    root = python.parent.parent
    own = {
        "cmake.define.Python_EXECUTABLE": str(python),
        "cmake.define.Python_ROOT_DIR": str(root),
        "cmake.define.Python_INCLUDE_DIR": str(root / "include" / python.name),
        "cmake.define.CMAKE_PREFIX_PATH": str(root),
    }
    os.environ["BINUTILS"] = os.environ["CC"].removesuffix("gcc")
    os.environ["CMAKE_EXECUTABLE"] = str(root / "bin/cmake")
    return hook(folder, {**own, **(settings or {})})


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    return _build(build.build_wheel, wheel_directory, config_settings)


def build_editable(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    return _build(build.build_editable, wheel_directory, config_settings)


def build_sdist(sdist_directory: str, config_settings: Settings | None = None) -> str:
    folder = os.path.abspath(sdist_directory)
    os.chdir(_PACKAGE)
    return build.build_sdist(folder, config_settings)
