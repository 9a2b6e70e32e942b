"""The worked cases in tests/vectors, which come from a separate implementation of the rules."""

import json
from itertools import groupby


def cases(root, name):
    return [json.loads(line) for line in (root / "tests/vectors" / name).read_text().splitlines()]


def by_rules(rows):
    def flags(row):
        check = ["--set", f"rules.check={row['check']}"] if "check" in row else []
        return ["--game", row["game"], *check]

    for key, group in groupby(sorted(rows, key=flags), key=flags):
        rows = list(group)
        yield [*key, "--positions", "-"], "\n".join(row["position"] for row in rows), rows


def test_moves(alea, root):
    for flags, positions, rows in by_rules(cases(root, "moves.jsonl")):
        for found, row in zip(alea.lines("moves", *flags, stdin=positions), rows, strict=True):
            row.pop("check", None)
            for answer in (found, row):
                answer["actions"].sort(key=lambda action: action["action"])
            assert found == row


def test_perft(alea, root):
    for flags, positions, rows in by_rules(cases(root, "perft.jsonl")):
        for depth in (1, 2, 3):
            found = alea.lines("perft", "--depth", depth, *flags, stdin=positions)
            assert [line["nodes"] for line in found] == [row["nodes"][depth - 1] for row in rows]


def test_pools(alea, root):
    assert alea.json("odds", "--table", "pools")["pools"] == cases(root, "xd6h.jsonl")


def test_dice_chess(alea, root):
    rows = cases(root, "dice-chess.jsonl")
    positions = "\n".join(row["position"] for row in rows)
    answers = alea.lines("moves", "--game", "dice-chess", "--positions", "-", stdin=positions)
    for found, row in zip(answers, rows, strict=True):
        moves = sorted(action["action"] for action in found["actions"])
        assert moves == (row["moves"] or ["pass"]), row["position"]
