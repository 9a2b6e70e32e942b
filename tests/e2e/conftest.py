"""Runs the real program. ALEA names it; the default is the release build's."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Alea:
    """The program, with a scratch folder as its working folder."""

    def __init__(self, folder, program=None):
        self.program = program or os.environ.get("ALEA", str(ROOT / "build/bin/alea"))
        self.folder = folder
        self.started = []

    def run(self, *arguments, status=0, stdin=None, stdout=subprocess.PIPE, preexec_fn=None):
        """Runs to the end and checks the exit status."""
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            input=stdin or "",
            stdout=stdout,
            stderr=subprocess.PIPE,
            preexec_fn=preexec_fn,
            text=True,
            timeout=240,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def lines(self, *arguments, **options):
        """The JSON lines that it prints."""
        output = self.run(*arguments, "--json", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def refuses(self, *arguments, **options):
        """The message with which it exits with status 2."""
        return self.run(*arguments, status=2, **options).stderr

    def start(self, *arguments, stdin=None):
        """Starts it in the background. It is killed, at the latest, when the test ends."""
        process = subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def listen(self, *arguments, address="127.0.0.1:0"):
        """Starts a server on loopback, and returns it with its address."""
        process = self.start(*arguments, "--listen", address)
        for line in process.stderr:
            if found := re.search(r"listening on (\S+)", line):
                return process, found[1]
        raise AssertionError("the server ended before it listened")

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.fixture
def alea(tmp_path):
    program = Alea(tmp_path)
    yield program
    for process in program.started:
        process.kill()
        process.communicate()


@pytest.fixture
def root():
    """The checkout."""
    return ROOT


@pytest.fixture
def missing():
    """Ends a test for want of something in the system. That skips it, but fails it in CI."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture
def installed(missing):
    """Finds a program of the system."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/games")
        return path or missing(f"{name} is not installed")

    return find
