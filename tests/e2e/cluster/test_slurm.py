"""`alea slurm` on real Slurm."""

import contextlib
import json
import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from conftest import Alea
from ledger import LOG_EVERY_GAME, acknowledged, check_run
from local_slurm import NODES, LocalSlurm
from network import Network, eventually

AWKWARD = "a b'c\"d %j %% $(touch owned) `touch owned`;#\nEND_OF_JOB\n#SBATCH --hold é"


@pytest.fixture
def slurm(tmp_path: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[LocalSlurm]:
    LocalSlurm.require()
    with contextlib.closing(Network(tmp_path, ["head", *NODES])) as network:
        yield LocalSlurm(network, tmp_path_factory.mktemp("slurm"))
    # Pytest shows these if the test fails.
    for log in sorted(tmp_path.rglob("*.log")):
        print(log, *log.read_text().splitlines()[-15:], sep="\n")


def submit(slurm: LocalSlurm, alea: Alea, *arguments: object) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(slurm.head.run(alea.program, "slurm", *arguments, "--json"))
    return report


def three_tasks(arrays: list[int]) -> list[str]:
    """An array of this cluster holds two."""
    first, second = arrays
    return [f"{first}_0", f"{first}_1", f"{second}_0"]


def games_in(alea: Alea, folder: str) -> list[dict[str, Any]]:
    return sorted(alea.lines("records", "export", folder), key=lambda game: game["index"])


def test_learning_goes_on_through_kills_and_requeues(slurm: LocalSlurm, alea: Alea) -> None:
    slurm.head.environment |= LOG_EVERY_GAME
    learn = ["--game", "shecs+riisfeldt", "--run", "run", "--minutes", 0.6, "--remote-only"]
    # As from a task of another array, in a shell that has defaults for Slurm's commands.
    inherited = ["SLURM_ARRAY_JOB_ID=999", "SLURM_ARRAY_TASK_ID=0", "SBATCH_NO_REQUEUE=1"]
    inherited += ["SQUEUE_NAMES=other", "SCANCEL_ACCOUNT=other"]
    learn += ["--workers", 3, "--learner-cpus", 1, "--json"]
    jobs = json.loads(slurm.head.run("env", *inherited, alea.program, "slurm", "learn", *learn))
    folder, learner = Path(jobs["job_dir"]), str(jobs["learner_job"])
    workers = three_tasks(jobs["jobs"][1:])
    logs = [folder / f"worker-{worker}.log" for worker in workers]

    def wait_for_games(*logs: Path) -> None:
        before = {log: len(acknowledged(log)) for log in logs}
        eventually(lambda: all(len(acknowledged(log)) > before[log] for log in logs))

    def restart(job: str) -> None:
        pid = eventually(lambda: slurm.program_of(job))
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: slurm.program_of(job) not in (None, pid))

    wait_for_games(*logs)
    assert {slurm.field(job, "BatchHost") for job in [learner, *workers]} == set(NODES)
    assert slurm.field(workers[0], "MinMemoryNode") == "1G"
    token = (folder / "token").read_text().strip()
    assert (folder / "token").stat().st_mode & 0o077 == 0
    for job in [learner, *workers]:
        assert token not in Path(f"/proc/{slurm.program_of(job)}/cmdline").read_text()
    stranger = ["worker", "--server-file", folder / "server", "--patience", 5]
    assert "Bearer TOKEN" in slurm.head.attempt(alea.program, *stranger).stderr

    restart(workers[0])
    slurm.head.run("scontrol", "requeue", workers[1])
    wait_for_games(logs[0])
    restart(learner)
    eventually(lambda: (folder / f"learner-{learner}.log").read_text().count("listening on") >= 2)
    wait_for_games(logs[2])

    # Slurm's warning of the time limit, on a node that takes no more jobs.
    first_node = slurm.field(learner, "BatchHost")
    first_host = (folder / "server").read_text().partition(":")[0]
    assert first_host == f"192.0.2.{NODES.index(first_node) + 2}"
    slurm.head.run("scontrol", "update", f"NodeName={first_node}", "State=DRAIN", "Reason=test")
    slurm.head.run("scancel", "--batch", "--signal=USR1", learner)
    eventually(lambda: not (folder / "server").read_text().startswith(f"{first_host}:"))
    wait_for_games(*logs)

    eventually(slurm.is_idle)
    assert [slurm.field(job, "JobState") for job in [learner, *workers]] == ["COMPLETED"] * 4
    assert [slurm.field(job, "Restarts") for job in [learner, *workers]] == ["1", "0", "1", "0"]
    assert all(token not in file.read_text() for file in folder.glob("*.*"))
    check_run(alea, folder / f"learner-{learner}.log", logs)


def test_shards_survive_a_kill_a_requeue_and_a_time_limit(slurm: LocalSlurm, alea: Alea) -> None:
    play = ["--agent", "mcts:sims=128,eval=material", "--games", 900, "--seed", 3]
    play += ["--set", "rules.max_plies=60"]
    report = submit(slurm, alea, "selfplay", *play, "--out", "shards", "--shards", 3)
    tasks = three_tasks(report["jobs"])
    logs = [alea.folder / f"shards.slurm/selfplay-{task}.log" for task in tasks]

    # Each is frozen once it has saved some games, so that its fault finds it under way.
    frozen: dict[int, int] = {}

    def freeze() -> bool:
        for n, task in enumerate(tasks):
            file = alea.folder / f"shards/games-0000{n}-of-00003.alea"
            if n not in frozen and file.exists() and file.stat().st_size:
                frozen[n] = eventually(lambda: slurm.program_of(task), 5)  # noqa: B023
                os.kill(frozen[n], signal.SIGSTOP)
        return len(frozen) == 3

    eventually(freeze)
    slurm.head.run("scontrol", "update", f"JobId={tasks[2]}", "TimeLimit=1")
    os.kill(frozen[0], signal.SIGKILL)
    # Slurm thaws a job before it sends SIGTERM.
    slurm.head.run("scontrol", "requeue", tasks[1])
    eventually(lambda: "the time limit is near" in logs[2].read_text())
    os.kill(frozen[2], signal.SIGCONT)

    alea.run("selfplay", *play, "--out", "one")
    eventually(slurm.is_idle)
    assert games_in(alea, "shards") == games_in(alea, "one")
    assert [slurm.field(task, "JobState") for task in tasks] == ["COMPLETED"] * 3
    assert [slurm.field(task, "Restarts") for task in tasks] == ["0", "1", "1"]
    assert all("Resuming shard" in log.read_text() for log in logs)
    assert all("every finished game is kept" in log.read_text() for log in logs[1:])


def test_text_stays_text_and_no_job_is_left_behind(slurm: LocalSlurm, alea: Alea) -> None:
    play = ["selfplay", "--agent", "random", "--games", 2, "--shards", 1]
    for name in (AWKWARD, "back\\slash %j"):
        (alea.folder / name).mkdir()
        slurm.head.folder = alea.folder / name
        script = slurm.head.run(
            alea.program, "slurm", *play, "--out", name, f"--sbatch=--comment={name}", "--print"
        )
        assert not list(slurm.head.folder.iterdir())
        assert "Submitted" in slurm.head.run("bash", input=script)
        eventually(slurm.is_idle)
        assert len(games_in(alea, f"{name}/{name}")) == 2
        (log,) = (slurm.head.folder / f"{name}.slurm").glob("selfplay-*_0.log")
        assert "2 games" in log.read_text()
    assert not list(alea.folder.rglob("owned"))

    slurm.head.folder = alea.folder
    learn = ["learn", "--run", "run", "--workers", 1, "--learner-sbatch=--hold"]
    refused = slurm.head.attempt(alea.program, "slurm", *learn, "--worker-sbatch=--partition=none")
    assert refused.returncode == 1
    assert "invalid partition" in refused.stderr.lower()
    eventually(slurm.is_idle)

    jobs = submit(slurm, alea, *learn)
    slurm.head.run("scancel", jobs["learner_job"])
    eventually(slurm.is_idle)
    assert slurm.field(f"{jobs['worker_job']}_0", "JobState") == "COMPLETED"
