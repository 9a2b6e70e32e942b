import io

import chess.pgn
import pytest


def read_all(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


@pytest.mark.parametrize("game", ["chess", "chess960", "double-chess960", "shecs"])
def test_python_chess_reads_orthodox_games(alea, game):
    alea.run("selfplay", "--game", game, "--agent", "random", "--games", 8, "--out", "games")
    text = alea.run("records", "export", "games", "--format", "pgn").stdout
    ours = alea.lines("records", "export", "games")
    for read, record, pgn in zip(read_all(text), ours, text.split("[Event ")[1:], strict=True):
        assert not read.errors
        written = [word for word in pgn.split("\n\n")[1].split()[:-1] if not word.endswith(".")]
        board = read.board()
        assert written == [board.san_and_push(move) for move in read.mainline_moves()]
        assert board.fen() == record["end"]


def test_a_missed_attack_stays_visible(alea):
    pgn = '[AleaGame "riisfeldt"]\n\n1. e4 d5 2. exd5:0 dxe4 *\n'
    alea.run("records", "import", "-", "--out", "games", stdin=pgn)
    text = alea.run("records", "export", "games", "--format", "pgn").stdout
    assert "2. -- {exd5 misses [%step e4d5:0]} 2... dxe4 {[%step d5e4:1]} *" in text
    assert "miss (chance 1/2)" in alea.run("records", "show", "games").stdout


UNTIDY = """\
% an escape line
[Event "The "Big" One"]
[white "Jos\xe9"]
[Variant "Chess 960"]

{A comment
over two lines} 1.e4 e5 $1 2. nf3!? (2. f4 exf4 (2... d5) 3. Nf3) 2...Nc6 ; the rest (of a line
3. Bc4 Bc5 +- 4. 0-0 1-0

[Event "Illegal"]

1. e4 e5
2. Ke3 *

[Event "Open comment"]

1. d4 {never closed

[Event "No result"]

1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. c4
[Event "Unknown"]
[Variant "Atomic"]

1. e4 *
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r")]
)
def test_files_are_read_as_people_save_them(alea, encoding, newline):
    (alea.folder / "in.pgn").write_bytes(UNTIDY.replace("\n", newline).encode(encoding))
    errors = alea.refuses("records", "import", "in.pgn", "--out", "games")
    assert "in.pgn:13: game 2: 'Ke3' is not a legal action" in errors
    assert "game 3: a comment is never closed" in errors
    assert "game 5: the variant 'Atomic'" in errors
    first, second = alea.lines("records", "export", "games")
    assert (first["white"], first["game"], first["result"]) == ("Jos\xe9", "chess960", "white")
    assert first["actions"] == ["e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "e1h1"]
    assert (second["actions"][-1], second["result"]) == ("c2c4", None)
    exported = alea.run("records", "export", "games", "--format", "pgn").stdout
    assert '[Event "The \\"Big\\" One"]' in exported


def test_a_name_cannot_break_out_of_its_tag(alea):
    name = r'name="a\"]\n[Result \"1-0"'
    alea.run(
        "selfplay",
        "--game",
        "chess",
        "--set",
        name,
        "--agent",
        "random",
        "--games",
        1,
        "--out",
        "games",
    )
    text = alea.run("records", "export", "games", "--format", "pgn").stdout
    assert sum(line.startswith("[Result") for line in text.splitlines()) == 1
    alea.run("records", "import", "-", "--out", "copy", stdin=text)
    assert alea.json("games", "copy") == alea.json("games", "games")


@pytest.mark.parametrize(
    ("pgn", "status", "games"),
    [
        ('[White "a"]\n[Result "1-0"]\n\n[White "b"]\n\n1. d4 *', 0, ["", "d2d4"]),
        ('1. e4 {oops 1-0\n\n[White "b"]\n\n1. d4 {fine} d5 0-1', 2, ["d2d4 d7d5"]),
        ("1. e4 e5\n\n1. d4 d5", 0, ["e2e4 e7e5", "d2d4 d7d5"]),
        ('[Result "0-0"]\n\n1. e4 e5 0-0', 0, ["e2e4 e7e5"]),
        ('[Result "0-1"]\n\n1. e4 1-0\n\n1. c4 *', 2, ["c2c4"]),
        ("1. e4 [%clk 0:01] e5 *\n\n1. c4 *", 2, ["c2c4"]),
        ("1.\xa0e4 \xb1 e5 1\u20130\n\x1a", 0, ["e2e4 e7e5"]),
    ],
)
def test_games_are_never_merged_or_cut_short(alea, pgn, status, games):
    alea.run("records", "import", "-", "--out", "games", stdin=pgn, status=status)
    assert [" ".join(game["actions"]) for game in alea.lines("records", "export", "games")] == games


def test_exported_tags_suit_cutechess_and_the_standard(alea):
    """cutechess knows one name for Chess960, and ends a value at any quote, escaped or not."""
    game = ["--game", "chess960", "--set", "name='100% \"odd\" ]'", "--set", "rules.max_plies=20"]
    alea.run("selfplay", *game, "--agent", "random", "--games", 1, "--out", "games")
    text = alea.run("records", "export", "games", "--format", "pgn").stdout
    assert '[Variant "fischerandom"]' in text
    assert all(line.count('"') == 2 for line in text.split("\n\n")[0].splitlines())
    assert read_all(text)[0].board().chess960

    game = ["--game", "chess960+wounds", "--set", "rules.max_plies=20"]
    alea.run("selfplay", *game, "--agent", "random", "--games", 1, "--out", "long")
    text = alea.run("records", "export", "long", "--format", "pgn").stdout
    assert "AleaRules_Continued00001" in text
    assert max(len(line.encode()) for line in text.splitlines()) < 255
    alea.run("records", "import", "-", "--out", "copy", stdin=text)
    assert alea.json("games", "copy") == alea.json("games", "long")


def test_the_rules_as_version_1_exported_them(alea):
    rules = r"name = \"50%25\"%0A[setup]%0Aname = \"chess960\"%0A#" + "-" * 300
    pgn = f'[Variant "Chess960"]\n[AleaRules "{rules}"]\n\n1. e4 *'
    alea.run("records", "import", "-", "--out", "games", stdin=pgn)
    assert alea.lines("records", "export", "games")[0]["game"] == "50%"
