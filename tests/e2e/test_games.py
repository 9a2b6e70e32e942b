"""Every command on every combination of setup and combat rule."""

import pytest

SETUPS = [
    "standard",
    "chess960",
    "double-chess960",
    "transcendental",
    "d-chess",
    "shecs",
    "shecs-nearest",
    "book",
]
COMBATS = ["certain", "riisfeldt", "table", "wounds", "xd6h"]


@pytest.mark.parametrize("combat", COMBATS)
@pytest.mark.parametrize("setup", SETUPS)
def test_every_command_works(alea, root, setup, combat):
    base = root / "examples/table.toml" if combat == "table" else combat
    game = ["--game", base, "--set", f"setup.name={setup}", "--set", "rules.max_plies=80"]
    if setup == "book":
        game += ["--set", f"setup.file={root / 'examples/openings.epd'}"]

    assert alea.json("games", *game)["setup"] == setup
    assert len(alea.json("odds", *game)["attacks"]) >= 36
    start = alea.run("setup", *game).stdout.strip()
    actions = alea.json("moves", *game, "--position", start)["actions"]
    steps = sum(len(action["outcomes"]) for action in actions)
    assert alea.json("perft", *game, "--depth", 1)["nodes"] == steps
    best = alea.json("analyse", *game, "--agent", "minimax:depth=2")["best"]
    assert best in [action["action"] for action in actions]

    players = ["--white", "mcts:sims=8", "--black", "minimax:depth=1"]
    played = alea.json("selfplay", *game, *players, "--games", 4, "--out", "games")
    assert alea.json("records", "verify", "games")["plies"] == played["plies"]
    assert "Result:" in alea.run("records", "show", "games").stdout
    pgn = alea.run("records", "export", "games", "--format", "pgn").stdout
    alea.run("records", "import", "-", "--out", "copy", stdin=pgn)
    originals = alea.lines("records", "export", "games")
    for original in originals:
        del original["white_values"]
    assert alea.lines("records", "export", "copy") == originals
    assert alea.json("games", "copy") == alea.json("games", "games")

    alea.json("learn", *game, "--run", "run", "--minutes", 0.002, "--threads", 1)
    match = alea.json("match", *game, "mcts:sims=8,eval=run", "random", "--games", 2)
    assert match["wins"] + match["draws"] + match["losses"] == 2


def test_a_printed_game_is_a_rule_file(alea):
    toml = alea.run("games", "shecs+wounds", "--set", "combat.white.pawn.keen=true").stdout
    (alea.folder / "mine.toml").write_text(toml)
    assert alea.run("games", "mine.toml").stdout == toml
    listed = alea.json("games")
    assert [setup["name"] for setup in listed["setups"]][: len(SETUPS)] == SETUPS


def test_records_and_models_outlive_the_rule_file(alea):
    rules = alea.folder / "mine.toml"
    rules.write_text('extends = "riisfeldt"\ncombat.points.pawn = 3\n')
    alea.run("selfplay", "--game", rules, "--agent", "random", "--games", 3, "--out", "games")
    rules.unlink()
    alea.run("train", "--data", "games", "--out", "net.safetensors", "--steps", 2)
    odds = alea.json("odds", "--game", "net.safetensors")["attacks"]
    assert (odds[1]["defender"], odds[1]["hit"]) == ("knight", "1/2")
    assert (
        alea.json("match", "mcts:sims=2,eval=net.safetensors", "random", "--games", 2)["game"]
        == "mine"
    )


def test_chess960_by_number_and_by_dice(alea):
    assert "/RNBQKBNR w KQkq" in alea.run("setup", "--index", 518).stdout
    assert "/RNBBKRQN w KQkq" in alea.run("setup", "--dice", "2,2,5,10").stdout
    assert len(set(alea.run("setup", "--index", 0, "--count", 960).stdout.splitlines())) == 960
    assert "959" in alea.refuses("setup", "--index", 960)
    assert "d4" in alea.refuses("setup", "--dice", "5,1,1,1")


def test_odds_in_each_form(alea):
    def pawn_row(*flags):
        return alea.run("odds", "--game", "riisfeldt", *flags).stdout.splitlines()[2].split()[1:4]

    assert pawn_row() == ["1/2", "1/4", "1/4"]
    assert pawn_row("--format", "percent") == ["50.0%", "25.0%", "25.0%"]
    assert pawn_row("--format", "rolls") == ["840", "420", "420"]
    assert pawn_row("--format", "rolls", "--set", "combat.die=6") == ["3", "2", "2"]
    criticals = alea.json("odds", "--table", "criticals")["criticals"]
    assert {"needed": 16, "range": "18+/3x", "gain": "6/5", "die": "10", "bonus": "6"} in criticals
