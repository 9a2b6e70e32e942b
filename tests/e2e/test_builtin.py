"""The shipped nets."""

import pytest

GAMES = ["chess960", "riisfeldt", "shecs+wounds", "d-chess+xd6h", "pawngeon-room"]


def value(alea, game, agent):
    return alea.json("analyse", "--game", game, "--agent", agent)["white_value"]


@pytest.mark.parametrize("game", GAMES)
def test_a_shipped_net_is_the_default_and_beats_random(alea, game):
    assert value(alea, game, "minimax:depth=1") == value(alea, game, "minimax:depth=1,eval=builtin")
    flags = ["--game", game, "--games", 20, "--referee", "none"]
    assert alea.json("match", "mcts:sims=32", "random", *flags)["score"] > 0.7


def test_other_games_keep_their_own_evaluator(alea, root):
    table = root / "examples/table.toml"
    for game, own in [(table, "material"), ("pawngeon", "pawngeon")]:
        assert value(alea, game, "minimax") == value(alea, game, f"minimax:eval={own}")
    refusal = alea.refuses("analyse", "--game", table, "--agent", "mcts:eval=builtin")
    assert "no shipped net fits" in refusal


def test_each_is_under_a_megabyte(root):
    sizes = [net.stat().st_size for net in (root / "core/games/nets").iterdir()]
    assert len(sizes) == len(GAMES) and max(sizes) <= 1_000_000
