"""Annotators who changed: a break in how often each agrees with the others on the same items.

Harder items lower everyone's agreement. So a person's agreement beyond chance is taken as a
multiple of that among the other people in the same period, and it is this multiple that must break.
"""

from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from howsure.annotators.overlap import linked_groups
from howsure.coefficients import metrics
from howsure.data.scales import is_ordered, positions
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, total
from howsure.stats.special import normal_cdf

SHORTEST = 15  # compared judgments on either side of a change

_PERIODS, _MOST_STRETCHES = 12, 40
# The share of steady studies in which someone is named: as worse, as faster and worse, as better.
_WORSE, _FASTER, _BETTER = 0.03, 0.005, 0.004
_MOST_KEPT = 0.75  # of their agreement beyond chance; a smaller change is not worth naming
_LEAST_MOVED = 0.2  # the same, without regard to the others
_SAME_ITEMS_Z, _APART_Z = 1.3, 2
_PACE_Z, _PACE_RATIO = 5, 2


@record
class Change:
    annotator: int
    moment: float  # of their first judgment after it
    agreement: tuple[float, float]  # with the others: before, and since
    is_worse: bool


def find_changes(study: Study, moment: Floats) -> list[Change]:
    dated = ~np.isnan(moment)
    if study.n_annotators < 3 or not (scan := _Scan.of(study, moment, dated)):
        return []
    worse = _without_partners(study, moment, scan.changes(is_worse=True))
    better = scan.changes(is_worse=False)
    if worse and better:  # beside someone who got worse, the rest of a small team look better
        others = ~np.isin(study.annotator, [change.annotator for change in worse])
        scan = _Scan.of(study, moment, dated & others)
        better = scan.changes(is_worse=False) if scan else []
    return worse + better


def _without_partners(study: Study, moment: Floats, worse: list[Change]) -> list[Change]:
    """One who guesses lowers their partner's agreement too. Their work apart shows which it was."""
    who = np.array([change.annotator for change in worse], np.intp)
    is_named = np.isin(study.annotator, who)
    shared = ((study.per_item == 2) & (total(study.item, is_named, study.n_items) == 2))[study.item]
    if not shared.any() or not (apart := _Scan.of(study, moment, ~np.isnan(moment) & ~shared)):
        return worse
    since = np.array([[change.moment] for change in worse])
    at = np.abs(apart.first[who, 1:] - since).argmin(axis=1)
    late = total(apart.who, apart.when >= _since(study, worse)[apart.who], study.n_annotators)
    is_tested = np.minimum(late, apart.done - late)[who] >= SHORTEST
    is_steady = is_tested & (apart.z[who, at] > -_APART_Z)
    is_shown = np.isin(who, [change.annotator for change in apart.changes(is_worse=True)])
    pairs = study.annotator[shared].reshape(-1, 2)
    is_explained = ~is_tested & np.isin(who, pairs[np.isin(pairs, who[is_shown]).any(axis=1)])
    return list(compress(worse, is_shown | ~(is_steady | is_explained)))


def _since(study: Study, changes: list[Change]) -> Floats:
    """(annotators,): the moment of each one's change."""
    since = np.full(study.n_annotators, -np.inf)
    since[[change.annotator for change in changes]] = [change.moment for change in changes]
    return since


def in_phases(study: Study, moment: Floats, changes: list[Change]) -> Study:
    """Those who changed keep their place for what they did since. Earlier selves come last."""
    place, since = np.arange(study.n_annotators), _since(study, changes)
    place[[change.annotator for change in changes]] = study.n_annotators + np.arange(len(changes))
    who = np.where(moment >= since[study.annotator], study.annotator, place[study.annotator])
    return replace(study, annotator=who, annotators=(*study.annotators, *[""] * len(changes)))


def likeness(study: Study, group: Ints, label: Ints) -> tuple[Floats, Floats]:
    """Each judgment's mean likeness, from 0 to 1, to the others in its group; and their number."""
    metric = metrics.absolute(positions(study)) if is_ordered(study) else metrics.nominal
    tally = Tally.of(group, label, int(group.max()) + 1, study.n_labels)
    peers = tally.size[group] - 1
    return 1 - tally.of_each(metric(tally), group, label) / peers.clip(1), peers


class _Scan:
    """Each person's judgments, cut into stretches. Tables are (annotators, breaks)."""

    def __init__(self, study: Study, moment: Floats, usable: Bools) -> None:
        self.study, self.usable = study, usable
        self.item, self.who, self.when = study.item[usable], study.annotator[usable], moment[usable]
        self.done = total(self.who, np.ones(len(self.who)), study.n_annotators)
        stretch, self.first, self.progress = _stretches(self.who, self.when, self.done)
        self.cell = self.who * self.first.shape[1] + stretch
        self.agreed, self.peers = likeness(study, self.item, study.label[usable])
        # More peers say more, but share the person's own luck.
        self.weight = self.peers / (1 + 0.4 * (self.peers - 1))
        self.number, self.n = self.sides(np.ones(len(self.who))), self.sides(self.weight)
        self.hits = self.sides(self.weight * self.agreed)
        self.possible = (self.number.min(axis=0) >= SHORTEST) & np.isfinite(self.first[:, 1:])
        # Only those who are linked by shared items can stand for each other's items.
        self.team, self.theirs = linked_groups(study), total(self.who, self.peers, len(self.done))
        self.others = total(self.team, self.theirs, len(self.done))[self.team] - 2 * self.theirs
        self.possible &= (self.others >= 2 * SHORTEST)[:, None]
        self.period = _periods(self.item, self.when)
        self.chance = self._chance(self.period)
        self.z, self.kept = self._breaks(self.period, self.chance)

    @classmethod
    def of(cls, study: Study, moment: Floats, usable: Bools) -> "_Scan | None":
        usable = usable & (total(study.item, usable, study.n_items) > 1)[study.item]
        done = total(study.annotator, usable, study.n_annotators)
        is_enough = done.max() >= 2 * SHORTEST and np.count_nonzero(done) > 2
        return cls(study, moment, usable) if is_enough else None

    def sides(self, values: ArrayLike) -> Floats:
        """(2, annotators, breaks): the sums before and after."""
        sums = total(self.cell, values, self.first.size).reshape(self.first.shape).cumsum(axis=1)
        return np.array([sums[:, :-1], sums[:, -1:] - sums[:, :-1]])

    def changes(self, is_worse: bool) -> list[Change]:
        sign, people = -1 if is_worse else 1, np.arange(len(self.z))
        at, is_found = self._strongest(sign * self.z, is_worse)
        if is_found.any():  # items may also get harder along a list that each works through in turn
            along = _periods(self.item, self.progress)
            z = np.minimum(sign * self.z, sign * self._breaks(along, self._chance(along))[0])
            at, is_found = self._strongest(z, is_worse)
            is_found &= self._on_the_same_items(sign)[people, at] > _SAME_ITEMS_Z
        # The others' level is rough where they seldom meet, so their own must have moved too.
        before, after = (self.sides(self.weight * (self.agreed - self.chance)) / self.n.clip(1e-9))[
            :, people, at
        ]
        is_found &= sign * (after - before) > _LEAST_MOVED * np.maximum(before, after)
        agreement = (self.hits / self.n.clip(1e-9))[:, people, at]
        return [
            Change(j, float(self.first[j, at[j] + 1]), (agreement[0, j], agreement[1, j]), is_worse)
            for j in np.flatnonzero(is_found).tolist()
        ]

    def _strongest(self, z: Floats, is_worse: bool) -> tuple[Ints, Bools]:
        """(annotators,): each one's likeliest break, and whether it is beyond chance."""
        z, people = np.where(self.possible, z, 0), np.arange(len(z))
        at, top = z.argmax(axis=1), z.max(axis=1).clip(1)
        # The chance that the largest of many tests is this large (Miller and Siegmund 1982).
        span = 2 * np.log((self.done / SHORTEST - 1).clip(1.1))
        p = np.exp(-(top**2) / 2) / np.sqrt(8 * np.pi) * ((top - 1 / top) * span + 4 / top)
        p = np.minimum(p, self.possible.sum(axis=1).clip(1) * normal_cdf(-top))
        is_found = (p * self.possible.any(axis=1).sum() < (_WORSE if is_worse else _BETTER)) & (
            top > 1
        )
        if is_worse and self.study.duration is not None:  # a burst of speed says where to look
            pace = self._faster(self.study.duration[self.usable]) * self.possible
            sped_up, then = pace.max(axis=1) > _PACE_Z, pace.argmax(axis=1)
            hurried = sped_up & (normal_cdf(-z[people, then]) * sped_up.sum() < _FASTER)
            at, is_found = np.where(hurried, then, at), is_found | hurried
        return at, is_found & (self.kept[people, at] < _MOST_KEPT)

    def _of_item(self, values: Floats) -> Floats:
        return total(self.item, values, self.study.n_items)[self.item]

    def _chance(self, period: Ints) -> Floats:
        """Midway between the luck of their own label, which shows up a person who always gives the
        commonest, and that of their peers' labels, which shows up one who clicks anywhere."""
        own = likeness(self.study, period, self.study.label[self.usable])[0]
        chance: Floats = (own + (self._of_item(own) - own) / self.peers) / 2
        return chance

    def _breaks(self, period: Ints, chance: Floats) -> tuple[Floats, Floats]:
        """A z that is positive where they got better, and the lesser multiple over the greater."""
        excess, hits, n = self.agreed - chance, self.hits, self.n
        level = _among_others(self.who, period, excess, self.peers, self.team)
        gained, expected = (
            self.sides(self.weight * excess),
            self.sides(self.weight * level).clip(1e-9),
        )
        before, after = gained / expected
        rate = (hits + 1) / (n + 2)
        variance = rate * (1 - rate)
        # The likeliest common multiple. A side on which nobody agrees says little about it.
        telling = expected / n.clip(1e-9) / variance
        multiple = (telling * gained).sum(axis=0) / (telling * expected).sum(axis=0)
        deviance = _deviance(hits, hits - gained + multiple * expected, n).sum(axis=0)
        squares = self.sides(self.weight * excess**2) - gained**2 / n.clip(1e-9)
        scatter = (squares / variance).sum(axis=0)
        usual = scatter[:, 0].sum() / self.done.sum()
        dispersion = ((scatter + 30 * usual) / (self.done[:, None] + 28)).clip(1e-3)
        # The others' level is an estimate too, and a rough one in a small team.
        roughness = 1.5 * self.theirs / self.others.clip(1)
        dispersion *= 1 + multiple.clip(0, 1.5) ** 2 * roughness[:, None]
        kept = np.minimum(before, after) / np.maximum(before, after).clip(1e-9)
        return np.sign(after - before) * np.sqrt(deviance / dispersion), kept

    def _on_the_same_items(self, sign: int) -> Floats:
        """A z against their peers' agreement with each other or, for pairs, despite the partner."""
        theirs, trio = self.agreed * self.peers, self.peers > 1
        among = (self._of_item(theirs) - 2 * theirs) / (self.peers**2 - self.peers).clip(1)
        own, rest = trio * (self.agreed - self.chance), trio * (among - self.chance)
        ratio = np.bincount(self.who, own) / np.bincount(self.who, rest).clip(1e-9)
        gap, n = own - ratio.clip(0, 2)[self.who] * rest, self.sides(trio)
        has_trios = (2 * n >= self.number).all(axis=0)
        both = self._of_item(self.who.astype(np.float64)).astype(np.int64)
        partner = np.where(self.peers == 1, both - self.who, self.who)
        pair = coded(partner * len(self.done) + self.who)[1]
        in_pairs = np.maximum(
            sign * self._with_the_same_partners(pair), self._beyond_partners(partner, pair, sign)
        )
        return np.where(has_trios, sign * self._rise(gap, n)[1], in_pairs)

    def _with_the_same_partners(self, pair: Ints) -> Floats:
        """A z that a change of partner cannot raise. Those who seldom meet count as one partner."""
        pair = np.where(np.bincount(pair)[pair] < SHORTEST, self.who, len(self.done) + pair)
        excess = self.agreed - self.chance
        usual = np.bincount(pair, excess) / np.bincount(pair).clip(1)
        return self._rise(excess - usual[pair], self.number)[1]

    def _beyond_partners(self, partner: Ints, pair: Ints, sign: int) -> Floats:
        """A z of the part of a change that is too large for any new partner to explain.

        A pair's kappa is about the product of their skills. So a partner leaves at least the share
        of one's agreement that is their own kappa with other people at the time.
        """
        excess, meeting = self.agreed - self.chance, coded(pair * _PERIODS + self.period)[1]
        own, theirs = (who * _PERIODS + self.period for who in (self.who, partner))
        gained, room = (
            total(own, x, len(self.done) * _PERIODS)[theirs] - np.bincount(meeting, x)[meeting]
            for x in (excess, 1 - self.chance)
        )
        n, kappa = self.number.clip(1), (self.peers == 1) * gained / room.clip(1)
        high, low = (self.sides(excess) / n)[::-sign]
        left = (self.sides(kappa) / n)[::-sign][1].clip(0, 1)
        # Doubled, since the partners' kappa is rough too.
        z: Floats = (high * left - low) / (2 * self._error(excess, n))
        return z

    def _faster(self, seconds: Floats) -> Floats:
        """A z where they became much faster, beside everyone's pace in the period."""
        timed = seconds > 0
        pace = np.log(np.where(timed, seconds, 1))
        usual = np.bincount(self.period, pace) / np.bincount(self.period, timed).clip(1)
        rise, z = self._rise(timed * (usual[self.period] - pace), self.sides(timed))
        return np.where(rise > np.log(_PACE_RATIO), z, 0)

    def _rise(self, values: Floats, n: Floats) -> tuple[Floats, Floats]:
        """In the mean of `n` values a side, and its z."""
        n = n.clip(1)
        before, after = self.sides(values) / n
        return after - before, (after - before) / self._error(values, n)

    def _error(self, values: Floats, n: Floats) -> Floats:
        """The standard error of such a rise."""
        variance = self.sides(values**2).sum(axis=0) / n.sum(axis=0) * (1 / n).sum(axis=0)
        error: Floats = np.sqrt(variance + 1e-12)
        return error


def _stretches(who: Ints, when: Floats, done: Floats) -> tuple[Ints, Floats, Floats]:
    """Each judgment's stretch; (annotators, stretches) their first moments; and how far along its
    annotator each judgment is. Judgments of one moment stay together."""
    stretches = int(np.clip(done.max() // 5, 2, _MOST_STRETCHES))
    key = who + (when - when.min()) / (np.ptp(when) * 1.01 or 1)
    order = np.argsort(key)
    is_new = np.diff(key[order], prepend=-1) > 0
    place = np.empty(len(who))
    place[order] = np.maximum.accumulate(is_new * np.arange(len(who)))
    progress = (place - (done.cumsum() - done)[who]) / done[who]
    stretch = (progress * stretches).astype(np.intp)
    first = np.full(len(done) * stretches, np.inf)
    np.minimum.at(first, who * stretches + stretch, when)
    return stretch, first.reshape(-1, stretches), progress


def _periods(item: Ints, order: Floats) -> Ints:
    """For each judgment, its item's: about equally many items in each."""
    mean = (np.bincount(item, order - order.min()) / np.bincount(item).clip(1)).round(6)[item]
    edges = np.quantile(mean[:: len(mean) // 5_000 + 1], np.arange(1, _PERIODS) / _PERIODS)
    period: Ints = np.searchsorted(edges, mean)
    return period


def _among_others(who: Ints, period: Ints, excess: Floats, peers: Floats, team: Ints) -> Floats:
    """Agreement beyond chance in each judgment's period, among the rest of its maker's team."""
    cell, people = who * _PERIODS + period, len(team)
    own = np.array([total(cell, x, people * _PERIODS) for x in (excess * peers, peers)])
    own, whole = own.reshape(2, people, _PERIODS), np.zeros((people, 2, _PERIODS))
    np.add.at(whole, team, own.swapaxes(0, 1))
    sums, pairs = whole[team].swapaxes(0, 1) - 2 * own
    usual = (sums.sum(axis=1) / pairs.sum(axis=1).clip(1))[:, None]
    level = np.maximum((sums + 5 * usual) / (pairs.clip(0) + 5), 0.1 * np.abs(usual) + 1e-6)
    each: Floats = level.ravel()[cell]
    return each


def _deviance(hits: Floats, expected: Floats, n: Floats) -> Floats:
    """Binomial, since a run of misses by a good annotator is far from normal."""
    seen, due = (np.clip(own / n.clip(1e-9), 1e-9, 1 - 1e-9) for own in (hits, expected))
    due = due.clip(0.01, 1 - 0.5 / (n + 50))
    each = seen * np.log(seen / due) + (1 - seen) * np.log((1 - seen) / (1 - due))
    deviance: Floats = (2 * n * each).clip(0)
    return deviance
