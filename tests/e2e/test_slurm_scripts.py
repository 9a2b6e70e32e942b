"""What `alea slurm` does without a cluster. cluster/test_slurm.py has the rest."""

import subprocess

import pytest
from conftest import Alea

LEARN = "slurm learn --run run --workers 2"
PLAY = "slurm selfplay --agent random --games 9 --out games --shards 2"


@pytest.mark.parametrize("command", [LEARN, PLAY])
def test_the_printed_scripts_pass_shellcheck(alea: Alea, command: str) -> None:
    script = alea.run(*command.split(), "--time", "1:00:00", "--print").stdout
    assert alea.json(*command.split(), "--time", "1:00:00", "--print") == {"script": script}
    assert not list(alea.folder.iterdir())
    jobs = [part.partition("END_OF_JOB")[0] for part in script.split("<<'END_OF_JOB'\n")[1:]]
    assert len(jobs) == (2 if command == LEARN else 1)
    for text in [script, *jobs]:
        subprocess.run(["shellcheck", "--severity=warning", "-"], input=text, text=True, check=True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{LEARN} --game shex", "nearest is 'shecs'"),
        (f"{LEARN} --minutes soon", "--minutes must be a number"),
        (f"{LEARN} --tune net.widht=32", "nearest is 'net.width'"),
        (f"{LEARN} --init gone", "cannot read 'gone'"),
        (f"{LEARN} --tune metrics.opponents=randm", "nearest is 'random'"),
        (f"{LEARN} --token-file gone", "cannot read 'gone'"),
        (f"{LEARN} --patience soon", "--patience must be a number"),
        (f"{LEARN} --tls-ca gone", "cannot read 'gone'"),
        (f"{LEARN} --sbatch=mem=4G", "long option"),
        ("slurm learn --run . --workers 1", "not a run"),
        ("slurm learn --workers 1", "--run is required"),
        (f"{PLAY} --white mcts:simz=3", "nearest is 'sims'"),
        (f"{PLAY} --shard 0/2", "nearest is '--shards'"),
    ],
)
def test_a_mistake_shows_before_the_queue(alea: Alea, command: str, cause: str) -> None:
    (alea.folder / "junk").touch()
    assert cause in alea.refuses(*command.split(), "--print")
    assert [path.name for path in alea.folder.iterdir()] == ["junk"]


def test_it_says_when_there_is_no_slurm(alea: Alea, monkeypatch: pytest.MonkeyPatch) -> None:
    (alea.folder / "bash").symlink_to("/bin/bash")
    monkeypatch.setenv("PATH", str(alea.folder))
    assert "sbatch is not on PATH" in alea.run(*PLAY.split(), status=1).stderr
