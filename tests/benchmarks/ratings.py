"""The rating model against the plain mean on real studies, and its intervals in simulation.

python -m tests.benchmarks.ratings SHARED_FOLDER
"""

import csv
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import howsure
from howsure.data.study import Study
from howsure.ratings.scores import fit_scores
from tests.benchmarks.crowd import show
from tests.benchmarks.recorded import random_turns

KEPT = {
    "ratings/emotion": 3,
    "ratings/offensiveness": 3,
    "ratings/cebab_stars": 2,
    "ratings/10k_prompts": 2,
    "crowd/full/web": 3,
}


def against_the_mean(folder, kept, seeds=range(3)):
    """RMSE and correlation of the plain mean, then of the score, against what was held out."""
    study, found = howsure.read(folder / "labels.csv", level="interval").study(), []
    rating = np.array(study.labels, dtype=float)[study.label]
    for seed in seeds:
        shown = random_turns(study, np.random.default_rng(seed)) < kept
        rest = np.bincount(study.item, ~shown)
        target = np.bincount(study.item, rating * ~shown) / np.where(rest, rest, np.nan)
        if (folder / "gold.csv").exists():
            gold = dict(csv.reader((folder / "gold.csv").read_text().splitlines()))
            target = np.array([float(gold.get(item, "nan")) for item in study.items])
        scores, known = fit_scores(study.keep(shown)), ~np.isnan(target)
        found.append(
            [
                figure
                for own in (scores.mean[known], scores.score[0, known])
                for figure in (
                    np.sqrt(np.mean((own - target[known]) ** 2)),
                    np.corrcoef(own, target[known])[0, 1],
                )
            ]
        )
    return np.mean(found, axis=0)


@dataclass(frozen=True)
class Design:
    """rating = quality - severity + noise, rounded and cut off at the ends of 1 to 5."""

    items: int = 300
    raters: int = 12
    per_item: int = 3
    mean: float = 3
    skew: bool = False
    noise: tuple[float, float] = (0.4, 1.0)
    step: float = 1


DESIGNS = {
    "5 points": Design(),
    "3 raters on every item": Design(raters=3),
    "2 raters": Design(raters=2, per_item=2),
    "A crowd of 200": Design(600, 200),
    "10 ratings an item": Design(200, 30, 10),
    "30 items": Design(30, 5),
    "Half at the ceiling": Design(mean=4.5),
    "Skewed, with a ceiling": Design(mean=4.2, skew=True),
    "A slider": Design(step=0.04),
    "A slider, close raters": Design(step=0.04, noise=(0.15, 0.3)),
    "A slider with a ceiling": Design(mean=4.3, step=0.04),
}


def draw(design, seed):
    """The study, each item's mean rating over all the raters, and each rater's severity."""
    d, rng = design, np.random.default_rng(seed)
    quality = d.mean + (1 - rng.gamma(2, 0.5, d.items) if d.skew else rng.normal(0, 0.9, d.items))
    severity, noise = rng.normal(0, 0.4, d.raters), rng.uniform(*d.noise, d.raters)

    def rate(luck):
        latent = quality[:, None] - severity + noise * luck
        return np.round((latent.clip(1, 5) - 1) / d.step).astype(int)

    lucks = np.sort(rng.normal(size=20_000)).reshape(50, -1).mean(axis=1)
    expected = 1 + d.step * np.mean([rate(luck) for luck in lucks], axis=0)
    who = rng.random((d.items, d.raters)).argsort(axis=1)[:, : d.per_item]
    item = np.repeat(np.arange(d.items), d.per_item)
    step = rate(rng.normal(size=(d.items, d.raters)))[item, who.ravel()]
    study = Study.from_codes(item, who.ravel(), step, round(4 / d.step) + 1)
    labels = tuple(f"{1 + k * d.step:g}" for k in range(study.n_labels))
    harshness = (expected.mean() - expected.mean(axis=0))[np.unique(who)]
    consistency = (quality.std() / np.hypot(quality.std(), noise))[np.unique(who)]
    study = replace(study, labels=labels, level="interval")
    return study, expected.mean(axis=1), harshness, consistency


def coverage(design, seeds):
    held = []
    for seed in seeds:
        study, *truths = draw(design, seed)
        found = fit_scores(study)
        pairs = zip((found.score, found.severity, found.consistency), truths, strict=True)
        held.append([((own[1] <= truth) & (truth <= own[2])).mean() for own, truth in pairs])
    return np.mean(held, axis=0)


if __name__ == "__main__":
    shared = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared")
    show(
        ("Study", "Plain mean: RMSE", "Correlation", "Score: RMSE", "Correlation"),
        [
            (Path(name).name, *(f"{x:.3f}" for x in against_the_mean(shared / name, kept)))
            for name, kept in KEPT.items()
        ],
    )
    show(
        ("Simulated ratings", "Score", "Severity", "Consistency"),
        [(name, *(f"{x:.1%}" for x in coverage(d, range(40)))) for name, d in DESIGNS.items()],
    )
