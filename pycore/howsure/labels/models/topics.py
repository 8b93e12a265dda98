"""Teams that worked on different topics, in which the labels are not equally common.

One set of label shares would take a team's topic for its habit: people who seldom meet a label
would seem to miss it, and a lone vote for it would be believed. So each topic gets its own fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from howsure.annotators.overlap import Overlap
from howsure.data.study import Study
from howsure.labels.models.base import Leaders, Model
from howsure.labels.models.mace import Mace, fit_mace
from howsure.labels.models.votes import majority
from howsure.stats.arrays import Bools, Floats, Ints, coded, components

Fitter = Callable[[Mace], tuple[Model, bool]]

_MOST_PEOPLE = 50  # in a larger crowd, everyone meets few of the others
_SELDOM = 0.5  # of the items that two people would share by chance
_EVERYWHERE = 0.9  # of the items
_FEWEST_ITEMS = 50  # that were judged more than once
_SAMPLE = 20_000  # judgments
_UNLIKE = 0.1  # the share of a topic's votes that would have to change, to be as the rest's
_STANDARD_ERRORS = 4


def teams_of(study: Study) -> Ints:
    """(items,): the team that gave most of each one's votes. Teams seldom share items."""
    if not 3 < study.n_annotators <= _MOST_PEOPLE or study.n_items < 2 * _FEWEST_ITEMS:
        return np.zeros(study.n_items, np.intp)
    # A sample at even steps could fall in with a rota.
    sample = np.arange(study.n_items) * 5**0.5 % 1 < _SAMPLE / study.n_judgments
    links = study.per_annotator < _EVERYWHERE * study.n_items  # a lead is in no team
    shared = Overlap.of(study, sample).shared * np.outer(links, links)
    met = shared.sum(axis=1)
    one, other = np.nonzero((shared > 0) & (shared * met.sum() >= _SELDOM * np.outer(met, met)))
    team = coded(components(one, other, len(met)))[1]
    if not team.any() or not links.any():
        return np.zeros(study.n_items, np.intp)
    return majority(replace(study.bare(), label=team[study.annotator], labels=("",) * len(met)))[0]


def topics_of(study: Study, team: Ints) -> Ints:
    """(items,): 0, or a number for each team whose votes are unlike those on the other items."""
    topic, is_compared = np.zeros(study.n_items, np.intp), study.per_item > 1
    left = np.count_nonzero(is_compared)
    for k, size in enumerate(np.bincount(team[is_compared]).tolist()):
        if min(size, left - size) >= _FEWEST_ITEMS and _is_unlike(study, team == k):
            topic[team == k], left = topic.max() + 1, left - size
    return topic


def _is_unlike(study: Study, is_theirs: Bools) -> bool:
    theirs, others = (
        study.votes_among(own[study.item]).sum(axis=1) for own in (is_theirs, ~is_theirs)
    )
    gap, share = theirs / theirs.sum() - others / others.sum(), study.vote_shares
    se = np.sqrt(share * (1 - share) / (len(is_theirs) * is_theirs.var()))
    return bool(gap.clip(0).sum() >= _UNLIKE and (np.abs(gap) > _STANDARD_ERRORS * se).any())


@dataclass(frozen=True, eq=False, kw_only=True)
class ByTopic(Model):
    topic: Ints  # (items,)
    members: tuple[Model, ...]  # each of its own topic's items

    def infer(self) -> Floats:
        p = np.empty((self.study.n_labels, self.study.n_items))
        for k, member in enumerate(self.members):
            p[:, self.topic == k] = member.infer()
        return p

    def effects(self, judgments: Ints) -> Floats:
        """The votes also carry how their topic's shares differ from the study's."""
        of_vote = self.topic[self.study.item]
        k = of_vote[judgments[0]]
        own = self.members[k].effects(np.searchsorted(np.flatnonzero(of_vote == k), judgments))
        effects: Floats = own + (self.members[k].shares - self.shares)[:, None] / len(judgments)
        return effects

    def variance(self, top: Leaders) -> Floats:
        variance = np.empty(self.study.n_judgments)
        for k, member in enumerate(self.members):
            variance[self.topic[self.study.item] == k] = member.variance(top.of(self.topic == k))
        return variance

    def discounted(self, correlation: float) -> Self:
        members = tuple(member.discounted(correlation) for member in self.members)
        return replace(self, members=members, correlation=correlation)


def by_topic(fits: Sequence[Fitter], study: Study, topic: Ints) -> list[tuple[Model, bool]]:
    """Each model, and whether it converged."""
    sizes = np.bincount(topic)
    maces = [fit_mace(study.keep(topic[study.item] == k))[0] for k in range(len(sizes))]
    found: list[tuple[Model, bool]] = []
    for fit in fits:
        members, converged = zip(*map(fit, maces), strict=True)
        shares = np.average([member.shares for member in members], axis=0, weights=sizes)
        found.append(
            (ByTopic(study=study, shares=shares, topic=topic, members=members), all(converged))
        )
    return found
