"""The job scripts at sites and in states that one test cluster cannot show, on a mock of Slurm."""

import os
import re
import subprocess

import pytest
from conftest import Alea

LEARN = "slurm learn --run run --workers 2"
PLAY = "slurm selfplay --agent random --games 9000 --out games"

# Each logs its call. `program` stands in for Alea, and fails $FAILURES times.
MOCKS = {
    "sbatch": "n=$(grep -c ^sbatch calls); ((n != ${REFUSES:-0})) && echo $((100 + n))';site'",
    "scontrol": 'case $2 in config) echo "$SITE" ;; node) echo " NodeAddr=$ADDRESS Port=1" ;; esac',
    "squeue": 'echo "squeue: warning: a word" >&2; [[ $SQUEUE_PARTITION ]] || echo "$STATE"',
    "scancel": "",
    "sleep": "",
    "program": "(($(grep -c ^program calls) > ${FAILURES:-0}))",
}


class Site:
    def __init__(self, alea: Alea) -> None:
        self.alea = alea
        (alea.folder / "bin").mkdir()
        for name, body in MOCKS.items():
            mock = alea.folder / "bin" / name
            mock.write_text(f'#!/usr/bin/env bash\necho {name} "$@" >>calls\n{body}\n')
            mock.chmod(0o755)

    def calls(self, name: str) -> list[str]:
        lines = (self.alea.folder / "calls").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.split()[0] == name]

    def submit(self, command: str) -> list[str]:
        """The arguments of each sbatch."""
        self.alea.run(*command.split())
        return self.calls("sbatch")

    def run_job(self, script: str, *arguments: str, **variables: str) -> int:
        """As job 7 on the node n1, which is task 1 of the array 5 or has inherited that."""
        text = (self.alea.folder / script).read_text()
        text = re.sub(r"(?m)^command=.*", "command=(program)", text)
        own = {"SLURM_JOB_ID": "7", "SLURM_ARRAY_JOB_ID": "5", "SLURM_ARRAY_TASK_ID": "1"}
        variables = os.environ | own | {"SLURMD_NODENAME": "n1"} | variables
        command = ["bash", "-c", text, "job", *arguments]
        return subprocess.run(command, cwd=self.alea.folder, env=variables, timeout=60).returncode


@pytest.fixture
def site(alea: Alea, monkeypatch: pytest.MonkeyPatch) -> Site:
    monkeypatch.setenv("PATH", f"{alea.folder}/bin:{os.environ['PATH']}")
    return Site(alea)


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ("", 1001),
        ("MaxArraySize    = 100001", 100001),
        ("MaxArraySize    = 100001\nSchedulerParameters = defer,max_array_tasks=700", 700),
    ],
)
def test_many_shards_fill_arrays_of_the_sites_size(
    site: Site, monkeypatch: pytest.MonkeyPatch, settings: str, size: int
) -> None:
    monkeypatch.setenv("SITE", settings)
    report = site.alea.json(*PLAY.split(), "--shards", 2500)
    arrays = [re.findall(r"--array=0-(\d+) .* (\d+)$", call)[0] for call in site.calls("sbatch")]
    shards = [int(first) + task for last, first in arrays for task in range(int(last) + 1)]
    assert shards == list(range(2500))
    assert int(arrays[0][0]) + 1 == min(size, 2500)
    assert report["jobs"] == [report["selfplay_job"] + n for n in range(len(arrays))]
    assert not site.calls("scancel")

    assert site.run_job("games.slurm/selfplay.sh", "2002") == 0
    assert site.calls("program") == ["--shard=2003/2500"]


def test_one_refused_array_cancels_the_rest(site: Site, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("REFUSES", "3")
    site.alea.run("slurm", "learn", "--run", "run", "--workers", 1500, status=1)
    assert site.calls("scancel") == ["101 102"]


@pytest.mark.parametrize(
    ("command", "megabytes"),
    [
        (LEARN, [4184, 1024]),
        (f"{LEARN} --tune window.memory_mb=10600 --worker-cpus 3", [14184, 2048]),
        (f"{LEARN} --learner-sbatch=--gres=gpu:1 --worker-sbatch=--mem-per-cpu=1G", [8280, None]),
        (f"{PLAY} --shards 2 --white minimax:depth=1,memory_mb=1000", [2512]),
    ],
)
def test_jobs_ask_for_their_memory(site: Site, command: str, megabytes: list[int | None]) -> None:
    asked = [re.search(r"--mem=(\d+)M", call) for call in site.submit(command)]
    assert [found and int(found[1]) for found in asked] == megabytes


@pytest.mark.parametrize(
    ("variable", "value", "asks"),
    [
        ("SITE", "SelectTypeParameters = CR_CORE_MEMORY,CR_LLN", True),
        ("SITE", "SelectTypeParameters = CR_CPU", False),
        ("SBATCH_MEM_PER_CPU", "2G", False),
    ],
)
def test_memory_is_asked_for_only_where_that_can_work(
    site: Site, monkeypatch: pytest.MonkeyPatch, variable: str, value: str, asks: bool
) -> None:
    monkeypatch.setenv(variable, value)
    assert ["--mem=" in call for call in site.submit(LEARN)] == [asks, asks]


@pytest.mark.parametrize(
    ("states", "starts", "requeues"),
    [
        ("RUNNING", 2, False),
        ("PENDING REQUEUED REQUEUE_HOLD REQUEUE_FED SUSPENDED PREEMPTED COMPLETING", 1, True),
        ("COMPLETED CANCELLED FAILED BOOT_FAIL", 0, False),
    ],
)
def test_a_worker_without_a_learner_goes_by_its_state(
    site: Site, states: str, starts: int, requeues: bool
) -> None:
    site.submit(LEARN)
    for state in states.split():
        (site.alea.folder / "calls").unlink()
        variables = {"STATE": state, "FAILURES": "1", "SQUEUE_PARTITION": "another"}
        assert site.run_job("run.slurm/worker.sh", "101", **variables) == 0
        assert len(site.calls("program")) == starts, state
        assert site.calls("scontrol") == ["requeue 5_1"] * requeues, state


def test_a_learner_from_an_arrays_task_requeues_itself(site: Site) -> None:
    site.submit(LEARN)
    warns = (
        '#!/bin/bash\ntrap "exit $STATUS" TERM\nkill -USR1 $PPID\nwhile /bin/sleep 0.1; do :; done'
    )
    (site.alea.folder / "bin/program").write_text(warns)
    for status in "10":
        assert site.run_job("run.slurm/learner.sh", STATUS=status) == 0
        # One that finished as its time limit came must not start again.
        assert [call for call in site.calls("scontrol") if "requeue" in call] == ["requeue 7"]
        assert bool(site.calls("scancel")) == (status == "0")


def test_a_learner_is_not_started_again_for_ever(site: Site) -> None:
    site.submit(LEARN)
    assert site.run_job("run.slurm/learner.sh", FAILURES="99") == 1
    assert len(site.calls("program")) == 8
    script = site.alea.folder / "run.slurm/learner.sh"
    script.write_text(script.read_text().replace("quick=120", "quick=0"))
    assert site.run_job("run.slurm/learner.sh", FAILURES="99") == 1
    assert len(site.calls("program")) == 9
    assert len(site.calls("scancel")) == 4


@pytest.mark.parametrize(
    ("flags", "address", "told"),
    [
        ("", "192.0.2.9", "--advertise 192.0.2.9 "),
        ("", "2001:db8::9", "--advertise [2001:db8::9] "),
        ("--advertise %N-ib.example", "192.0.2.9", "--advertise n1-ib.example "),
        ("--listen 127.0.0.1:0", "192.0.2.9", ""),
    ],
)
def test_the_learner_gives_an_address_that_its_workers_can_use(
    site: Site, flags: str, address: str, told: str
) -> None:
    site.submit(f"{LEARN} {flags}")
    assert site.run_job("run.slurm/learner.sh", ADDRESS=address) == 0
    assert site.calls("program") == [f"{told}--json"]
    assert "not an address" in site.alea.refuses(*LEARN.split(), "--advertise", "%x")
