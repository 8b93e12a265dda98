"""The alternative annotator test (Calderon, Reichart and Dror 2025).

Each person in turn is left out, and competes with the judge at matching the other people.
"""

from collections.abc import Sequence

import numpy as np

from howsure.data.cells import NO_CHOICE
from howsure.data.scales import values_of
from howsure.data.study import Study
from howsure.judges.answers import NO_ANSWER, Answers
from howsure.readers.clean.labels import SEPARATORS
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, total
from howsure.stats.special import t_tails

FEWEST_ITEMS, FEWEST_PEOPLE, LEVEL, PASS_MARK = 30, 3, 0.05, 0.5


@record
class Contest:
    """Of the people with enough items, (people,) each."""

    who: Ints
    items: Floats
    advantage: Floats  # the judge's share of wins, where a tie is a win for both
    p: Floats  # against the person's lead being epsilon or more
    won: Bools

    @property
    def winning_rate(self) -> float:
        return float(self.won.mean())


class Matching:
    """How well an answer matches the people's on its item. Higher is better.

    A rating is a point on a line, and several choices one with a 0 or a 1 for each choice. Points
    match by minus their squared distance, and labels by being equal.
    """

    def __init__(self, people: Study, as_ratings: bool) -> None:
        self.people, self.as_ratings = people, as_ratings
        self.by_distance = as_ratings or bool(people.choices)
        of_label = self._ticks(people.labels) if people.choices else values_of(people)[None]
        self.points = of_label[:, people.label]  # (axes, judgments)
        self.sums = np.array([np.bincount(people.item, own) for own in self.points])
        self.squares = np.bincount(people.item, (self.points**2).sum(axis=0))
        self._own = self._summed(people.item, people.label, self.points)

    def answered(self, judge: Answers) -> Bools:
        """(items,). A rating that is no number is no answer; a strange label is a wrong one."""
        has = ~np.isnan(judge.value) if self.as_ratings else judge.label != NO_ANSWER
        return has[: self.people.n_items]

    def points_of(self, judge: Answers, items: Ints) -> Floats:
        """(axes, items)"""
        if not self.people.choices:
            return judge.value[None, items]
        return self._ticks(judge.given.values)[:, judge.given.codes[items]]

    def with_all(self, judge: Answers) -> Floats:
        """For each item that it answered."""
        items = np.flatnonzero(self.answered(judge))
        summed = self._summed(items, judge.label[items], self.points_of(judge, items))
        return summed / self.people.per_item[items]

    def miss(self, judge: Answers) -> float | None:
        """The share of people's answers that it is not, or its root mean squared distance."""
        if not len(matched := self.with_all(judge)):
            return None
        return float(np.sqrt(max(-matched.mean(), 0)) if self.by_distance else 1 - matched.mean())

    def contest(self, judge: Answers, epsilon: float) -> Contest:
        people = self.people
        rows = np.flatnonzero((self.answered(judge) & (people.per_item > 1))[people.item])
        item = people.item[rows]
        label, points = judge.label[item], self.points_of(judge, item)
        with_them = (
            -((points - self.points[:, rows]) ** 2).sum(axis=0)
            if self.by_distance
            else label == people.label[rows]
        )
        theirs = self._own[rows] - (not self.by_distance)
        lead = np.sign((self._summed(item, label, points) - with_them - theirs).round(9))
        n, wins, sums, squares = (
            total(people.annotator[rows], own, people.n_annotators)
            for own in (lead * 0 + 1, lead >= 0, lead, lead**2)
        )
        who = np.flatnonzero(n >= FEWEST_ITEMS)
        n, behind = n[who], -sums[who] / n[who]
        t = (behind - epsilon) / np.sqrt((squares[who] / n - behind**2).clip(1e-24) / (n - 1))
        tail = t_tails(np.abs(t).clip(max=1e6), n - 1) / 2
        p = np.where(t < 0, tail, 1 - tail)
        return Contest(who, n, wins[who] / n, p, benjamini_yekutieli(p))

    def beats(self, judge: Answers, baseline: Answers) -> bool:
        """By a one-sided paired t-test over items."""
        lead = self.with_all(judge) - self.with_all(baseline)
        if len(lead) < 2 or lead.mean() <= 1e-12:
            return False
        t = lead.mean() / max(lead.std(ddof=1) / np.sqrt(len(lead)), 1e-6)
        return bool(t_tails(t, len(lead) - 1) / 2 < LEVEL)

    def _summed(self, item: Ints, label: Ints, points: Floats) -> Floats:
        """Over all the item's people: matches, or minus the squared distances."""
        if not self.by_distance:
            return self.people.tally.count_of(item, label.clip(0)) * (label >= 0)
        each = points * (2 * self.sums[:, item] - self.people.per_item[item] * points)
        summed: Floats = each.sum(axis=0) - self.squares[item]
        return summed

    def _ticks(self, answers: Sequence[str]) -> Floats:
        """(choices, answers), and last whether an answer has a choice that no person made."""
        known = self.people.choice_names
        own = dict(zip(self.people.labels, self.people.choices or (), strict=True))
        sets = [own.get(n, {*n.split(SEPARATORS[0])} - {"", NO_CHOICE}) for n in answers]
        ticks = [[name in chosen for chosen in sets] for name in known]
        return np.array([*ticks, [not chosen <= {*known} for chosen in sets]], np.float64)


def benjamini_yekutieli(p: Floats) -> Bools:
    """Which are rejected, at a false discovery rate of LEVEL under any dependence."""
    rank, rising = np.arange(1, len(p) + 1), np.sort(p)
    passes = rising <= LEVEL * rank / max(len(p) * (1 / rank).sum(), 1)
    rejected: Bools = p <= rising[passes].max(initial=-1)
    return rejected
