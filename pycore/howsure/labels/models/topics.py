"""Teams that worked on different topics, in which the labels are not equally common.

One set of label shares would take a team's topic for its habit: people who seldom meet a label
would seem to miss it, and a lone vote for it would be believed. So each topic gets its own fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from howsure.annotators.overlap import Overlap
from howsure.data.study import Study
from howsure.labels.models.base import Leaders, Model
from howsure.labels.models.mace import Mace, fit_mace
from howsure.labels.models.votes import labels_in_play, majority
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, components, total

Fitter = Callable[[Mace], tuple[Model, bool]]

_MOST_PEOPLE = 50  # in a larger crowd, everyone meets few of the others
_SELDOM = 0.5  # of the items that two people would share by chance
_EVERYWHERE = 0.9  # of the items
_FEWEST_ITEMS = 50  # that were judged more than once
_SAMPLE = 20_000  # judgments
_UNLIKE = 0.1  # the share of a topic's votes that would have to change, to be as the rest's
_STANDARD_ERRORS = 4
_AGREED = 0.15  # of the way from even guesses to full agreement
_FEWEST_MET = 5  # items


def teams_of(study: Study) -> Ints:
    """(items,): the team that gave most of each one's votes. Teams seldom share items."""
    if not 3 < study.n_annotators <= _MOST_PEOPLE or study.n_items < 2 * _FEWEST_ITEMS:
        return np.zeros(study.n_items, np.intp)
    # A sample at even steps could fall in with a rota.
    sample = np.arange(study.n_items) * 5**0.5 % 1 < _SAMPLE / study.n_judgments
    work = study.per_annotator  # neither a lead nor a guest is in a team
    links = (work < _EVERYWHERE * study.n_items) & (work > work.mean() / 4)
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
        if min(size, left - size) >= _FEWEST_ITEMS and _is_topic(study, team == k):
            topic[team == k], left = topic.max() + 1, left - size
    return topic


def _is_topic(study: Study, is_theirs: Bools) -> bool:
    """Whether the votes on these items are unlike the rest, and not by their voters' doing."""
    side = is_theirs[study.item]
    theirs, others = (study.votes_among(own).sum(axis=1) / own.sum() for own in (side, ~side))
    gap, share = theirs - others, study.vote_shares
    se = np.sqrt(share * (1 - share) / (len(is_theirs) * is_theirs.var()))
    if gap.clip(0).sum() < _UNLIKE or not (np.abs(gap) > _STANDARD_ERRORS * se).any():
        return False
    votes, chance = study.tally, 1 / labels_in_play(study)
    agreed = min(votes.agreement[votes.compared & own].mean() for own in (is_theirs, ~is_theirs))
    leaning = (gap[study.label] - gap @ others) / (gap @ gap)  # on average 1 for them, and else 0
    return bool(
        agreed > chance + _AGREED * (1 - chance)
        and _all_lean_alike(study, side, leaning)
        and not _lean_on_the_same_items(study, side, leaning)
    )


def _all_lean_alike(study: Study, side: Bools, leaning: Floats) -> bool:
    """A topic shows in everyone's votes, and a habit only in its owner's."""
    cell = 2 * study.annotator + side
    n = np.bincount(cell, minlength=2 * study.n_annotators).clip(1)
    towards_the_other = total(cell, np.where(side, 1 - leaning, leaning), len(n)) / n
    return bool((towards_the_other < 0.5 + _STANDARD_ERRORS * leaning.std() / np.sqrt(n)).all())


def _lean_on_the_same_items(study: Study, side: Bools, leaning: Floats) -> bool:
    """A whole team's habit shows where they meet the others."""
    is_member = np.bincount(study.annotator, side) > study.per_annotator / 2
    cell = 2 * study.item + is_member[study.annotator]
    n, sums = (
        total(cell, own, 2 * study.n_items).reshape(-1, 2) for own in (np.ones(len(cell)), leaning)
    )
    met = n.all(axis=1)
    return bool(met.sum() >= _FEWEST_MET and np.diff(sums[met] / n[met]).mean() > 0.5)


@record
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
