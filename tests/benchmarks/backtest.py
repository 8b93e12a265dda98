"""Plan from a pilot of 100 items, and compare with resampling the whole study.

python -m tests.benchmarks.backtest [DATA_FOLDER [SEEDS]]
"""

from dataclasses import replace

import numpy as np

from howsure import plan
from howsure.labels import models
from tests.benchmarks.recorded import SEEDS, STUDIES, accuracy, load, print_table, random_turns
from tests.benchmarks.replay import from_the_list, replay

REDUNDANCIES = (2, 3, 5)
PILOT, ITEMS, RESAMPLES = 100, 500, 2000


def resampled_width(study, votes, rng):
    """Of the middle 95% of alphas, over studies of real items with `votes` real judgments each."""
    full = study.per_item >= votes
    counts = np.vstack(
        [study.keep(random_turns(study, rng) < votes).votes.T[full] for _ in range(40)]
    )
    drawn = counts[rng.integers(len(counts), size=(RESAMPLES, ITEMS))]
    observed = (votes**2 - (drawn**2).sum(axis=2)).sum(axis=1) / (votes - 1)
    total = ITEMS * votes
    expected = (total**2 - (drawn.sum(axis=1) ** 2).sum(axis=1)) / (total - 1)
    return np.ptp(np.quantile(1 - observed / expected, [0.025, 0.975]))


def resampled_accuracy(study, truth, votes, rng):
    """Of the majority and of the model, on the items that have `votes` judgments to draw."""
    truth = np.where(study.per_item >= votes, truth, -1)
    cuts = [study.keep(random_turns(study, rng) < votes) for _ in range(20)]
    majority = np.mean([accuracy(cut.votes, truth) for cut in cuts])
    return majority, np.mean([accuracy(models.fit(cut).p, truth) for cut in cuts[:5]])


def replayed_accuracy(study, truth, rng):
    """Of the model after adaptive collection, at three judgments an item."""
    runs = [replay(study, random_turns(study, rng), from_the_list, seed) for seed in range(3)]
    return np.mean([accuracy(models.fit(study.keep(seen)).p, truth) for seen in runs])


def draw_pilot(study, truth, most, rng):
    """The pilot, with at most `most` judgments an item, and its gold."""
    items = rng.choice(np.flatnonzero(truth >= 0), PILOT, replace=False)
    pilot = study.keep(np.isin(study.item, items) & (random_turns(study, rng) < most))
    return pilot, {study.items[i]: study.labels[truth[i]] for i in items}


def on_curve(curves, strategy, per_item):
    """(3, len(per_item)): expected accuracy and its band."""
    points = curves.take(n for n, name in enumerate(curves["strategy"]) if name == strategy)
    columns = ("accuracy", "accuracy_low", "accuracy_high")
    return [
        np.interp(per_item, points["per_item"], np.array(points[column], float))
        for column in columns
    ]


def trial(study, truth, real, most, seed):
    pilot, gold = draw_pilot(study, truth, most, np.random.default_rng(seed))
    rows = plan(pilot, items=ITEMS, seed=seed).rows
    width = np.interp(REDUNDANCIES, rows["annotators_per_item"], rows["width"])
    pilot = replace(pilot, gold=gold)
    curves = plan(pilot, items=ITEMS, seed=seed).curves
    right = (pilot.label == pilot.gold_label[pilot.item]).mean()
    alike = plan(items=ITEMS, accuracy=right, classes=study.n_labels, sims=100).curves
    figures = [*np.abs(width / real["width"] - 1)]
    for strategy, per_item in (
        ("majority", REDUNDANCIES),
        ("model", REDUNDANCIES),
        ("adaptive", [3]),
    ):
        formula, _, _ = on_curve(alike, strategy, per_item)
        expected, low, high = on_curve(curves, strategy, per_item)
        found = real[strategy]
        figures += [np.abs(guess - found).mean() for guess in (formula, expected)]
        figures.append(((low <= found) & (found <= high)).mean())
    return figures


def main():
    tables = {np.inf: {}, 3: {}}
    for name in STUDIES:
        study, truth = load(name)
        rng = np.random.default_rng(0)
        fixed = np.array([resampled_accuracy(study, truth, n, rng) for n in REDUNDANCIES])
        real = {
            "width": np.array([resampled_width(study, n, rng) for n in REDUNDANCIES]),
            "majority": fixed[:, 0],
            "model": fixed[:, 1],
            "adaptive": replayed_accuracy(study, truth, rng),
        }
        for most, rows in tables.items():
            rows[name] = np.mean([trial(study, truth, real, most, seed) for seed in SEEDS], axis=0)
    headings = [f"Width at {votes}" for votes in REDUNDANCIES]
    for strategy in ("Majority", "Model", "Adaptive"):
        headings += [f"{strategy}: formula", "pilot", "in band"]
    for title, rows in zip(("all their", "three"), tables.values(), strict=True):
        print(f"Pilot items with {title} judgments:\n")
        print_table(headings, rows)


if __name__ == "__main__":
    main()
