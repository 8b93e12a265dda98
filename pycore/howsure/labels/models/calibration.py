"""Recalibration: what random gold says about the probabilities of all the other items."""

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.votes import with_gold, with_random_gold
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, softmax

# Normal priors about no change: a handful of gold items moves little, and a hundred can mend most.
SHARPNESS_SD = 0.25
BIAS_SD = 0.7
_LEAST_SHARPNESS = 0.05
_FLOOR = 1e-6  # so that one confident mistake cannot outweigh all the other gold


@record
class Calibrated:
    p: Floats  # (labels, items) with the gold filled in
    sharpness: float = 1.0  # by which all log odds were multiplied
    learned: bool = False


def calibrate(study: Study, p: Floats, biases: bool = True) -> Calibrated:
    """softmax(sharpness * log p + a bias per label), fitted to the gold (after Platt 1999).

    `p` (labels, items) must come from the votes, without the gold filled in, and is overwritten.
    """
    known = np.flatnonzero(with_random_gold(study).gold_label != NO_GOLD)
    if not len(known):
        return Calibrated(with_gold(study, p))
    p += _FLOOR
    log_p = np.log(p, out=p)  # in place, as with many labels the table is the size of the study
    change = _fit(log_p[:, known], study.gold_label[known], biases)
    sharpness = max(1 + float(change[-1]), _LEAST_SHARPNESS)
    log_p *= sharpness
    log_p += change[:-1, None]
    return Calibrated(with_gold(study, softmax(log_p)), sharpness, learned=True)


def _fit(log_p: Floats, gold: Ints, biases: bool) -> Floats:
    """The biases, then sharpness - 1, at the posterior's mode, by Newton's method."""
    is_gold = np.arange(len(log_p))[:, None] == gold
    precision = np.append(np.full(len(log_p), BIAS_SD**-2), SHARPNESS_SD**-2)
    free = slice(None) if biases else slice(-1, None)

    def predict(change: Floats) -> Floats:
        return softmax((1 + change[-1]) * log_p + change[:-1, None])

    def height(change: Floats) -> float:
        fit = np.log((predict(change) * is_gold).sum(axis=0) + 1e-300).sum()
        return float(fit - precision @ change**2 / 2)

    change = np.zeros(len(precision))
    while True:
        p = predict(change)
        centred, surprise = log_p - (p * log_p).sum(axis=0), is_gold - p
        slope = np.append(surprise.sum(axis=1), (surprise * log_p).sum()) - precision * change
        curvature = np.diag(precision + np.append(p.sum(axis=1), (p * centred**2).sum()))
        curvature[:-1, :-1] -= p @ p.T
        curvature[-1, :-1] = curvature[:-1, -1] = (p * centred).sum(axis=1)
        step = np.zeros_like(change)
        step[free] = np.linalg.solve(curvature[free, free], slope[free])
        while np.abs(step).max() > 1e-5 and height(change + step) <= height(change):
            step /= 2
        change += step
        if not np.abs(step).max() > 1e-5:
            return change
