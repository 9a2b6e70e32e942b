"""Self-play with a net that Alea does not have: a small attention net, in Alea's C++ MCTS.

python own_net.py [GAME] [MINUTES]
"""

import sys
import time

import numpy as np
import torch
from torch import Tensor, nn

import alea
from alea.torch import RecordDataset

GAMES_A_ROUND = 128
ROUNDS_KEPT = 4
BATCH = 128


class Net(nn.Module):
    """Each cell looks at the others. A move's logit is how much its origin likes its target."""

    def __init__(self, game: alea.Variant, width: int = 32) -> None:
        super().__init__()
        planes, rows, columns = game.plane_shape
        cells, targets = game.action_grid
        self.board_planes = game.board_planes
        self.embed = nn.Linear(game.board_planes, width)
        self.facts = nn.Linear((planes - game.board_planes) * rows * columns, width)
        self.place = nn.Parameter(0.1 * torch.randn(cells, width))
        self.attend = nn.Linear(width, 3 * width)
        self.think = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        self.value = nn.Linear(width, 1)
        self.origin = nn.Linear(width, width)
        # Targets past the cells are promotions, and actions past the grid are such as castling.
        self.promotions = nn.Parameter(torch.zeros(1, targets - cells, width))
        self.others = nn.Linear(width, game.action_count - cells * targets)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        board = planes[:, : self.board_planes].flatten(2).transpose(1, 2)
        facts = self.facts(planes[:, self.board_planes :].flatten(1))
        cells = (self.embed(board) + self.place + facts[:, None]).relu()
        queries, keys, seen = self.attend(cells).chunk(3, 2)
        cells = cells + self.think(cells + (queries @ keys.mT / 6).softmax(2) @ seen)
        whole = cells.mean(1)
        targets = torch.cat([cells, self.promotions.expand(len(cells), -1, -1)], 1)
        moves = self.origin(cells) @ targets.mT / 6
        return self.value(4 * whole).tanh(), torch.cat([moves.flatten(1), self.others(whole)], 1)


def train(net: Net, optimizer: torch.optim.Optimizer, data: RecordDataset, steps: int) -> float:
    for _ in range(steps):
        planes, mask, policy, value = data.batch(np.random.randint(len(data), size=BATCH))
        values, logits = net(planes)
        log_policy = logits.masked_fill(~mask, -1e9).log_softmax(1)
        loss = 4 * (values[:, 0] - value).square().mean() - (policy * log_policy).sum(1).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return float(loss.detach())


def main(name: str = "gardner+riisfeldt", minutes: str = "3") -> None:
    torch.set_num_threads(1)
    game = alea.load_game(name)
    net = Net(game)
    optimizer = torch.optim.AdamW(net.parameters(), 3e-3)
    # The agent holds the net itself, so it always plays with the newest weights.
    player = alea.Agent("mcts:sims=16,considered=8,scale=2", game, evaluator=net)

    records: list[alea.GameRecord] = []
    end = time.monotonic() + 60 * float(minutes)
    while time.monotonic() < end:
        new = alea.play_games(player, games=GAMES_A_ROUND)
        records = (records + new)[-ROUNDS_KEPT * GAMES_A_ROUND :]
        steps = 2 * sum(map(len, new)) // BATCH + 1
        loss = train(net, optimizer, RecordDataset(records), steps)
        print(f"{end - time.monotonic():3.0f} s left, loss {loss:.2f}", flush=True)

    result = alea.play_match(
        alea.Agent("mcts:sims=32,noise=0", game, evaluator=net), "random", games=200
    )
    print(f"Against random: {result.score:.1%} ({result.low:.1%} to {result.high:.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
