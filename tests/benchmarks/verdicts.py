"""How often each kind of annotator gets each verdict: python -m tests.benchmarks.verdicts"""

from collections import Counter

import numpy as np

import howsure
from howsure.labels.verdicts import VERDICT_NAMES
from howsure.planning.simulate import even_confusion, simulate

SEEDS = 100
DESIGNS = {
    "2 even labels": (0.5, 0.5),
    "2 labels, 90% and 10%": (0.9, 0.1),
    "4 even labels": (0.25,) * 4,
}
# Each kind's informedness: the share of the time that they know the label.
KINDS = {"Good": 0.8, "Middling": 0.4, "Guesses": 0.0, "Always the common label": 0.0}
TEAM = ["Good"] * 6 + ["Middling", "Guesses", "Always the common label", "Shifts the labels"]


def team_confusion(k):
    skill = np.array([KINDS.get(kind, 0.8) for kind in TEAM])
    confusion = even_confusion(skill + (1 - skill) / k, k)
    confusion[-2] = np.eye(k)[0]
    confusion[-1] = np.roll(confusion[-1], 1, axis=1)
    return confusion


def trial(shares, seed, items=500):
    """The rows of annotators, in the order of TEAM. Each has about `items` / 2 judgments."""
    study = simulate(items, team_confusion(len(shares)), 5, shares, seed=seed).study
    return list(howsure.analyze(study).annotators.rows())


def main():
    print(f"| Labels | Annotator | {' | '.join(VERDICT_NAMES.values())} |")
    print("|---" * (len(VERDICT_NAMES) + 2) + "|")
    for design, shares in DESIGNS.items():
        teams = [trial(shares, seed) for seed in range(SEEDS)]
        for kind in dict.fromkeys(TEAM):
            rows = [row for team in teams for k, row in zip(TEAM, team, strict=True) if k == kind]
            tally = Counter(row["verdict"] for row in rows)
            cells = " | ".join(f"{tally[verdict] / len(rows):.0%}" for verdict in VERDICT_NAMES)
            print(f"| {design} | {kind} | {cells} |")


if __name__ == "__main__":
    main()
