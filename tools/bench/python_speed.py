"""The Python package's speed in `chess` on one thread, beside OpenSpiel's wheel.

Run it where both are installed, with PyTorch. Each round measures both sides in turn.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import pyspiel
import torch
from torch import Tensor, nn

import alea

# It does some work, and returns how many steps or positions that was.
Work = Callable[[], int]


def rate(work: Work, seconds: float) -> float:
    start, count = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        count += work()
    return count / spent


def open_spiel_game(observes: bool) -> Work:
    game = pyspiel.load_game("chess")

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if observes:
                state.observation_tensor()
                state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def single_game() -> Work:
    game = alea.load_game("chess")

    def play() -> int:
        state, steps = game.new_state(), 0
        while not state.is_over:
            state.apply(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def vector_step(count: int) -> Work:
    env = alea.VectorEnv("chess", count, threads=1)
    env.reset()
    return lambda: len(env.step(env.random_actions()).dones)


class Net(nn.Module):
    """Three convolutions of 32 channels. It notes the size of each batch."""

    def __init__(self, game: alea.Variant) -> None:
        super().__init__()
        widths = (game.plane_shape[0], 32, 32)
        self.trunk = nn.Sequential(
            *(
                layer
                for width in widths
                for layer in (nn.Conv2d(width, 32, 3, padding=1), nn.ReLU())
            )
        )
        self.moves = nn.Conv2d(32, game.action_grid[1] + 2, 1)
        self.actions = game.action_count
        self.sizes: list[int] = []

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        self.sizes.append(len(planes))
        hidden = self.trunk(planes)
        logits = self.moves(hidden).flatten(1)[:, : self.actions].contiguous()
        return hidden.mean((1, 2, 3)).tanh(), logits


def search_and_forward() -> tuple[Work, Work]:
    game = alea.load_game("chess", {"rules.max_plies": 6})
    net = Net(game)
    agent = alea.Agent("mcts:sims=16", game, evaluator=net)
    planes = torch.from_numpy(alea.VectorEnv(game, 4096).reset().planes)

    def search() -> int:
        net.sizes.clear()
        alea.play_games(agent, games=256)
        return sum(net.sizes)

    @torch.no_grad()
    def forward() -> int:
        sizes, net.sizes = net.sizes, []
        for size in sizes:
            net(planes[:size])
        return sum(sizes)

    return search, forward


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--count", type=int, default=256, help="the games of the VectorEnv")
    options = parser.parse_args()
    torch.set_num_threads(1)
    pairs: dict[str, Any] = {
        "VectorEnv, with planes and masks": (vector_step(options.count), open_spiel_game(True)),
        "single steps": (single_game(), open_spiel_game(False)),
        "MCTS against the bare forward pass": search_and_forward(),
    }
    for name, pair in pairs.items():
        rounds = [[rate(work, options.seconds) for work in pair] for _ in range(options.rounds)]
        own, peer = (statistics.median(rates) for rates in zip(*rounds, strict=True))
        low, *_, high = ratios = sorted(own / peer for own, peer in rounds)
        ratio = f"{statistics.median(ratios):.2f} ({low:.2f} to {high:.2f})"
        print(f"{name}: {own:,.0f} against {peer:,.0f} a CPU-second, ratio {ratio}")


if __name__ == "__main__":
    main()
