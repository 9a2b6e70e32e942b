"""A learner and its workers, on a network that fails for 30 seconds."""

import contextlib
import secrets
import time
from pathlib import Path

from conftest import Alea
from ledger import LOG_EVERY_GAME, acknowledged, check_run
from network import Network, eventually


def test_learning_goes_on_after_a_partition(alea: Alea, tmp_path: Path) -> None:
    with contextlib.closing(Network(tmp_path, ["learner", "a", "b"])) as network:
        token = secrets.token_hex(24)
        for host in network.hosts.values():
            host.environment |= LOG_EVERY_GAME | {"ALEA_TOKEN": token}
        logs = {name: tmp_path / f"{name}.log" for name in network.hosts}
        learn = ["learn", "--game", "shecs+riisfeldt", "--run", "run", "--minutes", 10, "--json"]
        learner = network.hosts["learner"].start(
            logs["learner"], alea.program, *learn, "--remote-only", "--listen", "0.0.0.0:50051"
        )
        work = ["worker", "--server", "learner:50051", "--threads", 1, "--patience", 120]
        workers = [network.hosts[name].start(logs[name], alea.program, *work) for name in "ab"]

        def counts() -> list[int]:
            return [len(acknowledged(logs[name])) for name in "ab"]

        eventually(lambda: min(counts()) >= 20)
        network.cut_off("learner")
        time.sleep(5)
        during = counts()
        time.sleep(25)
        assert counts() == during
        network.connect("learner")
        healed = time.monotonic()
        eventually(lambda: all(now > then for now, then in zip(counts(), during, strict=True)))
        print(f"both workers were back after {time.monotonic() - healed:.1f} s")

        eventually(lambda: sum(counts()) >= sum(during) + 600)
        for process in [*workers, learner]:
            process.terminate()
            assert process.wait(timeout=60) == (1 if process is learner else 0)
    check_run(alea, logs["learner"], [logs["a"], logs["b"]])
