"""Which headers CMake picks for a libtorch, on mock folders. No CUDA has version 77."""

import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(Mock NONE)
include("{root}/cmake/CudaHeaders.cmake")
alea_find_cuda_headers(folders ${{CMAKE_SOURCE_DIR}}/site/torch)
file(WRITE ${{CMAKE_BINARY_DIR}}/chosen "${{folders}}")
"""


def write(file: Path, text: str = "") -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def add_headers(folder: Path, version: int, crt: bool = True) -> Path:
    write(folder / "cuda_runtime_api.h", f"#define CUDART_VERSION  {version}\n")
    if crt:
        write(folder / "crt/host_defines.h")
    return folder


def chosen(project: Path, *options: str) -> list[Path]:
    """Configures the first time, and after that only builds."""
    build = project / "build"
    if not build.exists():
        subprocess.run(["cmake", "-GNinja", "-S", project, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build], check=True)
    return [Path(name).resolve() for name in (build / "chosen").read_text().split(";") if name]


@pytest.fixture
def project(tmp_path: Path) -> Path:
    write(tmp_path / "CMakeLists.txt", PROJECT.format(root=ROOT))
    write(tmp_path / "site/torch/lib/libc10_cuda.so", "\0libc10.so\0libcudart.so.77\0")
    write(tmp_path / "site/torch/version.py", "debug = False\ncuda: Optional[str] = '77.8'\n")
    return tmp_path


def test_the_version_decides_and_not_the_name(project: Path) -> None:
    folders = [
        add_headers(project / f"site/nvidia/{name}/include", version)
        for name, version in zip("abcd", [76080, 77010, 77080, 78000], strict=True)
    ]
    assert chosen(project) == [folders[2]]
    (folders[2] / "cuda_runtime_api.h").unlink()
    assert chosen(project) == [folders[1]]
    (folders[1] / "cuda_runtime_api.h").unlink()
    assert chosen(project) == []


def test_a_stock_wheel_takes_the_headers_that_dev_fetched(project: Path) -> None:
    add_headers(project / "site/nvidia/cu77/include", 77080, crt=False)
    fetched = add_headers(project / "an environment/targets/x86_64-linux/include", 77080)
    assert chosen(project, f"-DALEA_CUDA_ROOT={project}/an environment") == [fetched]


@pytest.mark.parametrize(("runtime", "crt"), [("cu77", "cu77"), ("cuda_runtime", "cuda_nvcc")])
def test_headers_that_come_later_are_taken_up(project: Path, runtime: str, crt: str) -> None:
    folders = [project / f"site/nvidia/{name}/include" for name in dict.fromkeys([runtime, crt])]
    add_headers(folders[0], 77080, crt=False)
    assert chosen(project) == []
    write(folders[-1] / "crt/host_defines.h")
    assert chosen(project) == folders


def test_a_libtorch_that_is_no_wheel_names_its_runtime(project: Path) -> None:
    (project / "site/torch/version.py").unlink()
    add_headers(project / "toolkit/include", 76000)
    own = add_headers(project / "site/torch/targets/x86_64-linux/include", 77020)
    assert chosen(project, f"-DALEA_CUDA_ROOT={project}/toolkit") == [own]


def test_a_wheels_headers_hide_those_of_the_environments_libtorch(project: Path) -> None:
    write(project / "site/torch/lib/libtorch_cpu.so")
    write(project / "site/torch/include/torch/version.h", "#define OWNER the_wheel\n")
    write(project / "environment/torch/version.h", "#define OWNER the_environment\n")
    write(project / "module.cc", "#include <torch/version.h>\nint OWNER;\n")
    module = f"""cmake_minimum_required(VERSION 3.25)
project(Mock CXX)
include("{ROOT}/cmake/Libtorch.cmake")
add_library(module OBJECT module.cc)
target_include_directories(module SYSTEM PRIVATE environment)
alea_use_libtorch(module)
file(WRITE ${{CMAKE_BINARY_DIR}}/chosen ${{CMAKE_BINARY_DIR}}/CMakeFiles/module.dir/module.cc.o)
"""
    write(project / "CMakeLists.txt", module)
    [compiled] = chosen(project, f"-DALEA_TORCH_ROOT={project}/site/torch")
    assert b"the_wheel" in compiled.read_bytes()
