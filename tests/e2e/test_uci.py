"""`alea uci`, with python-chess as the client and with scripts."""

import re
import subprocess
from pathlib import Path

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


def moves_of(lines):
    return [line.split()[1] for line in lines if line.startswith("bestmove")]


def is_legal(move, board=None):
    return chess.Move.from_uci(move) in (board or chess.Board()).legal_moves


@pytest.mark.parametrize("agent", ["minimax:eval=classic", "mcts", "random"])
def test_plays_a_whole_game_of_chess960(alea, agent):
    board = chess.Board.from_chess960_pos(77)
    command = [alea.program, "uci", "--agent", agent]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=60) as client:
        while not board.is_game_over() and board.ply() < 120:
            move = client.play(board, Limit(nodes=500)).move
            assert move is not None and board.is_legal(move)
            board.push(move)


@pytest.mark.parametrize("game", ["chess", "chess960"])
@pytest.mark.parametrize(("chess960", "castling"), [(False, "e1g1"), (True, "e1h1")])
def test_spells_castling_as_asked(alea, game, chess960, castling):
    lines = talk(
        alea,
        f"setoption name UCI_Chess960 value {chess960}\nsetoption name MultiPV value 99\n"
        "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 1\n",
        f"--game={game}",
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
        ("setoption name MultiPV value 0", "MultiPV"),
        ("setoption name Hash value 0", "from 1 to 65536"),
        ("setoption name Hush value 1", "Hash"),
        ("setoption name Ponder value 1", "true, false"),
        ("setoption name Game value -", "standard input"),
        ("setoption", "NAME"),
        ("fly", "fly"),
    ],
)
def test_names_a_mistake_and_goes_on(alea, script, cause):
    lines = talk(alea, f"{script}\nposition startpos\ngo depth 1\n")
    assert lines[0].startswith("info string error") and cause in lines[0]
    assert lines[-1].startswith("bestmove") and lines[-1] != "bestmove 0000"


def test_has_no_move_without_a_position_or_after_mate(alea):
    assert talk(alea, "position fen x\ngo depth 1\n")[-1] == "bestmove 0000"
    mated = talk(alea, "position startpos moves f2f3 e7e5 g2g4 d8h4\ngo\n")
    assert mated == ["info depth 0 score mate 0", "bestmove 0000"]
    stalemated = talk(alea, "position fen k7/8/1Q6/8/8/8/8/K7 b - - 0 1\ngo\n")
    assert stalemated == ["info depth 0 score cp 0", "bestmove 0000"]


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


@pytest.mark.parametrize(
    "script",
    [
        "go depth 3 foo",
        "go foo depth 3",
        "joho go depth 3",
        "go depth 3 nodes",
        "go movetime 20.0",
        "go\tsearchmoves e2e5  depth 3",
        "debug on\nregister later\nponderhit\nstop\ngo depth 3",
        "position foo startpos bar\ngo depth 3",
        "go ponder\nponderhit",
        "go ponder\nstop",
        "go ponder wtime 200 btime 200\nponderhit",
        "go ponder wtime 200 btime 200",
        "go wtime 1e30 winc -5 nodes 100",
    ],
)
def test_skips_unknown_words_and_obeys_the_others(alea, script):
    (move,) = moves_of(talk(alea, f"position startpos\n{script}\n"))
    assert is_legal(move)


@pytest.mark.parametrize("agent", ["minimax", "mcts", "random"])
def test_searches_only_the_moves_that_it_is_given(alea, agent):
    script = "setoption name MultiPV value 9\ngo searchmoves a2a3 h2h3 a2a3 depth 3\n"
    lines = talk(alea, script, "--agent", agent)
    assert moves_of(lines) in (["a2a3"], ["h2h3"])
    searched = {line.split(" pv ")[1][:4] for line in lines if " pv " in line}
    assert searched == (set() if agent == "random" else {"a2a3", "h2h3"})


def test_an_empty_list_of_moves_leaves_none_to_play(engine):
    assert not engine.play(chess.Board(), Limit(depth=1), root_moves=[]).move


@pytest.mark.parametrize(("mode", "word"), [("ponder", "ponderhit"), ("infinite", "stop")])
def test_holds_its_move_back_until_it_is_told(alea, mode, word):
    process = alea.start("uci", stdin=subprocess.PIPE)

    def ask(script, answer):
        print(script, file=process.stdin, flush=True)
        for line in process.stdout:
            if answer in line:
                return line
            assert "bestmove" not in line
        raise AssertionError(f"no {answer}")

    # The search is over once it has found the mate.
    ask(f"position fen {MATE_IN_TWO}\ngo {mode}", "mate 2")
    ask("debug on\nsetoption name MultiPV value 2\n" + "isready\n" * 100 + "uci", "uciok")
    assert is_legal(ask(word, "bestmove").split()[1], chess.Board(MATE_IN_TWO))


def test_the_clock_does_not_run_while_it_ponders(alea):
    process = alea.start("uci", stdin=subprocess.PIPE)
    print("go ponder movetime 1", file=process.stdin, flush=True)
    assert any(line.startswith("info depth 12 ") for line in process.stdout)
    assert is_legal(*moves_of(process.communicate("ponderhit\n", timeout=60)[0].splitlines()))


def test_each_search_of_a_script_runs_to_its_end(alea):
    script = "position startpos\ngo depth 8\nucinewgame\nposition startpos moves e2e4\ngo depth 8\n"
    assert sum(line.startswith("info depth 8 ") for line in talk(alea, script)) == 2


@pytest.mark.parametrize(
    "option",
    [
        "UCI_Chess960 value true",
        "Hash value 2",
        "Threads value 2",
        "Agent value mcts",
        "Clear Hash",
    ],
)
def test_the_position_outlasts_an_option(alea, option):
    script = f"position startpos moves f2f3 e7e5 g2g4\nsetoption name {option}\ngo nodes 2000\n"
    lines = talk(alea, script)
    assert moves_of(lines) == ["d8h4"] and "error" not in "".join(lines)


@pytest.mark.parametrize("agent", ["minimax:eval=classic", "mcts"])
@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", 3),
    ],
)
def test_finds_a_mate_in_as_many_moves_as_it_is_asked(alea, agent, fen, moves):
    with chess.engine.SimpleEngine.popen_uci([alea.program, "uci", "--agent", agent]) as client:
        assert client.analyse(chess.Board(fen), Limit(mate=moves))["score"].relative == Mate(moves)
        assert not client.analyse(chess.Board(fen), Limit(mate=moves - 1))[
            "score"
        ].relative >= Mate(moves - 1)


def test_names_its_evaluator(alea):
    classic = talk(alea, "go depth 1\n", "--agent", "minimax:eval=classic")
    assert classic[0] == "info string evaluator classic"
    assert talk(alea, "go nodes 9\n")[0].startswith("info string evaluator net ")


def test_the_game_and_the_agent_are_options_in_any_order(alea):
    start = alea.json("moves", "--game", "pawngeon-room")
    (alea.folder / "My  Rules.toml").write_text('extends = "pawngeon-room"\n')
    lines = talk(
        alea,
        "setoption name Agent value minimax:eval=pawngeon\ngo depth 1\n"
        "setoption name Game value My  Rules.toml\n"
        f"position fen {start['position']}\ngo depth 1\n"
        "setoption name Game value <empty>\nsetoption name Agent value\n"
        "position startpos\ngo depth 1\n",
    )
    refused, dungeon, board = moves_of(lines)
    assert refused == "0000" and lines[0].startswith("info string error")
    assert dungeon in [action["action"] for action in start["actions"]]
    assert is_legal(board)


def test_hash_and_threads_start_as_the_agent_has_them_and_take_effect(alea):
    command = [alea.program, "uci", "--agent", "minimax:threads=2,memory_mb=64"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=60) as client:
        assert (client.options["Threads"].default, client.options["Hash"].default) == (2, 64)
        client.configure({"Threads": 5, "Hash": 1})
        with client.analysis(chess.Board()) as analysis:
            assert any(info.get("depth") == 13 for info in analysis)
            status = Path(f"/proc/{client.transport.get_pid()}/status").read_text()
    # One more thread reads the commands.
    assert int(re.search(r"Threads:\s*(\d+)", status)[1]) >= 6
    assert int(re.search(r"RssAnon:\s*(\d+)", status)[1]) < 48 * 1024


@pytest.mark.parametrize(
    ("limits", "milliseconds"),
    [
        ("wtime 24000 btime 1", 900),
        ("wtime 24000 btime 24000 movestogo 0", 900),
        ("wtime 24000 movestogo -1 winc -1000", 900),
        ("wtime 24000 movestogo 4", 5900),
        ("wtime 24000 winc 1000 binc 9000", 1650),
        ("wtime 2000 movestogo 1", 1500),
        ("wtime 24000 movetime 500", 400),
        ("movetime 5000", 4900),
        ("movetime 50", 1),
    ],
)
def test_shares_out_its_time(alea, limits, milliseconds):
    lines = talk(alea, f"debug on\nsetoption name Move Overhead value 100\ngo {limits}\nstop\n")
    assert lines[0] == f"info string this move gets {milliseconds} ms"
