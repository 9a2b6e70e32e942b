"""A UCI engine that plays any legal move, and fails as its first argument says.

It logs each position to the file of its second argument, and dies on one that chess cannot have.
"""

import sys
import time

import chess


def read_position(words, chess960):
    fen = chess.STARTING_FEN if words[1] == "startpos" else " ".join(words[2:8])
    board = chess.Board(fen, chess960=chess960)
    for move in words[9:]:
        board.push_uci(move)
    assert board.status() & ~chess.STATUS_IMPOSSIBLE_CHECK == chess.STATUS_VALID
    assert any(board.legal_moves)
    return board


def main(fault, log):
    chess960 = False
    searches = 0
    for line in sys.stdin:
        words = line.split()
        if words == ["uci"]:
            print("option name UCI_Chess960 type check default false")
            print("option name Skill Level type spin default 1 min 0 max 9")
            print("option name UCI_LimitStrength type check default false")
            print("option name UCI_Elo type spin default 1500 min 1000 max 2000")
            print("option name Style v1.2 type combo default Solid var Solid var Very Risky")
            print("option name Clear Hash type button\nuciok")
        elif words == ["quit"]:
            with open(log, "a") as file:
                file.write(line)
            return
        elif words == ["isready"]:
            print("readyok")
        elif words[0] in ("setoption", "position"):
            with open(log, "a") as file:
                file.write(line)
            chess960 |= words[2:] == ["UCI_Chess960", "value", "true"]
            if words[0] == "position":
                board = read_position(words, chess960)
        elif words[0] == "go":
            searches += 1
            if searches == 3 and fault == "crash":
                sys.exit(1)
            if searches == 3 and fault == "hang":
                time.sleep(600)
            moves = list(board.legal_moves)
            illegal = searches == 3 and fault == "illegal"
            print("bestmove", "a1a1" if illegal else moves[7 * searches % len(moves)].uci())
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
