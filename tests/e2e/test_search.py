"""`alea bench`, principal variations in `alea analyse`, and memory limits."""

import re
import subprocess
from pathlib import Path

import pytest

# A refactor leaves these alone. A change of strength replaces them, with a match in its commit.
FINGERPRINTS = [
    "be813965e98020d4",
    "86a519c3d5850036",
    "cbe7aa3f8c9ef3a6",
    "2d485dad6421e91a",
    "e29f4c562141489f",
    "2b769313ceb44883",
]


def test_bench_keeps_its_fingerprint(alea):
    first, second = alea.json("bench"), alea.json("bench")
    assert first["fingerprint"] == second["fingerprint"]
    assert first["nodes"] == sum(search["nodes"] for search in first["searches"])
    assert [search["fingerprint"] for search in first["searches"]] == FINGERPRINTS


def test_lines_come_best_first_and_can_be_played(alea):
    game = ["--game", "riisfeldt"]
    agent = ["--agent", "minimax:depth=4,eval=classic"]
    found = alea.json("analyse", *game, *agent, "--after", "e2e4 d7d5", "--lines", 3)
    values = [line["white_value"] for line in found["lines"]]
    assert len(values) == 3 and values == sorted(values, reverse=True)
    assert values[0] == found["white_value"]
    assert found["lines"][0]["actions"][0].split(":")[0] == found["best"]
    for line in found["lines"]:
        assert len(line["actions"]) > 1
        alea.run("moves", *game, "--after", " ".join(["e2e4 d7d5", *line["actions"]]))


@pytest.mark.parametrize("policy", ["gumbel", "puct", "uct"])
def test_mcts_gives_lines_that_can_be_played(alea, policy):
    game = ["--game", "riisfeldt"]
    found = alea.json("analyse", *game, "--agent", f"mcts:sims=2000,policy={policy}", "--lines", 2)
    assert len(found["lines"]) == 2
    assert found["lines"][0]["actions"][0] == found["best"]
    for line in found["lines"]:
        alea.run("moves", *game, "--after", " ".join(line["actions"]))


@pytest.mark.parametrize("agent", ["minimax:nodes=2000000,plain=true", "mcts:sims=1000000"])
def test_a_search_among_thirty_queens_stays_within_its_memory(alea, agent):
    # Reading a large net would take more memory than the search.
    alea.run("learn", "--game", "shecs+riisfeldt", "--games", 32, "--run", "small")

    def peak_kilobytes(agent):
        queens = "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - -"
        flags = ["--game", "shecs+riisfeldt", "--agent", f"{agent},eval=small"]
        process = alea.start("uci", *flags, stdin=subprocess.PIPE)
        print(f"position fen {queens}\ngo", file=process.stdin, flush=True)
        assert any(line.startswith("bestmove") for line in process.stdout)
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    assert 1024 < peak_kilobytes(f"{agent},memory_mb=6") - peak_kilobytes("mcts:sims=1") < 6 * 1024


def test_searches_refuse_bad_keys(alea):
    assert "nearest is 'puct'" in alea.refuses("analyse", "--agent", "mcts:policy=pcut")
    assert "batch" in alea.refuses("analyse", "--agent", "mcts:batch=0")
    assert "threads" in alea.refuses("analyse", "--agent", "minimax:threads=0")
    assert "memory_mb" in alea.refuses("analyse", "--agent", "minimax:memory_mb=0")
