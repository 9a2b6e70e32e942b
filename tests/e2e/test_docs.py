"""Runs the commands that the manual shows, at small budgets, and follows its links.

A page's `sh` and `python` blocks run in order, in one shell in an empty folder. A comment on the
line above a block changes that:

    <!-- not run: REASON -->    only the flags of its `alea` commands are checked
    <!-- file: NAME -->         the block, in any language, is saved under that name
"""

import contextlib
import functools
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>not run|file): (?P<detail>.+?) -->\n+)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<text>(?s:.*?))^ *```$",
    re.MULTILINE,
)
INTERPRETED = {"sh", "bash", "shell", "console", "python"}
# PORT is a free one on loopback.
REWRITES = [
    (r"\\\n *", ""),
    (r"\./dev run ", ""),
    (r"(sims|nodes|ms)=\d+", r"\1=8"),
    (r"depth=[3-9]", "depth=2"),
    (r"--minutes [\d.]+", "--minutes 0.005"),
    (r"--steps \d+", "--steps 2"),
    (r"(?m)^(?!.* learn )(.*) --games \d+", r"\1"),
    (r"( learn .*--games) \d+", r"\1 16"),
    (r"(\w report) ", r"\1 --games 2 --checkpoints 2 "),
    (r"(\w (?:selfplay|match|tournament|play)) (?=-|\w+:|random)", r"\1 --games 8 "),
    (r"(\w (?:study|balance)) (?=-)", r"\1 --games 20 "),
    (r"(\w calibrate) ", r"\1 --games 100 "),
    (r"(alea (?:study|balance|calibrate|play)) ", r"\1 --set rules.max_plies=40 "),
    (r"(alea slurm \w+)", r"\1 --print"),
    (r"(\w serve) (?!.*--listen)(?=[-&])", r"\1 --listen 127.0.0.1:50051 "),
    # Each page has one port, which goes to HTTP where that is asked for.
    (r"--listen 127.0.0.1:50051 (.*--http 127.0.0.1):8080", r"--listen 127.0.0.1:0 \1:PORT"),
    (r"127.0.0.1:8080", "127.0.0.1:PORT"),
    (r"(?m)^curl ", "curl --fail --noproxy '*' "),
    (r"games=\d+", "games=2"),
    (r"Client\(\)", 'Client("127.0.0.1:50051")'),
    (r"(?:0\.0\.0\.0|127\.0\.0\.1|localhost):50051", "127.0.0.1:PORT"),
    # A reader sees that a server listens before typing on.
    (r"(?m)(127\.0\.0\.1:PORT.* &)(?: +#.*)?$", r"\1\nawait_server PORT"),
]
PRELUDE = """set -euo pipefail
await_server() { until (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do kill -0 $!; sleep 0.05; done; }
"""
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def shrunk(text, port):
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return re.sub(r"\bPORT\b", str(port), text)


def script_of(markdown, port):
    script = ""
    for block in BLOCK.finditer(markdown):
        text = shrunk(re.sub(f"(?m)^{block['indent']}", "", block["text"]), port)
        if block["mark"] == "file":
            text = f"printf %s {shlex.quote(text)} >{shlex.quote(block['detail'])}\n"
        elif block["mark"] or block["language"] not in INTERPRETED:
            continue
        elif block["language"] == "python":
            text = f"python -c {shlex.quote(text)}\n"
        line = markdown.count("\n", 0, block.start("text"))
        script += f"echo 'The block at line {line}:' >&2\n{text}"
    return script


def run_blocks(alea, markdown):
    """Returns the shell's exit status, and what it wrote to standard error."""
    folder = alea.folder / "a checkout"
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "tools").symlink_to(ROOT / "tools")
    path = [Path(alea.program).parent, Path(sys.executable).parent, os.environ["PATH"]]
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    variables |= {
        "HOME": str(alea.folder),
        "PATH": os.pathsep.join(map(str, path)),
        "PYTHONPATH": str(ROOT / "tools/python/src"),
    }
    log = alea.folder / "log"
    # While the port is bound but not listened on, only a server that names it can have it.
    with socket.socket() as reserved, log.open("w") as errors:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        shell = subprocess.Popen(
            ["bash", "-c", PRELUDE + script_of(markdown, reserved.getsockname()[1])],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
        try:
            return shell.wait(timeout=600), log.read_text()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


@each_page
def test_its_blocks_run(alea, installed, page):
    markdown = page.read_text()
    if "cmd=stockfish" in script_of(markdown, 0):
        installed("stockfish")
    status, log = run_blocks(alea, markdown)
    assert status == 0, log[log.rfind("The block at") :]


@pytest.mark.parametrize(
    ("markdown", "fails"),
    [
        ("```sh\nalea setup --cuont 2 | cat\ntrue\n```", True),
        ("```python\nraise SystemExit(1)\n```", True),
        ("```sh\nalea serve --run missing &\n```", True),
        ("<!-- not run: it fails -->\n```sh\nfalse\n```", False),
    ],
)
def test_only_a_marked_block_may_fail(alea, markdown, fails):
    assert (run_blocks(alea, markdown)[0] != 0) == fails


@functools.cache
def help_of(program, *command):
    return subprocess.check_output([program, *command, "--help"], text=True)


@each_page
def test_its_commands_and_flags_exist(alea, page):
    """This covers the blocks that are not run, and the commands in the text."""
    markdown = page.read_text()
    lines = [span.replace("\n", " ") for span in re.findall("`([^`]+)`", BLOCK.sub("", markdown))]
    for block in BLOCK.finditer(markdown):
        if block["language"] in INTERPRETED - {"python"}:
            lines += block["text"].replace("\\\n", "").splitlines()
    for line in lines:
        for call in re.findall(r"(?:^|bin/|[|(&] *)alea ([a-z][^#|&;)]*)", line.strip()):
            command = []
            while "SUBCOMMANDS:" in (text := help_of(alea.program, *command)):
                if len(command) == len(call.split()):
                    break
                command.append(call.split()[len(command)])
                assert re.search(rf"^  {command[-1]} ", text, re.MULTILINE), line
            declared = re.findall(r"^(?: {10}|  -h, +)(--[\w-]+)", text, re.MULTILINE)
            assert set(re.findall(r"(?<= )--[\w-]+", call)) <= set(declared), line


def anchors_of(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.+)$", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_its_links_resolve(page):
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", BLOCK.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((docs/.*?)\)", PAGES[0].read_text(), re.MULTILINE)
    assert sorted(ROOT / page for page in listed) == PAGES[1:]
