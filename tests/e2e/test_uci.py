"""`alea uci`, with python-chess as the client and with scripts."""

import chess
import chess.engine
import pytest
from chess.engine import Limit, Mate

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"


@pytest.fixture
def engine(alea):
    with chess.engine.SimpleEngine.popen_uci([alea.program, "uci"], timeout=60) as client:
        yield client


def talk(alea, script, *flags):
    return alea.run("uci", *flags, stdin=script).stdout.splitlines()


@pytest.mark.parametrize("agent", ["minimax:eval=classic", "mcts", "random"])
def test_plays_a_whole_game_of_chess960(alea, agent):
    board = chess.Board.from_chess960_pos(77)
    command = [alea.program, "uci", "--agent", agent]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=60) as client:
        while not board.is_game_over() and board.ply() < 120:
            move = client.play(board, Limit(nodes=500)).move
            assert move is not None and board.is_legal(move)
            board.push(move)


@pytest.mark.parametrize(("chess960", "castling"), [(False, "e1g1"), (True, "e1h1")])
def test_spells_castling_as_asked(alea, chess960, castling):
    lines = talk(
        alea,
        f"setoption name UCI_Chess960 value {chess960}\nsetoption name MultiPV value 99\n"
        "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 1\n",
    )
    assert {"e1g1", "e1h1"} & {line.split()[-1] for line in lines} == {castling}


def test_counts_mates_for_both_sides(engine):
    board = chess.Board(MATE_IN_TWO)
    info = engine.analyse(board, Limit(depth=9))
    assert info["score"].relative == Mate(2)
    board.push(info["pv"][0])
    assert engine.analyse(board, Limit(depth=9))["score"].relative == Mate(-1)
    for move in info["pv"][1:]:
        board.push(move)
    assert board.is_checkmate()


def test_gives_several_lines_best_first(engine):
    lines = engine.analyse(chess.Board(), Limit(depth=5), multipv=3)
    assert len({line["pv"][0] for line in lines}) == 3
    scores = [line["score"].relative for line in lines]
    assert scores == sorted(scores, reverse=True)


def test_stops_an_endless_search_and_answers_meanwhile(alea):
    lines = talk(alea, "position startpos\ngo infinite\nisready\nstop\n")
    assert lines.index("readyok") < len(lines) - 1
    assert chess.Board().is_legal(chess.Move.from_uci(lines[-1].removeprefix("bestmove ")))


@pytest.mark.parametrize("clock", [0.3, 0.0, -1.0])
def test_moves_on_its_own_clock(engine, clock):
    board = chess.Board()
    board.push_uci("e2e4")
    limit = Limit(white_clock=1e6, black_clock=clock, white_inc=1e3, black_inc=0.01)
    assert engine.play(board, limit).move in board.legal_moves


def test_plays_on_where_nobody_claims_a_draw(alea):
    lines = talk(alea, f"position startpos moves {'g1f3 g8f6 f3g1 f6g8 ' * 3}\ngo depth 2\n")
    assert lines[-1] != "bestmove 0000"


def test_follows_the_rolls_of_a_game_with_chance(alea):
    script = (
        "position startpos moves e2e4 d7d5 e4d5:0\nsetoption name MultiPV value 99\ngo depth 1\n"
    )
    assert any(line.endswith("pv d5e4") for line in talk(alea, script, "--game", "riisfeldt"))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("position fen 8/8 w", "castling"),
        ("position startpos moves e2e5", "e2e5"),
        ("position", "startpos"),
        ("go depth x", "depth"),
        ("setoption name MultiPV value 0", "multipv"),
        ("setoption name Hash value 1", "memory_mb"),
        ("fly", "fly"),
    ],
)
def test_names_a_mistake_and_goes_on(alea, script, cause):
    lines = talk(alea, f"{script}\nposition startpos\ngo depth 1\n")
    assert lines[0].startswith("info string error") and cause in lines[0]
    assert lines[-1].startswith("bestmove") and lines[-1] != "bestmove 0000"


def test_has_no_move_without_a_position_or_after_mate(alea):
    assert talk(alea, "position fen x\ngo depth 1\n")[-1] == "bestmove 0000"
    assert talk(alea, "position startpos moves f2f3 e7e5 g2g4 d8h4\ngo\n") == ["bestmove 0000"]


def test_long_input_is_refused(alea):
    shuffle = "position startpos moves " + "g1f3 g8f6 f3g1 f6g8 " * 5000
    assert talk(alea, f"{shuffle}\ngo depth 2\n")[-1] != "bestmove 0000"
    assert "at most 20000 moves" in talk(alea, f"{shuffle} e2e4\n")[0]
    assert "1 MiB" in alea.refuses("uci", stdin="go infinite\n" + "x" * 2_000_000)


def test_a_game_that_is_not_chess_is_played_from_its_own_positions(alea):
    game = ["--game", "pawngeon-room"]
    assert "position fen" in talk(alea, "position startpos\n", *game)[0]
    start = alea.json("moves", *game)
    best = talk(alea, f"position fen {start['position']}\ngo depth 1\n", *game)[-1].split()[1]
    assert best in [action["action"] for action in start["actions"]]
