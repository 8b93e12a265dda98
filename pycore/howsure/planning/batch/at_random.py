"""Filling a batch before a model can be fitted: at random, with overlap that links everyone."""

import numpy as np

from howsure import progress
from howsure.annotators.overlap import linked_groups
from howsure.data.study import Study
from howsure.planning.batch.allocation import ANYONE, Allocation
from howsure.stats.arrays import Ints

OVERLAP = 3  # judgments an item: two show a disagreement, and a third shows who is the odd one


def assign_at_random(
    allocation: Allocation,
    study: Study,
    judgments: Ints,
    items_only: bool,
    rng: np.random.Generator,
) -> None:
    """Bring items to three `judgments` (items,) each, and only then go beyond."""
    items = rng.permutation(np.flatnonzero(allocation.room))
    items = items[np.argsort(judgments[items] == 0, kind="stable")]  # the cheapest overlap first
    circle = circles(allocation, study)
    have = judgments.copy()
    for depth in (OVERLAP, int(judgments.max(initial=0)) + allocation.size):
        for item in items.tolist():
            if not allocation.wanted or not (
                items_only or (allocation.load < allocation.capacity).any()
            ):
                return
            progress.report("Choosing the batch", len(allocation.rows) / allocation.size)
            while allocation.wanted and allocation.room[item] and have[item] < depth:
                person = ANYONE if items_only else _next_person(allocation, item, circle, rng)
                if person is None:
                    break
                allocation.give(item, person, None)
                have[item] += 1


def circles(allocation: Allocation, study: Study) -> Ints:
    """(people,): the same number for all who are linked by a chain of shared items."""
    circle = np.arange(len(allocation.capacity))
    if not study.anonymous:
        circle[: study.n_annotators] = linked_groups(study)
    for given, newest, _ in allocation.rows:
        _join(circle, allocation.people_on(given)[0], newest)
    return circle


def _next_person(
    allocation: Allocation, item: int, circle: Ints, rng: np.random.Generator
) -> int | None:
    """Someone who extends the largest circle, and of those, one with the least to do."""
    others = allocation.people_on(item)
    free = allocation.load < allocation.capacity
    free[others] = False
    people = np.flatnonzero(free)
    if not len(people):
        return None
    useful = circle[people] != circle[others[0]] if others else np.bincount(circle)[circle[people]]
    people = people[useful == useful.max()]
    people = people[allocation.load[people] == allocation.load[people].min()]
    person = int(people[rng.integers(len(people))])
    if others:
        _join(circle, others[0], person)
    return person


def _join(circle: Ints, one: int, other: int) -> None:
    if circle[one] != circle[other]:
        circle[circle == circle[other]] = circle[one]
