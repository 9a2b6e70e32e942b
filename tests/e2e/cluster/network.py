"""Hosts on a private network, made of Linux namespaces. Nothing in them can reach outside."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest


def require(*programs: str) -> None:
    missing = [name for name in programs if not shutil.which(name)]
    missing += [] if os.geteuid() == 0 else ["root"]
    if missing:
        pytest.fail(f"this test needs {', '.join(missing)}; see docs/cluster.md", pytrace=False)


def eventually[T](condition: Callable[[], T | None], seconds: float = 150) -> T:
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"it did not happen in {seconds} s"
        time.sleep(0.2)
    return value


class Host:
    """Has its own network, name and mounts, and shares the files."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        self.environment = {
            key: value
            for key, value in os.environ.items()
            if not key.lower().endswith("_proxy")
            and not key.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL", "KUBE"))
        }
        # The namespaces last as long as this process, which ends when its input is closed.
        keeper = ["unshare", "--net", "--uts", "--mount", "sh", "-c", "echo && exec cat"]
        self._started = [subprocess.Popen(keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE)]
        self.pid = self._started[0].pid
        assert self._started[0].stdout and self._started[0].stdout.readline(), "unshare failed"
        self._namespace = os.readlink(f"/proc/{self.pid}/ns/net")
        assert self._namespace != os.readlink("/proc/self/ns/net")
        self.run("hostname", name)
        self.run("ip", "link", "set", "lo", "up")

    def _enter(self, command: Sequence[object]) -> list[str]:
        enter = ["nsenter", f"--target={self.pid}", "--net", "--uts", "--mount"]
        return [*enter, "env", f"--chdir={self.folder}", *map(str, command)]

    def attempt(self, *command: object, **options: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self._enter(command),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )

    def run(self, *command: object, **options: Any) -> str:
        """The output of a command that must succeed."""
        done = self.attempt(*command, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, log: Path, *command: object) -> subprocess.Popen[bytes]:
        with log.open("ab") as output:
            self._started.append(
                subprocess.Popen(
                    self._enter(command),
                    env=self.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
            )
        return self._started[-1]

    def processes(self) -> Iterator[int]:
        """Those that run on this host."""
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(entry / "ns/net") == self._namespace:
                    yield int(entry.name)

    def close(self) -> None:
        # The keeper goes last, or the namespace's number could pass to another meanwhile.
        while others := set(self.processes()) - {self.pid}:
            for pid in others:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.05)
        for process in self._started:
            process.communicate()


class Network:
    """Hosts that know each other's names, on one switch."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        require("unshare", "nsenter", "ip")
        self._switch = Host("switch", folder)
        self._switch.run("ip", "link", "add", "name", "switch", "up", "type", "bridge")
        addresses = {name: f"192.0.2.{n}" for n, name in enumerate(names, 1)}
        hosts_file = folder / "hosts"
        lines = [f"{address} {name}\n" for name, address in addresses.items()]
        hosts_file.write_text("127.0.0.1 localhost\n" + "".join(lines))
        self.hosts = {name: Host(name, folder) for name in names}
        for name, host in self.hosts.items():
            peer = ["peer", "name", "eth0", "netns", host.pid]
            self._switch.run("ip", "link", "add", "name", name, "up", "type", "veth", *peer)
            self.connect(name)
            host.run("ip", "address", "add", f"{addresses[name]}/24", "dev", "eth0")
            host.run("ip", "link", "set", "eth0", "up")
            host.run("mount", "--bind", hosts_file, "/etc/hosts")

    def connect(self, name: str) -> None:
        self._switch.run("ip", "link", "set", "dev", name, "master", "switch")

    def cut_off(self, name: str) -> None:
        """The host's link stays up, and its packets vanish."""
        self._switch.run("ip", "link", "set", "dev", name, "nomaster")

    def close(self) -> None:
        for host in [*self.hosts.values(), self._switch]:
            host.close()
