"""Whether `auto` holds beyond the studies that it was designed on.

python -m tests.benchmarks.model_checks DATA_FOLDER
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np

from howsure.labels import models
from howsure.labels.models import auto, base, dawid_skene, mace
from tests.benchmarks.crowd import FIGURES, figures, load_all, score, show, vote_share
from tests.benchmarks.recorded import random_turns
from tests.benchmarks.scenarios import Scenario, draw

CONSTANTS = [
    (auto, "CORRELATION"),
    (auto, "VOTE_WEIGHT"),
    (base, "ANCHOR_ITEMS"),
    (mace, "PRIOR_VOTES"),
    (dawid_skene, "MACE_VOTES_PER_CELL"),
    (dawid_skene, "CROWD_VOTES"),
    (dawid_skene, "KIND_RIGHT_VOTES"),
    (dawid_skene, "KIND_EVEN_VOTES"),
    (auto, "SHARES_WEIGHT"),
]

SYNTHETIC = {
    "95% one label": Scenario(1000, 3, shares=(0.95, 0.05)),
    "90% one label, good annotators": Scenario(
        800, 5, tuple(np.linspace(0.8, 0.97, 10)), (0.9, 0.1), 0.6
    ),
    "90% one label, hard items": Scenario(600, 7, shares=(0.9, 0.1), easiness_sd=0.9),
    "mistakes lured to one label": Scenario(600, 5, lure=0.7, easiness_sd=0.8),
    "ten labels": Scenario(500, 3, shares=(0.1,) * 10),
    "thirty labels": Scenario(600, 3, shares=(1 / 30,) * 30),
    "all misled on 15% of items": Scenario(600, 5, faulty=0.15, weaker=1),
    "3 annotators": Scenario(200, 3, (0.7, 0.8, 0.9), (0.5, 0.5)),
    "30 items": Scenario(30, 3, (0.6, 0.7, 0.75, 0.8, 0.9)),
    "guessers and inverted": Scenario(400, 5, (0.15,) * 2 + (0.5,) * 4 + (0.85,) * 6, (0.5, 0.5)),
    "4 of 15 give one answer": Scenario(500, 4, constant=4),
    "5 grades, errors to the next": Scenario(
        400, 3, shares=(0.1, 0.2, 0.4, 0.2, 0.1), neighbour=0.7
    ),
    "own confusions": Scenario(500, 4, bias_sd=1),
}


def scored(case, factors):
    """Auto's scores on one study, with constants multiplied by these factors."""
    with ExitStack() as changes:
        for (module, name), factor in zip(CONSTANTS, factors, strict=True):
            changes.enter_context(
                patch.object(module, name, np.multiply(getattr(module, name), factor))
            )
        return score(models.fit(case[0]).p, case[1])


def leave_one_out(groups, n_settings=40):
    """Score each study under the random setting that has the best Brier score on the others."""
    rng = np.random.default_rng(0)
    settings = [rng.choice([0.5, 1, 2], len(CONSTANTS)) for _ in range(n_settings)]
    scores = {
        group: {name: np.array([scored(case, s) for s in settings]) for name, case in cases.items()}
        for group, cases in groups.items()
    }

    def best_without(left_out):
        others = [s for group in scores.values() for name, s in group.items() if name != left_out]
        return np.sum(others, axis=0)[:, 1].argmin()

    rows = []
    for group, by_name in scores.items():
        order = np.mean(list(by_name.values()), axis=0)[:, 1].argsort()
        rows += [
            (f"{group}/, left out", *figures(s[best_without(name)] for name, s in by_name.items())),
            (f"{group}/, median", *figures(s[order[n_settings // 2]] for s in by_name.values())),
            (f"{group}/, worst", *figures(s[order[-1]] for s in by_name.values())),
        ]
    show(("Setting", *FIGURES), rows)


def cut(study, truth, rng, per_item, items, team=None):
    """A smaller study: some votes on some items, from a team out of the 16 busiest annotators."""

    def keep(judgments):
        return study.keep(judgments), truth[np.unique(study.item[judgments])]

    if team:
        busiest = np.argsort(-study.per_annotator, kind="stable")[:16]
        study, truth = keep(np.isin(study.annotator, rng.permutation(busiest)[:team]))
    chosen = rng.permutation(np.flatnonzero((study.per_item > 1) & (truth >= 0)))[:items]
    return keep((random_turns(study, rng) < per_item) & np.isin(study.item, chosen))


def elsewhere(full):
    rng = np.random.default_rng(0)
    sets = {
        name: [cut(*case, rng, *shape) for case in full.values() for _ in range(3)]
        for name, shape in {
            "real: 3 votes an item": (3, 1000),
            "real: teams of 8": (4, 300, 8),
            "real: 50 items": (3, 50, 8),
        }.items()
    }
    sets |= {name: [draw(s, seed)[:2] for seed in range(10)] for name, s in SYNTHETIC.items()}
    rows = [
        (
            name,
            *figures(score(models.fit(study).p, truth) for study, truth in cases),
            *figures(score(vote_share(study), truth) for study, truth in cases)[:2],
        )
        for name, cases in sets.items()
    ]
    show(("auto", *FIGURES, "Majority's accuracy", "Vote share's Brier"), rows)


if __name__ == "__main__":
    data = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/crowd")
    real = {group: load_all(data / group) for group in ("full", "small")}
    leave_one_out(real)
    elsewhere(real["full"])
