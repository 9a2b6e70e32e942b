"""Trains a model further in PyTorch: python fine_tune.py MODEL SAMPLES NEW_MODEL"""

import sys

import numpy as np
import torch

import alea
from alea.nets import load_net, log_policy

net = load_net(sys.argv[1])
optimiser = torch.optim.AdamW(net.parameters(), lr=1e-3)
rng = np.random.default_rng(1)
for samples in alea.read_samples(sys.argv[2]):
    for batch in samples.batches(256, rng):
        values, logits = net(batch.leaves)
        value_loss = (values - torch.from_numpy(batch.mover_values)).square().sum()
        policy_loss = -log_policy(logits, batch.leaves) @ torch.from_numpy(batch.policy)
        loss = (12 * value_loss + policy_loss) / len(batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"{len(samples)} positions, last loss {loss.item():.3f}")
net.to_model().save(sys.argv[3])
