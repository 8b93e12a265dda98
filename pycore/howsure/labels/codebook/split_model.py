"""The likelihood of an item's votes if annotators aim at one label, or divide between two.

An annotator of ability a hits the label that they aim at with odds exp(a * easiness) to
labels - 1, as in GLAD (Whitehill et al. 2009), and their misses go where the crowd's misses go.
Only an item's two most chosen labels, its leaders, are considered as aims.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from howsure.data.study import Study
from howsure.labels.models import Posterior
from howsure.records import record
from howsure.stats.arrays import Bools, Counts, Floats, Ints, Sums, blocks, regroup, total
from howsure.stats.em import COARSE, iterate
from howsure.stats.special import expit

LOG_EASINESS = np.array([-1.4, -0.7, 0.0, 0.7, 1.4])  # a quarter of the usual to four times it
STAGE = "Looking for codebook problems"


@record
class Ballots:
    """The judgments that count, seen from each item's two leaders."""

    n_labels: int
    leaders: Ints  # (2, items)
    shares: Floats  # (2, items) how common each of the two is in the study
    ability: Floats  # (annotators,)
    item: Ints  # (judgments,)
    who: Ints  # (judgments,)
    chose: Bools  # (2, judgments)
    misses: Floats  # (aim, vote) how much likelier than others a miss is; 1 for a hit
    cell: Counts  # (2, judgments) positions in `misses`

    @classmethod
    def of(cls, study: Study, fit: Posterior, ability: Floats, counted: Bools) -> "Ballots":
        """`counted` (annotators,) says whose judgments to use."""
        n, k, kept = study.n_items, study.n_labels, counted[study.annotator]
        item, who, vote = study.item[kept], study.annotator[kept], study.label[kept]
        votes = study.votes_among(kept)
        leaders = np.hstack([_leaders(votes[:, part], fit.p[:, part]) for part in blocks(n, k)])
        shares, narrow = (fit.shares * n + 1) / (n + k), np.min_scalar_type(-k * k)
        aims, misses = leaders.astype(narrow)[:, item], _misses(item, vote, fit.p)
        chose, cell = aims == vote, aims * k + vote.astype(narrow)
        return cls(k, leaders, shares[leaders], ability, item, who, chose, misses, cell).refitted()

    @property
    def side(self) -> Floats:
        """(judgments,): 1 for the first leader, -1 for the second, 0 for another label."""
        first, second = self.chose.view(np.int8)
        return np.asarray(first - second, np.float64)

    def by_item(self, values: Floats | Bools) -> Floats:
        """(items,): the sums of values given per judgment."""
        return total(self.item, values, self.leaders.shape[1])

    def refitted(self) -> "Ballots":
        """With abilities and shares by EM under one aim. A null must fit, and not be cautious."""
        side, k, n = self.side, self.n_labels, len(self.ability)
        seen, hits = (np.bincount(self.who, w, n) for w in (None, abs(side)))

        def step(state: Floats) -> Floats:
            """The abilities, then the log of each label's share."""
            log_odds = self.by_item(side * state[self.who])
            log_odds += np.subtract(*state[n:][self.leaders])
            lead = 2 * expit(log_odds) - 1
            right = (hits + np.bincount(self.who, side * lead[self.item], n)) / 2
            items = np.bincount(self.leaders.ravel(), np.append(1 + lead, 1 - lead) / 2, k)
            shares = (items + 1.0) / (items.sum() + k)
            return np.append(vote_weight((right + 1) / (seen + 2), k).clip(0), np.log(shares))

        state = np.append(self.ability, np.zeros(k))
        state[n:][self.leaders] = np.log(self.shares)
        state, _ = iterate(step, state, STAGE, COARSE)
        return replace(self, ability=state[:n], shares=np.exp(state[n:])[self.leaders])

    def given_aim(self, easiness: float) -> Floats:
        """(2, judgments): P(vote | aiming at each leader)."""
        odds = np.exp(self.ability * easiness)
        chances = self.misses.ravel()[self.cell]
        np.copyto(chances, odds[self.who], where=self.chose)
        chances /= (odds + self.n_labels - 1)[self.who]
        return chances

    def log_hits(self) -> Floats:
        """(easiness, 2, items): log P(votes | all aim at that leader), were all misses alike."""
        easiness = np.exp(LOG_EASINESS)[:, None]
        weight = self.ability[self.who]
        support = np.array([self.by_item(weight * own) for own in self.chose])
        norms = np.logaddexp(easiness * self.ability, np.log(self.n_labels - 1))
        by_item = Sums(self.who, np.bincount(self.item, minlength=self.leaders.shape[1]))
        log: Floats = easiness[:, None] * support
        log -= by_item.across(norms)[:, None]
        return log

    def log_misses(self) -> Floats:
        """(2, items): what it adds to `log_hits` that some misses are likelier than others."""
        logs = np.log(self.misses).ravel()
        return np.array([self.by_item(logs[own]) for own in self.cell])

    def log_two_aims(self, chances: Iterable[Floats]) -> Floats:
        """(2, items): log P(the pair in each order, votes), from each vote's `chances`, used up."""
        pair = self.shares.prod(axis=0) / (1 - self.shares)
        return np.asarray(np.log(pair) + [self.by_item(np.log(own, out=own)) for own in chances])


def vote_weight(accuracy: Floats, n_labels: int) -> Floats:
    """The log odds of the right label against any one wrong label: 0 is chance."""
    right = accuracy.clip(0.001, 0.999)
    return np.asarray(np.log(right * (n_labels - 1) / (1 - right)))


def _leaders(votes: Counts, p: Floats) -> Ints:
    support = p.round(9) / 2  # the model only breaks ties
    support += votes
    first = support.argmax(axis=0)
    support[first, np.arange(len(first))] = -1
    return np.array([first, support.argmax(axis=0)])


def _misses(item: Ints, vote: Ints, p: Floats) -> Floats:
    """(truth, vote): each miss's share of that label's misses, over an even share."""
    misses = regroup(p, item, vote, len(p)) + 1
    np.fill_diagonal(misses, 0)
    misses *= (len(p) - 1) / misses.sum(axis=1, keepdims=True)
    np.fill_diagonal(misses, 1)
    return misses
