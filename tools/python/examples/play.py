"""Plays a game through a server: python play.py HOST:PORT"""

import sys

import alea

with alea.Client(sys.argv[1]) as client:
    game = client.new_game("chess960+riisfeldt", seed=7)
    while not game.is_over:
        analysis = game.analyse("mcts:sims=50")
        outcome = game.play(analysis.best)
        print(f"{outcome.step:8} odds {outcome.odds:5} value {analysis.white_value:+.2f}")
    print(game.state.drawing, game.state.reason, sep="\n")
