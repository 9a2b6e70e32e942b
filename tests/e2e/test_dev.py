"""How ./dev gets its environment, against a server on loopback."""

import hashlib
import http.server
import shutil
import subprocess
import threading

import pytest

# Stands in for micromamba: it makes an environment with one program in it.
MANAGER = b"""#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho from the environment\\n' >"$2/bin/greet"
chmod +x "$2/bin/greet"
cat "$4" >"$2/asked.yml"
"""
TOOLS = [
    "bash",
    "sh",
    "dirname",
    "uname",
    "sha256sum",
    "cut",
    "mkdir",
    "rm",
    "mv",
    "chmod",
    "touch",
    "nproc",
    "cat",
    "flock",
]


class Release(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(200 if self.path == "/micromamba" else 404)
        self.end_headers()
        self.wfile.write(MANAGER)


@pytest.fixture
def server():
    with http.server.HTTPServer(("127.0.0.1", 0), Release) as release:
        release.requests = 0
        threading.Thread(target=release.serve_forever, args=[0.01], daemon=True).start()
        yield release
        release.shutdown()


@pytest.fixture
def dev(root, tmp_path, server):
    path = tmp_path / "bin"
    path.mkdir()
    for tool in [*TOOLS, "curl" if shutil.which("curl") else "wget"]:
        (path / tool).symlink_to(shutil.which(tool))

    def run(name="micromamba", content=MANAGER, flags=()):
        variables = {
            "PATH": str(path),
            "HOME": str(tmp_path / "a home"),
            "ALEA_MICROMAMBA_URL": f"http://127.0.0.1:{server.server_port}/{name}",
            "ALEA_MICROMAMBA_SHA256": hashlib.sha256(content).hexdigest(),
        }
        command = [root / "dev", *flags, "run", "greet"]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)

    return run


def test_micromamba_is_fetched_once(dev, server):
    assert dev().stdout == "from the environment\n"
    assert dev().stderr == ""
    assert server.requests == 1


def put_on_path(tmp_path, name, content):
    (tmp_path / "bin" / name).write_bytes(content)
    (tmp_path / "bin" / name).chmod(0o755)


def test_a_micromamba_on_the_path_is_used(dev, server, tmp_path):
    put_on_path(tmp_path, "micromamba", MANAGER)
    assert dev().stdout == "from the environment\n"
    assert server.requests == 0


def test_a_conda_that_wants_terms_accepted_is_passed_over(dev, tmp_path):
    for name in ("conda", "mamba"):
        put_on_path(tmp_path, name, b"#!/bin/sh\necho CondaToSNonInteractiveError >&2; exit 1\n")
    assert dev().stdout == "from the environment\n"


def test_conda_serves_where_nothing_can_be_fetched(dev, tmp_path):
    put_on_path(tmp_path, "conda", MANAGER)
    assert dev(name="gone").stdout == "from the environment\n"


def test_a_wrong_checksum_is_never_run(dev, tmp_path):
    done = dev(content=b"something else")
    assert done.returncode == 1
    assert "checksum" in done.stderr
    assert "Install micromamba" in done.stderr
    assert not [file for file in (tmp_path / "a home").rglob("micromamba*") if file.is_file()]


def test_a_failed_download_says_what_to_do(dev):
    done = dev(name="gone")
    assert done.returncode == 1
    assert "Install micromamba" in done.stderr


def test_cuda_gets_an_environment_of_its_own(dev, root, tmp_path):
    dev()
    assert dev(flags=["--cuda"]).stdout == "from the environment\n"
    cpu, cuda = sorted((tmp_path / "a home").rglob("asked.yml"), key=lambda path: len(str(path)))
    assert cpu.read_text() == (root / "environment.yml").read_text()
    assert "libtorch=2.10.0=cuda130_mkl*" in cuda.read_text()
    assert "=cpu" not in cuda.read_text()
    assert "- pytorch" not in cuda.read_text()


def test_an_interpreter_without_torch_is_refused(dev):
    done = dev(flags=["--torch", "false"])
    assert done.returncode == 2
    assert "can import PyTorch" in done.stderr


@pytest.mark.parametrize("cuda", ["12.8", ""])
def test_a_wheel_gets_the_headers_of_its_cuda(dev, tmp_path, cuda):
    put_on_path(tmp_path, "python", f"#!/bin/sh\necho /a wheel/torch\necho {cuda}\n".encode())
    assert dev(flags=["--torch", "python"]).stdout == "from the environment\n"
    asked = [file.read_text() for file in (tmp_path / "a home").rglob("asked.yml")]
    headers = [text for text in asked if "cuda-crt-dev" in text]
    assert len(headers) == len(asked) - 1 == bool(cuda)
    assert all("cuda-version=12.8" in text and "libtorch" not in text for text in headers)
