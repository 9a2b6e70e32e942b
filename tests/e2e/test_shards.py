"""Shards that stop and start again give the games of one process."""

import json
import signal
from typing import Any

import pytest
from conftest import Alea

PLAY = ["selfplay", "--agent", "random", "--seed", 2**64 - 1, "--set", "rules.max_plies=40"]
FILE = "shards/games-00001-of-00002.alea"


def games_in(alea: Alea, folder: str, status: int = 0) -> list[Any]:
    games = alea.lines("records", "export", folder, status=status)
    return sorted(games, key=lambda game: game["index"])


def shard(games: int, index: int = 1) -> list[object]:
    return [*PLAY, "--games", games, "--shard", f"{index}/2", "--out", "shards"]


def finish_and_compare(alea: Alea, games: int, status: int = 0) -> Any:
    report = alea.json(*shard(games))
    alea.run(*shard(games, index=0))
    alea.run(*PLAY, "--games", games, "--out", "one")
    assert games_in(alea, "shards", status) == games_in(alea, "one")
    assert report["earlier_games"] + report["games"] == games // 2
    return report


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_shard_goes_on(alea: Alea, stop: int) -> None:
    slow = ["--agent", "mcts:sims=8,eval=material", "--set", "rules.max_plies=20"]
    play = ["selfplay", *slow, "--threads", 3, "--shard", "0/1", "--out", "shards", "--games"]
    file = alea.folder / "shards/games-00000-of-00001.alea"
    process = alea.start(*play, 10**9)
    alea.wait_until(lambda: file.exists() and file.stat().st_size)
    assert "in use by another process" in alea.refuses(*play, 10**9)
    process.send_signal(stop)
    process.communicate(timeout=60)
    # The kill may have torn the last block, and then this command ends with status 2.
    lines = alea.start("records", "export", "shards").communicate(timeout=60)[0].splitlines()
    games = max(json.loads(line)["index"] for line in lines) + 5
    report = alea.json(*play, games)
    assert (report["earlier_games"], report["games"]) == (len(lines), games - len(lines))
    alea.run("selfplay", *slow, "--games", games, "--out", "one")
    assert games_in(alea, "shards") == games_in(alea, "one")
    assert alea.json(*play, games)["games"] == 0


def three_blocks(alea: Alea) -> list[int]:
    """Plays 5 games of shard 1 three times, and returns where each block ends."""
    ends = []
    for games in (10, 20, 30):
        alea.run(*shard(games), "--threads", 1)
        ends.append((alea.folder / FILE).stat().st_size)
    return ends


@pytest.mark.parametrize("kept", [2, 30, 100])
def test_a_torn_end_is_cut_off(alea: Alea, kept: int) -> None:
    ends = three_blocks(alea)
    file = alea.folder / FILE
    file.write_bytes(file.read_bytes()[: ends[1] + kept])
    assert finish_and_compare(alea, 40)["earlier_games"] == 10


def test_the_games_of_a_corrupt_block_are_played_again(alea: Alea) -> None:
    ends = three_blocks(alea)
    data = bytearray((alea.folder / FILE).read_bytes())
    data[ends[1] - 1] ^= 1
    (alea.folder / FILE).write_bytes(data)
    assert finish_and_compare(alea, 40, status=2)["earlier_games"] == 10
    assert alea.json(*shard(40))["games"] == 0


@pytest.mark.parametrize("has_plan", [True, False])
def test_another_series_is_refused_and_changes_nothing(alea: Alea, has_plan: bool) -> None:
    alea.run(*shard(10))
    if not has_plan:
        (alea.folder / "shards/shards.toml").unlink()

    def contents() -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (alea.folder / "shards").iterdir()}

    before = contents()
    for index in (0, 1):
        same = shard(10, index)
        for other, cause in [
            ([*same, "--game", "chess"], "rules differ"),
            ([*same, "--black", "minimax"], "black is 'random' there and 'minimax' here"),
            ([7 if word == 2**64 - 1 else word for word in same], "seed is"),
        ]:
            assert cause in alea.refuses(*other)
            assert cause in alea.refuses(*other, "--dry-run")
    alea.refuses(*PLAY, "--games", 10, "--shard", "0/3", "--out", "shards")
    assert contents() == before
    assert "beyond --games" in alea.refuses(*shard(4))


def test_a_run_that_has_learned_since_is_refused(alea: Alea) -> None:
    alea.run(*PLAY, "--games", 5, "--out", "games")
    train = ["train", "--data", "games", "--out", "net.safetensors", "--force", "--steps"]
    play = ["selfplay", "--agent", "mcts:sims=2,eval=net.safetensors", "--games", 2, "--out", "a"]
    alea.run(*train, 1)
    alea.run(*play, "--shard", "0/2")
    alea.run(*train, 2)
    assert "white_model is" in alea.refuses(*play, "--shard", "1/2")


def test_of_two_series_that_start_at_once_one_gets_the_folder(alea: Alea) -> None:
    play = ["selfplay", "--agent", "random", "--games", 8, "--out", "shards"]
    started = [alea.start(*play, "--shard", f"{i}/8", "--seed", i % 2) for i in range(8)]
    assert [process.wait(timeout=60) for process in started] in ([0, 2] * 4, [2, 0] * 4)
    assert len({game["seed"] for game in games_in(alea, "shards")}) == 1
