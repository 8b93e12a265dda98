"""How often someone who starts to guess is found, and how often a steady person is named.

python -m tests.benchmarks.drift
"""

from dataclasses import dataclass, replace

import numpy as np

from howsure.annotators.drift import find_changes
from howsure.data.study import Study
from tests.benchmarks.crowd import show


@dataclass(frozen=True)
class Team:
    people: int = 10
    each: int = 240
    per_item: int = 3
    labels: int = 3
    accuracy: tuple[float, float] = (0.75, 0.92)
    harder: float = 1  # what is left of everyone's skill in the last part
    late: float = 0.25  # that part's share
    staggered: bool = False  # each works through the list in weeks of their own
    timed: bool = False
    rated: bool = False
    shares: tuple[float, ...] | None = None


COLLAPSE = Team(people=3, each=1000, accuracy=(0.95, 0.95), harder=0.35, late=0.8)
TEAMS = {
    "10 people, 3 labels, 3 votes an item": Team(),
    "5 votes an item": Team(per_item=5),
    "2 votes an item": Team(per_item=2),
    "2 labels": Team(labels=2),
    "2 labels, with durations": Team(labels=2, timed=True),
    "Labels of 80, 15 and 5%": Team(shares=(0.8, 0.15, 0.05)),
    "Ratings from 1 to 5": Team(labels=5, rated=True),
    "3 people": Team(people=3),
    "200 people": Team(people=200),
    "Items get harder": Team(harder=0.55),
    "3 people, and hardly any skill is left": COLLAPSE,
    "200 people, and items get harder": Team(people=200, harder=0.55),
    "The same list at different times, getting harder": Team(harder=0.55, staggered=True),
}


def draw(team, seed, guesser):
    """A study and its judgments' moments. The first annotator may guess in the last quarter."""
    t, rng = team, np.random.default_rng(seed)
    items = t.people * t.each // t.per_item
    item = np.repeat(np.arange(items), t.per_item)
    who = np.sort(rng.random((items, t.people)).argsort(axis=1)[:, : t.per_item]).ravel()
    late, truth = item >= (1 - t.late) * items, rng.choice(t.labels, items, p=t.shares)[item]
    skill = (rng.uniform(*t.accuracy, t.people) - 1 / t.labels) / (1 - 1 / t.labels)
    knows = skill[who] ** rng.gamma(3, 1 / 3, items)[item] * np.where(late, t.harder, 1)
    guess, guesses = rng.integers(t.labels, size=len(item)), late & (who == 0) & guesser
    label = np.where(rng.random(len(item)) < knows, truth, guess)
    if t.rated:
        label = (truth + rng.normal(0, 1.3 - 0.8 * knows)).round().clip(0, t.labels - 1)
    study = Study.from_codes(item, who, np.where(guesses, guess, label), t.labels)
    seconds = np.where(guesses, 1.5, 9 * rng.lognormal(0, 0.3, t.people)[who])
    duration = seconds * rng.lognormal(0, 0.5, len(item)) if t.timed else None
    moment = item + rng.random(len(item)) + t.staggered * items * rng.uniform(0, 3, t.people)[who]
    return replace(study, duration=duration, level="interval" if t.rated else "nominal"), moment


def found(team, seeds):
    named = (find_changes(*draw(team, seed, True)) for seed in seeds)
    return np.mean([any(own.annotator == 0 and own.is_worse for own in each) for each in named])


def false_alarms(team, seeds):
    return np.mean([bool(find_changes(*draw(team, seed, False))) for seed in seeds])


if __name__ == "__main__":
    show(
        ("Simulated team", "The guesser is found", "A steady team has someone named"),
        [
            (n, f"{found(t, range(200)):.0%}", f"{false_alarms(t, range(400)):.1%}")
            for n, t in TEAMS.items()
        ],
    )
