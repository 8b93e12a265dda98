"""Whether the ranges that howsure gives hold the truth on real studies, with no gold given.

python -m tests.benchmarks.promises DATA_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

import howsure
from howsure.labels import models
from howsure.readers import Dataset, read
from tests.benchmarks.crowd import load_all, score, show
from tests.benchmarks.recorded import random_turns


def settled_wrong(dataset, truth):
    """The range for wrong settled labels and the real count, both as shares of the settled."""
    analysis = howsure.analyze(dataset)
    summary, settled = analysis.summary, np.array(analysis.items["status"]) == "settled"
    real = (analysis.fit.label != truth)[settled & (truth >= 0)].mean()
    return (
        summary.expected_wrong_low / settled.sum(),
        real,
        summary.expected_wrong_high / settled.sum(),
    )


def hardest_recall(dataset, truth):
    """The range for the recall of the label that seems hardest to find, and its real recall."""
    analysis = howsure.analyze(dataset)
    table = analysis.summary.by_label
    k = min(np.unique(truth[truth >= 0]), key=lambda own: table["recall"][own])
    real = (analysis.fit.label[truth == k] == k).mean()
    return table["recall_low"][k], real, table["recall_high"][k]


def planned_accuracy(dataset, truth, seed):
    """The range of the plan for 90% from 100 items, and what so many recorded judgments give."""
    study, rng = dataset.study(), np.random.default_rng(seed)
    pilot = study.keep(np.isin(study.item, rng.permutation(study.n_items)[:100]))
    plan = howsure.plan(
        Dataset((pilot,), dataset.receipt), items=1000, target_accuracy=0.9, sims=100, seed=seed
    )
    rows = list(plan.curves.rows())
    row = max(rows, key=lambda own: own["accuracy"]) if plan.choice is None else rows[plan.choice]
    # An adaptive plan is set against all the judgments that it could have drawn on.
    most = 8 if row["strategy"] == "adaptive" else row["per_item"]
    real = score(models.fit(study.keep(random_turns(study, rng) < most)).p, truth)[0]
    return row["accuracy_low"], real, row["accuracy_high"]


def promises(folder, seeds):
    """By study: for each promise, (low, real, high)."""
    return {
        name: [settled_wrong(dataset, truth), *(planned_accuracy(dataset, truth, s) for s in seeds)]
        for name, (study, truth) in load_all(folder).items()
        for dataset in [Dataset((study,), read(folder / name / "labels.csv").receipt)]
    }


def holds(found):
    low, real, high = np.transpose(list(found.values()))
    return ((low <= real) & (real <= high)).sum(axis=1)


if __name__ == "__main__":
    data = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/crowd")
    found = promises(data / "full", range(5))
    show(
        ("Study", "Settled and wrong", "Range", "Accuracy", "Plan's range"),
        [
            (name, *(cell for a, b, c in own[:2] for cell in (f"{b:.1%}", f"{a:.1%} to {c:.1%}")))
            for name, own in found.items()
        ],
    )
    recalls = {
        name: [
            hardest_recall(
                Dataset((study,), read(data / "full" / name / "labels.csv").receipt), truth
            )
        ]
        for name, (study, truth) in load_all(data / "full").items()
    }
    print("Studies held by the range of the hardest label's recall:", *holds(recalls))
    print(
        "Studies held by the first range, then by the plan from each of five pilots:", holds(found)
    )
