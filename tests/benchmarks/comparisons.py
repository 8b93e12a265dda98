"""Whether a ranking's intervals cover, and how often equal systems are called different.

python -m tests.benchmarks.comparisons
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

import howsure
from howsure.comparisons.design import design_of
from howsure.comparisons.estimates import means, strengths
from howsure.data.study import Study
from tests.benchmarks.crowd import show


@dataclass(frozen=True)
class Trial:
    """Systems suit some prompts and raters better than others, by these standard deviations."""

    kind: str = "rating"
    prompts: int = 13
    systems: int = 8
    raters: int = 30
    by_prompt: float = 0.5
    by_rater: float = 0.2
    spread: float = 0.5  # of the systems' true quality


TRIALS = {
    "Ratings, 13 prompts": Trial(),
    "Ratings, 100 prompts": Trial(prompts=100),
    "Ratings, 8 raters with strong tastes": Trial(prompts=50, raters=8, by_rater=0.4),
    "Ratings, a panel of 3": Trial(raters=3, by_rater=0),
    "Ratings, 2 systems": Trial(systems=2),
    "Ratings, 20 systems": Trial(systems=20),
    "Yes or no, 13 prompts": Trial("share"),
    "Yes or no, 100 prompts": Trial("share", 100),
    "Preferences, 13 prompts": Trial("preference"),
    "Preferences, 100 prompts": Trial("preference", 100),
    "Preferences, 20 systems": Trial("preference", systems=20),
    "Preferences, nothing shared": Trial("preference", by_prompt=0, by_rater=0),
}


def draw(trial, seed):
    t, rng = trial, np.random.default_rng(seed)
    quality = np.linspace(-1, 1, t.systems) * t.spread
    quality = quality + rng.normal(0, t.by_prompt, (t.prompts, t.systems))
    taste, each = rng.normal(0, t.by_rater, (t.raters, t.systems)), t.systems
    if t.kind == "preference":
        each *= 3
    prompt, first = np.divmod(np.arange(t.prompts * each), each)
    first %= t.systems
    second = (first + rng.integers(1, t.systems, len(first))) % t.systems
    item = np.repeat(np.arange(len(first)), 3)
    who = (
        (rng.integers(t.raters, size=(len(first), 1)) + rng.permutation(t.raters)[:3]) % t.raters
    ).ravel()
    liking = [quality[prompt, own][item] + taste[who, own[item]] for own in (first, second)]
    shown = {"prompt": prompt, "system": first}
    if t.kind == "preference":
        luck = rng.random(len(item)) - expit(liking[0] - liking[1])
        labels, label = ("a", "tie", "b"), np.digitize(luck, [-0.08, 0.08])
        shown = {"prompt": prompt, "system a": first, "system b": second}
    else:
        severity = rng.normal(0, 0.4, t.raters)
        level = (
            liking[0] + rng.normal(0, 0.5, t.prompts)[prompt[item]] + rng.normal(0, 0.7, len(item))
        )
        level -= (severity - severity.mean() * (t.raters == 3))[who]
        labels, label = tuple("12345"), np.round(level + 2.3).clip(0, 4)
        if t.kind == "share":
            labels, label = ("no", "yes"), level > -0.5
    study = Study.from_codes(item, who, label, len(labels))
    fields = {
        name: dict(zip(study.items, map(str, own), strict=True)) for name, own in shown.items()
    }
    return replace(
        study, labels=labels, fields=fields, level="interval" if t.kind == "rating" else "nominal"
    )


def truth(trial):
    """What ever more prompts and raters would give."""
    raters = 3 if trial.raters == 3 else 5000
    large = [
        draw(replace(trial, prompts=40_000 // trial.systems, raters=raters), s) for s in range(3)
    ]
    fit = strengths if trial.kind == "preference" else means
    return np.mean([fit(design_of(own, None, "none", None, False)).value for own in large], axis=0)


def coverage(trial, seeds):
    """Of the systems' scores, and of the differences between them."""
    true, scores, gaps = truth(trial), [], []
    for seed in seeds:
        found = howsure.compare(draw(trial, 100 + seed))
        scores += [
            row["low"] <= true[int(row["system"])] <= row["high"] for row in found.systems.rows()
        ]
        gaps += [
            row["low"] <= true[int(row["system"])] - true[int(row["other"])] <= row["high"]
            for row in found.pairs.rows()
        ]
    return np.mean(scores), np.mean(gaps)


def false_alarms(trial, seeds):
    studies = (draw(replace(trial, spread=0), seed) for seed in seeds)
    return np.mean([any(howsure.compare(study).pairs["different"]) for study in studies])


if __name__ == "__main__":
    show(
        (
            "Simulated study",
            "Scores covered",
            "Differences covered",
            "Equal systems called different",
        ),
        [
            (name, *(f"{x:.1%}" for x in (*coverage(t, range(150)), false_alarms(t, range(400)))))
            for name, t in TRIALS.items()
        ],
    )
