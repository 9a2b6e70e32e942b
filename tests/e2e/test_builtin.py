"""The shipped nets."""

import pytest

from alea import read_games

GAMES = ["chess960", "riisfeldt", "shecs+wounds", "d-chess+xd6h", "pawngeon-room", "dice-chess"]


def value(alea, game, agent):
    return alea.json("analyse", "--game", game, "--agent", agent)["white_value"]


@pytest.mark.parametrize("game", GAMES)
def test_a_shipped_net_is_the_default_and_beats_random(alea, game):
    assert value(alea, game, "minimax:depth=1") == value(alea, game, "minimax:depth=1,eval=builtin")
    flags = ["--game", game, "--games", 20, "--referee", "none"]
    assert alea.json("match", "mcts:sims=32", "random", *flags)["score"] > 0.7


def test_the_shipped_hero_chooses_for_itself_and_clears_most_runs(alea):
    hero = ["--game", "pawngeon", "--white", "best:nodes=100", "--games", 20]
    alea.run("selfplay", *hero, "--out", "runs")
    cleared = [
        game for game in read_games(alea.folder / "runs") if game.reason == "dungeon-cleared"
    ]
    assert len(cleared) >= 12
    shown = alea.run("records", "show", "runs", "--index", cleared[0].index).stdout
    assert "white door:" in shown and "white stairs" in shown


def test_other_games_keep_their_own_evaluator(alea, root):
    table = root / "examples/table.toml"
    for game, own in [(table, "classic"), ("pawngeon+wounds", "pawngeon")]:
        assert value(alea, game, "minimax") == value(alea, game, f"minimax:eval={own}")
    refusal = alea.refuses("analyse", "--game", table, "--agent", "mcts:eval=builtin")
    assert "no shipped net fits" in refusal


def test_a_study_of_unlike_rules_gets_no_shipped_net_and_names_its_evaluators(alea):
    points = "pawn = 9\nknight = 5\nbishop = 5\nrook = 3\nqueen = 1"
    (alea.folder / "inv.toml").write_text(
        f"extends = 'chess960+riisfeldt'\n[combat.points]\n{points}\n"
    )
    games = ["--game", "inv.toml", "--game", "chess960+riisfeldt", "--games", 20]
    study = alea.json("study", *games, "--agent", "minimax:nodes=50", "--out", "s")
    shipped = alea.json("analyse", "--agent", "minimax:depth=1,eval=builtin")["evaluator"]
    assert shipped.startswith("net ")
    page = (alea.folder / study["page"]).read_text()
    for variant, evaluator in zip(study["variants"], ["classic", shipped], strict=True):
        named = [variant[f"{role}_evaluator"] for role in ("white", "black", "referee")]
        assert named == [evaluator] * 3
        assert f"<td>minimax:nodes=50 ({evaluator})" in page


def test_each_is_under_eight_megabytes(root):
    sizes = [net.stat().st_size for net in (root / "core/games/nets").iterdir()]
    assert len(sizes) == len([*GAMES, "pawngeon"]) and max(sizes) <= 8_000_000
