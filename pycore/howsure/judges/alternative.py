"""The alternative annotator test (Calderon, Reichart and Dror 2025).

Each person in turn is left out, and competes with the judge at matching the other people.
"""

import numpy as np

from howsure.data.scales import values_of
from howsure.data.study import Study
from howsure.judges.answers import NO_ANSWER, Answers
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
    """How well an answer matches the people's on its item. Higher is better."""

    def __init__(self, people: Study, as_ratings: bool) -> None:
        self.people, self.as_ratings = people, as_ratings
        self._rating = values_of(people)[people.label]
        self._sums = [np.bincount(people.item, self._rating**k) for k in (1, 2)]
        self._own = self._summed(people.item, people.label, self._rating)

    def answered(self, judge: Answers) -> Bools:
        """(items,). A rating that is no number is no answer; a strange label is a wrong one."""
        has = ~np.isnan(judge.value) if self.as_ratings else judge.label != NO_ANSWER
        return has[: self.people.n_items]

    def with_all(self, judge: Answers) -> Floats:
        """For each item that it answered."""
        items = np.flatnonzero(self.answered(judge))
        return (
            self._summed(items, judge.label[items], judge.value[items])
            / self.people.per_item[items]
        )

    def contest(self, judge: Answers, epsilon: float) -> Contest:
        people = self.people
        rows = np.flatnonzero((self.answered(judge) & (people.per_item > 1))[people.item])
        item, label, value = (
            people.item[rows],
            judge.label[people.item[rows]],
            judge.value[people.item[rows]],
        )
        with_them = (
            -((value - self._rating[rows]) ** 2) if self.as_ratings else label == people.label[rows]
        )
        lead = (
            self._summed(item, label, value) - with_them - (self._own[rows] - (not self.as_ratings))
        )
        lead = np.sign(lead.round(9))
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

    def _summed(self, item: Ints, label: Ints, value: Floats) -> Floats:
        """Over all the item's people: matches, or minus the squared differences."""
        if not self.as_ratings:
            return self.people.tally.count_of(item, label.clip(0)) * (label >= 0)
        ones, squares = (own[item] for own in self._sums)
        summed: Floats = 2 * value * ones - squares - self.people.per_item[item] * value**2
        return summed


def benjamini_yekutieli(p: Floats) -> Bools:
    """Which are rejected, at a false discovery rate of LEVEL under any dependence."""
    rank, rising = np.arange(1, len(p) + 1), np.sort(p)
    passes = rising <= LEVEL * rank / max(len(p) * (1 / rank).sum(), 1)
    rejected: Bools = p <= rising[passes].max(initial=-1)
    return rejected
