"""Estimates that a judge helps with, and what machines, groups and times add to an analysis.

python -m tests.benchmarks.judges SHARED_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path
from timeit import timeit

import numpy as np

import howsure
from howsure.data.column import Column
from howsure.data.scales import values_of
from howsure.data.study import Study
from howsure.judges.answers import people_and_judges
from howsure.judges.powered import powered
from tests.benchmarks.crowd import show


def hidden_ratings(shared, seeds):
    """SummEval's coherence with gpt-4o: coverage and width beside people alone; then by system."""
    files = sorted((shared / "judges/summeval").glob("*.csv"))
    people, judges = people_and_judges(
        howsure.read(files, question="coherence", level="interval").study()
    )
    machine = next(own.value for own in judges if own.name == "gpt-4o")
    human = np.bincount(people.item, values_of(people)[people.label]) / people.per_item
    system = Column.of(people.fields["system"][item] for item in people.items).codes.astype(np.intp)
    figures = []
    for group in 0 * system, system:
        truth, held, widths = np.bincount(group, human) / np.bincount(group), [], []
        for seed in seeds:
            shown = np.random.default_rng(seed).permutation(len(human)) < len(human) / 10
            own = powered(np.where(shown, human, np.nan), machine, group, False)
            given = ~np.isnan(own["low"])
            held += ((own["low"] <= truth) & (truth <= own["high"]))[given].tolist()
            widths += ((own["high"] - own["low"]) / (own["people_high"] - own["people_low"]))[
                given
            ].tolist()
        figures += [np.mean(held), np.mean(widths)]
    return figures


def variants(judgments):
    """One synthetic study: plain, and with machines, two groups that differ, or times."""
    rng, items, people = np.random.default_rng(0), judgments // 5, 40 if judgments < 1e5 else 1000
    item = np.repeat(np.arange(items), 5)
    who = (rng.integers(people, size=(items, 1)) + np.arange(5) * 3).ravel() % people
    truth = np.where((who % 2 == 0) & (item % 5 == 0), 0, rng.integers(3, size=items)[item])
    knows = rng.random(judgments) < rng.uniform(0.6, 0.9, people)[who]
    knows &= (who > 0) | (item < 0.7 * items)
    study = Study.from_codes(item, who, np.where(knows, truth, rng.integers(3, size=judgments)), 3)
    judge = Study.from_codes(item[::5], 0 * item[::5], truth[::5], 3)
    times = np.datetime64("2025-01-01") + np.arange(judgments).astype("timedelta64[s]") * 7
    return {
        "plain": study,
        "machines": replace(study, judges=judge),
        "groups": replace(
            study, attributes={"group": {str(j): "ab"[j % 2] for j in range(people)}}
        ),
        "times": replace(
            study,
            time=Column.of(times.astype(str).tolist()),
            duration=rng.lognormal(2, 0.5, judgments),
        ),
    }


def added_time(judgments, repeats):
    studies = variants(judgments)

    def run(name):
        analysis = howsure.analyze(replace(studies[name]))
        return howsure.judge(analysis) if name == "machines" else analysis

    plain, *others = np.min(
        [[timeit(lambda n=n: run(n), number=1) for n in studies] for _ in range(repeats)], axis=0
    )
    return f"{judgments:,}", f"{plain:.2f} s", *(f"{own / plain - 1:+.0%}" for own in others)


if __name__ == "__main__":
    figures = hidden_ratings(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared"), range(2000))
    show(
        ("SummEval's coherence", "Covered", "Width, beside people alone"),
        [
            (name, f"{a:.1%}", f"{b:.2f}")
            for name, (a, b) in zip(
                ("Overall", "By system"), (figures[:2], figures[2:]), strict=True
            )
        ],
    )
    show(
        ("Judgments", "Analysis", "With a judge", "With groups", "With times"),
        [added_time(10_000, 9), added_time(1_000_000, 2)],
    )
