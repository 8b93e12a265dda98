"""The likelihood of an item's votes if annotators aim at one label, or divide between two.

An annotator of ability a hits the label that they aim at with odds exp(a * easiness) to
labels - 1, as in GLAD (Whitehill et al. 2009), and their misses go where the crowd's misses go.
Only an item's two best-supported labels are considered as aims.
"""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.models import Fit
from howsure.study import Study

EASINESS = np.exp([-1.4, -0.7, 0.0, 0.7, 1.4])  # from a quarter of the usual to four times it


@dataclass(frozen=True)
class Ballots:
    """The judgments that count, seen from each item's two leading labels."""

    n_labels: int
    leaders: Ints  # (2, items)
    shares: Floats  # (2, items) how common each of the two is in the study
    ability: Floats  # (annotators,)
    item: Ints  # (judgments,)
    who: Ints  # (judgments,)
    chose: Bools  # (2, judgments)
    miss: Floats  # (2, judgments) how much likelier than others this miss is; 1 for a hit

    @classmethod
    def of(cls, study: Study, fit: Fit, ability: Floats, counted: Bools) -> "Ballots":
        """`counted` (annotators,) says whose judgments to use."""
        n, k, kept = study.n_items, study.n_labels, counted[study.annotator]
        item, vote = study.item[kept], study.label[kept]
        leaders = _leaders(np.bincount(vote * n + item, minlength=k * n).reshape(k, n), fit.p)

        misses = np.array([np.bincount(vote, p[item], k) for p in fit.p]) + 1.0
        np.fill_diagonal(misses, 0)
        misses *= (k - 1) / misses.sum(axis=1, keepdims=True)
        np.fill_diagonal(misses, 1)

        shares, aims = (fit.shares * n + 1) / (n + k), leaders[:, item]
        who = study.annotator[kept]
        return cls(
            k, leaders, shares[leaders], ability, item, who, aims == vote, misses[aims, vote]
        )

    def by_item(self, values: Floats | Bools) -> Floats:
        """Sums over judgments: (..., judgments) to (..., items)."""
        if values.ndim > 1:
            return np.array([self.by_item(row) for row in values])
        return np.bincount(self.item, values, self.leaders.shape[1]).astype(np.float64)

    def given_aim(self) -> Floats:
        """(2, judgments): P(vote | aiming at each leader), on an item of the usual easiness."""
        odds = np.exp(self.ability)
        chances = np.where(self.chose, odds[self.who], self.miss)
        return np.asarray(chances / (odds + self.n_labels - 1)[self.who])

    def log_one_aim(self, even_misses: bool = False) -> Floats:
        """(easiness, 2, items): log P(votes | everyone aims at that leader)."""
        support = self.by_item(self.chose * self.ability[self.who])
        misses = 0 if even_misses else self.by_item(np.log(self.miss))
        norms = np.logaddexp(EASINESS[:, None] * self.ability, np.log(self.n_labels - 1))
        norm = np.array([self.by_item(row[self.who]) for row in norms])
        return np.asarray(EASINESS[:, None, None] * support + misses - norm[:, None])

    def log_two_aims(self, chances: Floats) -> Floats:
        """(2, items): log P(the pair in each order, votes), from each vote's `chances` (2, ...)."""
        pair = self.shares.prod(axis=0) / (1 - self.shares)
        return np.asarray(np.log(pair) + self.by_item(np.log(chances)))


def _leaders(votes: Ints, p: Floats) -> Ints:
    support = votes + p.round(9) / 2  # the model only breaks ties
    first = support.argmax(axis=0)
    support[first, np.arange(len(first))] = -1
    return np.array([first, support.argmax(axis=0)])
