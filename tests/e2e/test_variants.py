"""Games on the general board, from the rule file to every command that plays them."""

import json
import re
import subprocess
from fractions import Fraction

import pytest

from alea import Client
from alea.nets import load_net

CAMEL = """extends = "riisfeldt"

[board]
start = "rcqkcr/pppppp/6/6/PPPPPP/RCQKCR w - - 0 1"

[pieces]
camel = { letter = "c", moves = "CW" }
"""
INI = """# Two sections, of which the second inherits.
[small:chess]
pieceToCharTable = PNBRQ..............K
maxFile = f
maxRank = 6
startFen = raqkar/pppppp/6/6/PPPPPP/RAQKAR w - - 0 1
archbishop = a
promotionPieceTypes = aq
promotionRegionWhite = *6
doubleStep = false

[race:small]
flagPiece = k
flagRegionWhite = *6
flagRegionBlack = *1

[drops:small]
pieceDrops = true

[house:crazyhouse]
maxRank = 8
"""
SHORT = ["--set", "rules.max_plies=60"]


@pytest.fixture
def files(alea):
    (alea.folder / "camel.toml").write_text(CAMEL)
    (alea.folder / "mine.ini").write_text(INI)


def test_a_new_piece_gets_figures_from_its_worth(alea, files):
    rules = alea.run("games", "camel.toml").stdout
    worth = re.search(r"camel\.worth = (.*)", rules)[1]
    points = re.search(r'points\.camel = "?([^"\n]*)', rules)[1]
    assert 3 < Fraction(worth) == Fraction(points) < 6
    (alea.folder / "full.toml").write_text(rules)
    odds = [alea.json("odds", "--game", game)["attacks"] for game in ("camel.toml", "full.toml")]
    assert odds[0] == odds[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('pieces.camel = { moves = "C" }', "no letter"),
        ('pieces.camel = { letter = "c", moves = "CX" }', "no atom"),
        ('goal.reach = { piece = "king", squares = "e1" }', "end at its start"),
        ('goal.reach = { piece = "king", squares = "z9" }', "from a1 to h8"),
        ('board.start = "k12/13/13/K12 w - - 0 1"', "12"),
        ('board.start = "rxk/3/RXK w - - 0 1"', "[pieces]"),
        ('goal.reach = { piece = "king", squares = "c3 c4", count = 2 }', "1 at most"),
        ('goal.reach.squares = ""', "is empty"),
        ('goal.extinction = "queen"', "goal.extinction.pieces"),
        ("goal.checks = 3\nmoves.may_check = false", "never be met"),
        ('pieces.fox = { letter = "f", move = "N" }', "the nearest is 'moves'"),
        ('piece.fox = { letter = "f", moves = "N" }', "[pieces]"),
        ('combat.on_miss = "attacker-dies"', "can miss"),
        ("turn.dice = 6", "from 0 to 5"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_their_line(alea, line, cause):
    (alea.folder / "bad.toml").write_text(f'extends = "chess"\n{line}\n')
    message = alea.refuses("games", "bad.toml")
    assert "bad.toml:2" in message and cause in message


@pytest.mark.parametrize(
    "flags", [["crazyhouse"], ["fog-of-war"], ["chess", "--set", "rules.fog=true"]]
)
def test_what_alea_lacks_gets_no_unrelated_suggestion(alea, flags):
    assert "the nearest" not in alea.refuses("games", *flags)
    assert "nearest is 'capablanca'" in alea.refuses("games", "capablanka")


def test_a_section_inherits_and_takes_dice(alea, files):
    (alea.folder / "dice.toml").write_text('extends = "mine.ini:race"\ncombat.name = "riisfeldt"')
    attack = ["--position", "k5/6/6/6/p5/R4K w - - 0 1"]
    for game in (["dice.toml"], ["mine.ini:race", "--set", "combat.name=riisfeldt"]):
        actions = alea.json("moves", "--game", *game, *attack)["actions"]
        (outcomes,) = [action["outcomes"] for action in actions if action["action"] == "a1a2"]
        assert [outcome["probability"] for outcome in outcomes] == ["1/6", "5/6"]
    arrived = alea.json("moves", "--game", "mine.ini:race", "--position", "k4K/6/6/6/6/6 b - - 0 1")
    assert arrived["result"] == "white"


@pytest.mark.parametrize("game", ["horde", "plain.ini:plain"])
def test_a_later_key_for_both_colours_replaces_those_for_one(alea, game):
    (alea.folder / "plain.ini").write_text("[plain:chess]")
    flags = ["--game", game, "--position", "4k3/8/8/8/8/8/4P3/7K w - - 0 1"]
    if game == "horde":
        flags[-1] = "4k3/8/8/8/8/8/4P3/8 w - - 0 1"
    assert "e2e4" in alea.run("moves", *flags).stdout
    assert "e2e4" not in alea.run("moves", *flags, "--set", "pawns.double_step_from=").stdout


def test_a_key_that_cannot_be_honoured_is_refused_by_name(alea, files):
    assert "mine.ini:18: Alea cannot honour the key 'pieceDrops'" in alea.refuses(
        "games", "mine.ini:drops"
    )
    assert "pieceDrops" in alea.refuses("games", "mine.ini:house")
    assert "small, race, drops, house" in alea.refuses("games", "mine.ini:other")


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("capablanca", "capablanca"),
        ("shatranj", "shatranj"),
        ("antichess", "antichess"),
        ("horde", "horde"),
        ("racing-kings", "racingkings"),
        ("three-check", "3check"),
    ],
)
def test_perft_agrees_with_fairy_stockfish_in_played_positions(alea, installed, game, name):
    short = ["--set", "rules.max_plies=30"]
    alea.run("selfplay", "--game", game, *short, "--agent", "random", "--games", 8, "--out", "g")
    games = map(json.loads, alea.run("records", "export", "g").stdout.splitlines())
    ends = [game["end"] for game in games if game["reason"] == "max-plies"]
    script = f"setoption name UCI_Variant value {name}\n"
    script += "".join(f"position fen {end}\ngo perft 3\n" for end in ends)
    said = subprocess.check_output([installed("fairy-stockfish")], input=script, text=True)
    ours = alea.lines(
        "perft", "--game", game, "--depth", 3, "--positions", "-", stdin="\n".join(ends)
    )
    assert ends and [str(line["nodes"]) for line in ours] == re.findall(r"searched: (\d+)", said)


@pytest.mark.parametrize("game", ["capablanca+riisfeldt", "three-check", "shatranj"])
def test_fairy_stockfish_plays_as_an_opponent(alea, installed, game):
    agent = f"uci:cmd={installed('fairy-stockfish')},nodes=300"
    match = alea.json("match", agent, "random", "--game", game, "--games", 2, "--referee", "none")
    (engine,) = match["engines"]
    assert engine["crashes"] == engine["illegal_moves"] == 0 < engine["engine_moves"]
    assert "UCI_Variant" in alea.refuses("match", agent, "random", "--game", "dice-chess")


def test_alea_as_an_engine_takes_a_variant(alea, files):
    def best(*options):
        script = "".join(f"setoption name {option}\n" for option in options)
        said = alea.run("uci", stdin=script + "position startpos\ngo depth 2\n").stdout
        assert "error" not in said
        return said.split("bestmove ")[1].split()[0]

    def legal(game):
        return [action["action"] for action in alea.json("moves", "--game", game)["actions"]]

    assert best("UCI_Variant value racingkings") in legal("racing-kings")
    assert best("VariantPath value mine.ini", "UCI_Variant value race") in legal("mine.ini:race")


@pytest.mark.parametrize("game", ["camel.toml", "mine.ini:race", "dice-chess", "capablanca+xd6h"])
def test_games_come_back_from_pgn(alea, files, game):
    alea.run("selfplay", "--game", game, "--agent", "random", "--games", 6, "--out", "a")
    (alea.folder / "a.pgn").write_text(alea.run("records", "export", "a", "--format", "pgn").stdout)
    alea.run("records", "import", "a.pgn", "--out", "b")
    alea.run("records", "verify", "b")
    steps = [
        [
            json.loads(line)["actions"]
            for line in alea.run("records", "export", out).stdout.splitlines()
        ]
        for out in "ab"
    ]
    assert steps[0] == steps[1]


@pytest.mark.parametrize("game", ["camel.toml", "dice-chess"])
def test_the_whole_loop(alea, files, game):
    learner, address = alea.listen(
        "learn", "--game", game, "--run", "r", "--games", 600, "--remote-only"
    )
    alea.start("worker", "--server", address, "--threads", 1)
    assert learner.wait() == 0
    match = alea.json("match", "mcts:sims=64,eval=r", "random", "--games", 60)
    assert match["score"] > 0.75

    _, address = alea.listen("serve", "--run", "r")
    remote = alea.json("analyse", "--game", game, "--agent", f"mcts:sims=300,eval=grpc://{address}")
    assert remote["actions"] == alea.json("analyse", "--agent", "mcts:sims=300,eval=r")["actions"]
    with Client(address) as client:
        assert len(client.new_game("gardner").actions()) == 7
    assert load_net(alea.folder / "r") is not None

    alea.run("study", "--game", game, *SHORT, "--agent", "mcts:sims=8", "--games", 20, "--out", "s")
    assert "<svg" in next((alea.folder / "s").glob("*.html")).read_text()


def test_a_resnet_learns_a_new_piece(alea, files):
    alea.run(
        "selfplay",
        "--game",
        "camel.toml",
        "--agent",
        "minimax:depth=1",
        "--games",
        200,
        "--out",
        "g",
    )
    tiny = ["--tune", "net.blocks=1", "--tune", "net.width=8", "--tune", "train.first_batch=64"]
    alea.run(
        "train",
        "--data",
        "g",
        "--net",
        "resnet",
        "--steps",
        400,
        "--out",
        "n.safetensors",
        "--threads",
        1,
        *tiny,
    )
    match = alea.json("match", "mcts:sims=4,eval=n.safetensors", "random", "--games", 100)
    assert match["score"] > 0.6
