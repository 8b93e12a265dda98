"""Processor time of agreement on synthetic studies of 1,000,000 judgments, once they are read.

python -m tests.benchmarks.agreement_speed
"""

import time
from dataclasses import replace

import numpy as np

from howsure import coefficients
from howsure.data.study import Study

JUDGMENTS = 1_000_000


def synthetic(per_item, annotators, labels, level="nominal"):
    rng = np.random.default_rng(0)
    shape = JUDGMENTS // per_item, per_item
    annotator = (rng.integers(annotators, size=(shape[0], 1)) + np.arange(per_item)) % annotators
    truth, guess = rng.integers(labels, size=(shape[0], 1)), rng.integers(labels, size=shape)
    label = np.where(rng.random(shape) < 0.7, truth, guess)
    item = np.repeat(np.arange(shape[0]), per_item)
    study = Study.from_codes(item, annotator.ravel(), label.ravel(), labels)
    if level != "masi":
        return replace(study, level=level)
    sets = (frozenset(map(str, rng.choice(100, 3))) for _ in range(labels))
    return replace(study, choices=tuple(sets))


STUDIES = {
    "5 labels, 5,000 annotators, 5 an item": (5, 5_000, 5),
    "100 labels, 5,000 annotators, 5 an item": (5, 5_000, 100),
    "100 labels, 5,000 annotators, 1,000 an item": (1_000, 5_000, 100),
    "7 points, ordinal, 2 annotators": (2, 2, 7, "ordinal"),
    "7 points, ordinal, 40 annotators on every item": (40, 40, 7, "ordinal"),
    "200,000 values, interval, 5,000 annotators": (5, 5_000, 200_000, "interval"),
    "200,000 values, ratio, 5,000 annotators": (5, 5_000, 200_000, "ratio"),
    "2,000 sets of 100 choices, 5,000 annotators": (5, 5_000, 2_000, "masi"),
}


def seconds(function, study):
    start = time.process_time()
    function(study)
    return f"{time.process_time() - start:.2f} s"


if __name__ == "__main__":
    print("| Study | Alpha | All coefficients | Detail |\n|---|--:|--:|--:|")
    for name, settings in STUDIES.items():
        study = synthetic(*settings)
        steps = coefficients.alpha, coefficients.summarise, coefficients.detail
        print(f"| {name} | {' | '.join(seconds(step, study) for step in steps)} |", flush=True)
