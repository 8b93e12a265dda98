"""Plan from a pilot of 100 items, and compare with resampling the whole study.

python -m tests.benchmarks.backtest [DATA_FOLDER]
"""

from dataclasses import replace

import numpy as np

from howsure import models, plan
from tests.benchmarks.recorded import SEEDS, STUDIES, accuracy, load, print_table, random_turns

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


def draw_pilot(study, truth, most, rng):
    """The pilot, with at most `most` judgments an item, and its gold."""
    items = rng.choice(np.flatnonzero(truth >= 0), PILOT, replace=False)
    pilot = study.keep(np.isin(study.item, items) & (random_turns(study, rng) < most))
    return pilot, {study.items[i]: study.labels[truth[i]] for i in items}


def at_redundancies(table, column, **where):
    key = "per_item" if where else "annotators_per_item"
    rows = {row[key]: row for row in table.rows() if where.items() <= row.items()}
    return np.array([rows[votes][column] for votes in REDUNDANCIES])


def trial(study, truth, real, most, seed):
    pilot, gold = draw_pilot(study, truth, most, np.random.default_rng(seed))
    width = at_redundancies(plan(pilot, items=ITEMS, seed=seed).rows, "width")
    pilot = replace(pilot, gold=gold)
    curves = plan(pilot, items=ITEMS, seed=seed).curves
    right = (pilot.label == pilot.gold_label[pilot.item]).mean()
    formula = plan(items=ITEMS, accuracy=right, classes=study.n_labels, sims=100).rows
    figures = [*np.abs(width / real["width"] - 1)]
    figures.append(np.abs(at_redundancies(formula, "majority_accuracy") - real["majority"]).mean())
    for strategy in ("majority", "model"):
        expected, low, high = (
            at_redundancies(curves, column, strategy=strategy)
            for column in ("accuracy", "accuracy_low", "accuracy_high")
        )
        error, covered = (
            expected - real[strategy],
            (low <= real[strategy]) & (real[strategy] <= high),
        )
        figures += [np.abs(error).mean(), error.mean(), covered.mean()]
    return figures


def main():
    tables = {np.inf: {}, 3: {}}
    for name in STUDIES:
        study, truth = load(name)
        rng = np.random.default_rng(0)
        majority, model = np.transpose(
            [resampled_accuracy(study, truth, n, rng) for n in REDUNDANCIES]
        )
        width = np.array([resampled_width(study, n, rng) for n in REDUNDANCIES])
        real = {"width": width, "majority": majority, "model": model}
        for most, rows in tables.items():
            rows[name] = np.mean([trial(study, truth, real, most, seed) for seed in SEEDS], axis=0)
    headings = [*(f"Width at {votes}" for votes in REDUNDANCIES), "Formula error"]
    headings += ["Majority error", "bias", "in band", "Model error", "bias", "in band"]
    for title, rows in zip(("all their", "three"), tables.values(), strict=True):
        print(f"Pilot items with {title} judgments:\n")
        print_table(headings, rows)


if __name__ == "__main__":
    main()
