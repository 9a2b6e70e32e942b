"""`alea bench`, and principal variations in `alea analyse`."""

# A refactor leaves these alone. A change of strength replaces them, with a match in its commit.
MINIMAX_FINGERPRINTS = [
    "8723f08eca35c801",
    "b09a2da4aa6a9cce",
    "6c9f5febf6a6dac2",
    "b9d12028dcaae3fa",
]


def test_bench_keeps_its_fingerprint(alea):
    first, second = alea.json("bench"), alea.json("bench")
    assert first["fingerprint"] == second["fingerprint"]
    assert first["nodes"] == sum(search["nodes"] for search in first["searches"])
    minimax = [search for search in first["searches"] if search["agent"].startswith("minimax")]
    assert [search["fingerprint"] for search in minimax] == MINIMAX_FINGERPRINTS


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


def test_minimax_refuses_bad_keys(alea):
    assert "threads" in alea.refuses("analyse", "--agent", "minimax:threads=0")
    assert "memory_mb" in alea.refuses("analyse", "--agent", "minimax:memory_mb=0")
