"""How the busiest annotators agree with each other, and whether anyone agrees beyond chance."""

import numpy as np

from howsure.data.study import Study
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, components, dot, pairs_within, total

MOST_COMPARED = 100

# Guessers pass these in about 3 and 1 studies of 1,000.
_Z_OF_ALL, _Z_OF_PAIRS = 2.75, 3.1
_COINCIDENCE = 2  # what one lucky match on a rare label adds to the agreements


@record
class Overlap:
    """Tables are (busiest, busiest), and 0 on the diagonal."""

    who: Ints  # (busiest,)
    shared: Floats  # items that both judged
    agreed: Floats
    expected: Floats  # agreements, were each to guess by their own use of the labels
    variance: Floats  # of that

    @property
    def beyond_chance(self) -> tuple[Floats, Floats]:
        """The disagreements that chance would give, and how many of them were avoided."""
        return self.shared - self.expected, self.agreed - self.expected

    @classmethod
    def of(cls, study: Study, items: Bools | None = None) -> "Overlap":
        who = busiest(study)
        n, (theirs, place) = len(who), judgments_of(study, who)
        if items is not None:
            theirs, place = (own[items[study.item[theirs]]] for own in (theirs, place))
        label = study.label[theirs]
        both = np.zeros(2 * n * n)
        for one, other in pairs_within(study.item[theirs]):
            cell = 2 * (place[one] * n + place[other]) + (label[one] == label[other])
            both += np.bincount(cell, minlength=len(both))
        differed, agreed = (half + half.T for half in both.reshape(n, n, 2).transpose(2, 0, 1))
        uses = np.bincount(place * study.n_labels + label, minlength=n * study.n_labels)
        use = uses.reshape(n, study.n_labels) / np.bincount(place, minlength=n).clip(1)[:, None]
        chance, skew, shared = use @ use.T, use @ use.T**2, differed + agreed
        variance = shared * (chance + chance**2 - skew - skew.T).clip(0)
        return cls(who, shared, agreed, shared * chance, variance)


def busiest(study: Study) -> Ints:
    """Up to MOST_COMPARED annotators, chosen without regard to their names."""
    counts = np.sort(study.per_annotator)[::-1]
    least = counts[MOST_COMPARED] if len(counts) > MOST_COMPARED else 0
    return np.flatnonzero(study.per_annotator > least)


def judgments_of(study: Study, who: Ints) -> tuple[Ints, Ints]:
    """The positions of these annotators' judgments, and each one's place in `who`."""
    place = np.full(study.n_annotators + 1, -1, dtype=np.intp)
    place[who] = np.arange(len(who))
    theirs = np.flatnonzero(place[study.annotator] >= 0)
    return theirs, place[study.annotator[theirs]]


def agree_beyond_chance(study: Study) -> bool:
    """As a whole or, since unlike habits and contrary people can hide that, pair by pair."""
    is_scale = (study.level != "nominal" or study.undecided) and study.n_labels > 2
    if is_scale and _rise_together(study):
        return True
    return _as_a_whole(study) or (not study.anonymous and _in_pairs(Overlap.of(study)))


def _rise_together(study: Study) -> bool:
    """Whether ratings of one item correlate, each taken from its giver's usual rating."""
    who, n = study.annotator.clip(0), max(study.n_annotators, 1)
    x: Floats = study.label - np.float64(study.label.mean())
    x -= (total(who, x, n) / (np.bincount(who, minlength=n) + 2))[who]
    squared: Floats = x * x
    sums, squares = (total(study.item, own, study.n_items) for own in (x, squared))
    pairs = float(np.sum(study.per_item * (study.per_item - 1.0))) / 2
    # Half by the products seen, or one lucky match on a rare rating would pass.
    seen = (dot(squares, squares) - dot(squared, squared)) / 2
    variance = (pairs * float(squared.mean()) ** 2 + seen) / 2
    return bool((dot(sums, sums) - squares.sum()) / 2 > _Z_OF_ALL * np.sqrt(variance) + 1e-9)


def _as_a_whole(study: Study) -> bool:
    """A score test over all pairs of votes on one item."""
    votes = study.tally
    peers = votes.size[votes.group] - 1
    if not (pairs := dot(votes.count, peers) / 2):
        return False
    share = total(votes.label, votes.count * peers, study.n_labels) / (2 * pairs)
    chance = share @ share
    excess = dot(votes.count, votes.count - 1) / 2 - pairs * chance
    variance = pairs * (chance + chance**2 - 2 * (share**3).sum())
    return bool(excess - _COINCIDENCE * chance > _Z_OF_ALL * np.sqrt(variance + chance))


def _in_pairs(overlap: Overlap) -> bool:
    """The sum over pairs, then chi-squared, made normal after Wilson and Hilferty (1931)."""
    excess, variance = np.triu(overlap.agreed - overlap.expected), np.triu(overlap.variance)
    if excess.sum() - _COINCIDENCE > _Z_OF_ALL * np.sqrt(variance.sum() + 1):
        return True
    z = (excess / np.sqrt(variance + 1))[variance >= 1]
    spread = 2 / (9 * max(len(z), 1))
    return bool(len(z) and np.cbrt(z @ z / len(z)) > 1 - spread + _Z_OF_PAIRS * np.sqrt(spread))


def is_checked_by_few(study: Study) -> bool:
    """Whether every shared item has one person of a few, such as a lead, and one of the many."""
    if study.per_item.max() > 2:
        return False
    n, paired = study.n_annotators, study.per_item[study.item] == 2
    one, other = study.annotator[paired].reshape(-1, 2).T
    # Each meeting changes the side, so only an odd ring leads a person to their own other side.
    side = components(np.append(one, one + n), np.append(other + n, other), 2 * n).reshape(2, n)
    few, many = np.sort(np.bincount(side[0], minlength=2 * n)[side], axis=0)
    return bool(((side[0] != side[1]) & ((many >= 2 * few) | (many == 1))).all())


def linked_groups(study: Study) -> Ints:
    """(annotators,): the first of all those to whom each is linked through shared items."""
    first = study.annotator[study.per_item.cumsum() - study.per_item]
    return components(first[study.item], study.annotator, study.n_annotators)
