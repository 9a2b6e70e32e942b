"""Real games of `alea uci` under the programs that people run engines with."""

import io
import logging
import os
import subprocess

import chess
import chess.engine
import chess.pgn
import pytest
from chess.engine import Limit

# The `uci_options` of lichess-bot's config.yml.default, which also turns pondering on.
LICHESS_BOT_OPTIONS = {
    "Move Overhead": 100,
    "Threads": 4,
    "Hash": 512,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


@pytest.mark.parametrize(
    ("chess960", "flags"), [(False, []), (True, []), (False, ["--agent=mcts"])], ids=str
)
def test_plays_as_lichess_bot_would_have_it(alea, caplog, chess960, flags):
    caplog.set_level(logging.DEBUG, logger="chess.engine")
    board = chess.Board.from_chess960_pos(77) if chess960 else chess.Board()
    clock = Limit(white_clock=3, black_clock=3, white_inc=0.02, black_inc=0.02)
    # lichess-bot gives an engine no arguments but flags.
    with chess.engine.SimpleEngine.popen_uci([f"{alea.program}-uci", *flags], timeout=60) as engine:
        engine.configure(LICHESS_BOT_OPTIONS)
        guesses = 0
        while guesses < 8 and not board.is_game_over():
            played = engine.play(board, clock, info=chess.engine.INFO_ALL, ponder=True)
            assert played.move in board.legal_moves
            assert (
                played.info["pv"][0] == played.move and played.info["wdl"].relative.total() == 1000
            )
            board.push(played.move)
            guesses += played.ponder is not None
            replies = [move for move in board.legal_moves if move != played.ponder]
            if played.ponder and (guesses % 2 or not replies):
                board.push(played.ponder)
            elif replies:
                board.push(replies[0])
        engine.quit()
    sent = [record.getMessage().partition("<< ")[2] for record in caplog.records]
    assert "ponderhit" in sent and "stop" in sent
    assert "info string error" not in caplog.text
    assert max(record.levelno for record in caplog.records) < logging.WARNING


@pytest.mark.parametrize("variant", ["normal", "fischerandom"])
def test_plays_a_match_under_xboard(alea, installed, variant):
    """XBoard referees, and speaks UCI through PolyGlot. Both engines ponder."""
    installed("xauth")
    folders = [os.path.dirname(installed("polyglot")), os.path.dirname(alea.program)]
    command = [installed("xvfb-run"), "--auto-servernum", installed("xboard"), "-noGUI", "-xexit"]
    command += ["-fcp", "alea-uci", "-fUCI", "-scp", "alea-uci --agent mcts", "-sUCI"]
    command += ["-variant", variant, "-defaultFrcPosition", "77", "-matchGames", "2"]
    command += ["-matchPause", "100", "-tc", "0:01", "-inc", "0", "-autoCallFlag", "false"]
    command += ["-ponderNextMove", "true", "-adjudicateDrawMoves", "30", "-soundMove", ""]
    command += ["-saveGameFile", "games.pgn", "-saveSettingsOnExit", "false"]
    path = os.pathsep.join([*folders, os.environ["PATH"]])
    environment = os.environ | {"HOME": str(alea.folder), "PATH": path}
    subprocess.run(command, cwd=alea.folder, env=environment, timeout=240, check=True)

    games = io.StringIO((alea.folder / "games.pgn").read_text())
    for _ in range(2):
        game = chess.pgn.read_game(games)
        assert not game.errors and game.headers["Result"] != "*"
        # A forfeit would end the game in another way.
        end = game.end()
        assert end.board().is_game_over(claim_draw=True) or "long game" in end.comment, end.comment
