"""Synthetic checkpoints for the example study. No classifier was trained: the numbers are drawn."""

import numpy as np

from howsure.example import LABELS, STYLES, example_texts
from howsure.exports.tables import to_bytes

_SEED = 0
_EPOCHS = 5
# For each style of text: how far the true label's logit leads in the end, and how much it wobbles.
_LEAD = np.array([3.0, 1.8, -0.6])
_WOBBLE = np.array([0.25, 0.8, 0.9])


def example_checkpoints_csv() -> bytes:
    """A row for each item and epoch: item, checkpoint, group, score, p:<label>..., text."""
    texts = example_texts()
    rng = np.random.default_rng(_SEED)
    style = np.array([STYLES.index(row["style"]) for row in texts])
    truth = np.eye(len(LABELS))[[LABELS.index(row["label"]) for row in texts]]
    learnt = np.linspace(0.6, 1, _EPOCHS)[:, None, None]
    noise = rng.standard_normal((_EPOCHS, *truth.shape)) * _WOBBLE[style, None]
    odds = np.exp(learnt * _LEAD[style, None] * truth + noise)
    p = (odds / odds.sum(axis=2, keepdims=True)).reshape(-1, len(LABELS)).round(4)
    columns = {
        "item": [row["item"] for row in texts] * _EPOCHS,
        "checkpoint": np.repeat(np.arange(1, _EPOCHS + 1), len(texts)),
        "group": [row["topic"] for row in texts] * _EPOCHS,
        "score": np.tile(rng.uniform(0.2, 1, len(texts)).round(2), _EPOCHS),
        **{f"p:{label}": p[:, k] for k, label in enumerate(LABELS)},
        "text": [row["text"] for row in texts] * _EPOCHS,
    }
    return to_bytes(columns, "csv")
