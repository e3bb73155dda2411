"""Fits a ranker's network by AdamW, with dropout on the features."""

from typing import NamedTuple

import numpy as np

from normaliser.linking.learned.scorer import Network, squashed
from normaliser.model_files import Array

STEPS = 4000
BATCH = 256
RATE = 0.003
_MASKS = 4096


class Layer(NamedTuple):
    units: int
    dropout: float
    decay: float


def fit_network(rows: Array, labels: Array, weights: Array, layer: Layer, seed: int) -> Network:
    width, dropout, decay = layer
    random = np.random.default_rng(seed)
    inputs = squashed(rows)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.01)
    inputs = np.column_stack([(inputs - mean) / spread, np.ones(len(inputs), np.float32)])
    targets, size = labels.astype(np.float32), inputs.shape[1]
    masks = (random.random((_MASKS, size)) > dropout) / np.float32(1 - dropout)
    masks[:, -1] = 1
    first = random.standard_normal((size, width + 1), np.float32) / np.float32(2 * size**0.5)
    outputs = random.standard_normal(width, np.float32) / 10
    state = [(values, np.zeros_like(values), np.zeros_like(values)) for values in (first, outputs)]
    for step, chosen in enumerate(random.choice(len(inputs), (STEPS, BATCH), p=weights / weights.sum()), 1):
        offset = random.integers(_MASKS - BATCH)
        batch = inputs[chosen] * masks[offset : offset + BATCH]
        units = batch @ first
        active = np.maximum(units[:, :-1], 0)
        errors = (np.tanh((active @ outputs + units[:, -1]) / 2) + 1) / 2 - targets[chosen]
        slopes = np.column_stack([outputs * (active > 0), np.ones(BATCH, np.float32)])
        gradients = batch.T @ (errors[:, None] * slopes), errors @ active
        rate = RATE * min(1, 2 - 2 * step / STEPS)
        for (values, momentum, squares), gradient in zip(state, gradients, strict=True):
            momentum += 0.1 * (gradient - momentum)
            squares += 0.01 * (gradient**2 - squares)
            values -= rate * (momentum / (np.sqrt(squares / (1 - 0.99**step)) + 1e-6) + decay * values)
    scaled = first[:-1] / spread[:, None]
    return Network(scaled, first[-1] - mean @ scaled, outputs)
