"""How far Krippendorff's alpha varies between studies of a given size.

Alpha depends only on how many items show each pattern of votes. So one multinomial draw is a whole
simulated study, and a million items cost no more than a hundred.
"""

import math
from bisect import bisect_left
from itertools import combinations_with_replacement

import numpy as np

from howsure.coefficients.intervals import Chance, Terms, estimate
from howsure.records import record
from howsure.stats.arrays import Floats, Ints
from howsure.stats.special import Z95

_MOST_CELLS_LISTED = 100_000  # patterns times labels

_MOST_KINDS = 32
_MOST_SEARCHED = 10**7  # items; past that a width falls with their root
_NONE = 1e-12  # expected disagreement where only one label is used


@record
class Patterns:
    vote: Ints  # (votes, patterns)
    chance: Floats  # (patterns,), summing to 1

    @classmethod
    def sampled(cls, vote: Ints) -> "Patterns":
        return cls(vote, np.full(vote.shape[1], 1 / vote.shape[1]))


def can_list(n_labels: int, votes: int) -> bool:
    return math.comb(n_labels + votes - 1, votes) * n_labels <= _MOST_CELLS_LISTED


def list_patterns(shares: Floats, confusion: Floats, votes: int) -> tuple[Patterns, float]:
    """Every pattern of independent votes from one (labels, labels) `confusion`, with its
    multinomial probability, and the exact accuracy of a majority vote."""
    n_labels = len(shares)
    vote = np.array(list(combinations_with_replacement(range(n_labels), votes)), dtype=np.intp).T
    counts = count_votes(vote, n_labels)
    factorial = np.array([math.factorial(count) for count in range(votes + 1)], dtype=np.float64)
    orders = factorial[votes] / factorial[counts].prod(axis=0)
    joint = shares[:, None] * orders * confusion[:, vote].prod(axis=1)  # (truth, patterns)
    winner = counts == counts.max(axis=0)
    accuracy = (joint * winner / winner.sum(axis=0)).sum()
    return Patterns(vote, joint.sum(axis=0) / joint.sum()), min(float(accuracy), 1.0)


def count_votes(vote: Ints, n_labels: int) -> Ints:
    """(labels, patterns) from (votes, patterns)."""
    n_patterns = vote.shape[1]
    cells = vote * n_patterns + np.arange(n_patterns)
    return np.bincount(cells.ravel(), minlength=n_labels * n_patterns).reshape(n_labels, -1)


@record
class ItemKinds:
    """Vote patterns, merged where there are many and they move alpha alike."""

    votes: int
    chance: Floats  # (kinds,)
    within: Floats  # (kinds,) mean distance between two votes on one item
    between: Floats  # (kinds, kinds) mean distance between votes on two items
    alpha: float  # of the whole population of items
    deviation: float  # alpha's standard error times the root of the number of items
    by_luck: Chance  # the disagreement of votes on two items


def item_kinds(patterns: Patterns, distance: Floats) -> ItemKinds:
    """Summarise `patterns` under a (labels, labels) `distance`."""
    vote, chance = patterns.vote, patterns.chance
    votes, n_labels = len(vote), len(distance)
    within = _disagreement(vote, distance)
    alpha, influence = _linearise(patterns, within, distance)
    kind = _merge(influence.round(9))  # machines differ in the last bit
    mass = np.bincount(kind, chance)
    cells, weights = (kind * n_labels + vote).ravel(), np.tile(chance, votes) / votes
    labels = np.bincount(cells, weights, len(mass) * n_labels).reshape(-1, n_labels)
    seen = mass > 0
    shares = labels[seen] / mass[seen, None]
    return ItemKinds(
        votes=votes,
        chance=mass[seen] / mass.sum(),
        within=np.bincount(kind, chance * within)[seen] / mass[seen],
        between=shares @ distance @ shares.T,
        alpha=alpha,
        deviation=math.sqrt(chance @ influence**2),
        by_luck=Chance.of(labels.sum(axis=0), lambda used: distance @ used.count),
    )


def simulate_alphas(kinds: ItemKinds, items: int, sims: int, rng: np.random.Generator) -> Floats:
    """Alpha (Krippendorff 2004) of `sims` studies, less those in which only one label was used."""
    count = rng.multinomial(items, kinds.chance, size=sims).astype(np.float64)
    observed = count @ kinds.within
    across_items = ((count @ kinds.between) * count).sum(axis=1) - count @ kinds.between.diagonal()
    n = kinds.votes
    expected = (n * across_items + (n - 1) * observed) / (float(items) * n - 1)
    defined = expected > _NONE
    alphas: Floats = 1 - observed[defined] / expected[defined]
    return alphas


def alpha_interval(kinds: ItemKinds, items: int, sims: int, rng: np.random.Generator) -> Floats:
    """(2,): the range that holds 95% of simulated studies' alphas."""
    alphas = simulate_alphas(kinds, items, sims, rng)
    low, high = np.quantile(alphas, [0.025, 0.975]) if len(alphas) else (-1.0, 1.0)
    return np.array([low, high])


def reported_width(kinds: ItemKinds, items: int) -> float:
    """Of the interval that a study gets if it has just the expected items of each kind."""
    if kinds.by_luck.mean <= _NONE:
        return 2.0
    expected = 2 * kinds.between @ kinds.chance - kinds.by_luck.mean
    size = np.full(len(kinds.chance), float(kinds.votes))
    found = estimate(Terms(kinds.within, expected, size, kinds.chance * items, kinds.by_luck))
    return 2.0 if found.low is None or found.high is None else found.high - found.low


def items_for_width(kinds: ItemKinds, width: float) -> int:
    """The fewest items for which the reported interval is this narrow."""
    n = bisect_left(range(_MOST_SEARCHED), True, 2, key=lambda n: reported_width(kinds, n) <= width)
    return math.ceil(n * max(reported_width(kinds, n) / width, 1) ** 2)


def width_doubt(vote: Ints, chances: Floats, distance: Floats) -> float:
    """The factor by which the interval's width varies over `chances` (draws, patterns)."""
    within, widths = _disagreement(vote, distance), []
    for chance in chances:
        _, influence = _linearise(Patterns(vote, chance), within, distance)
        widths.append(math.sqrt(chance @ influence**2))
    return float(np.exp(Z95 * np.std(widths, ddof=1) / max(np.mean(widths), _NONE)))


def _disagreement(vote: Ints, distance: Floats) -> Floats:
    """(patterns,): the mean distance between two of a pattern's votes."""
    votes = len(vote)
    total = np.zeros(vote.shape[1])
    for seat in range(1, votes):
        total += distance.take(vote[:seat] + vote[seat] * len(distance), mode="wrap").sum(axis=0)
    return total / math.comb(votes, 2)


def _linearise(patterns: Patterns, within: Floats, distance: Floats) -> tuple[float, Floats]:
    """The population's alpha, and each pattern's influence on it."""
    vote, chance = patterns.vote, patterns.chance
    shares = np.bincount(vote.ravel(), np.tile(chance, len(vote)), len(distance)) / len(vote)
    from_all = (distance @ shares)[vote].mean(axis=0)
    observed, expected = float(chance @ within), max(float(chance @ from_all), _NONE)
    ratio = observed / expected
    return 1 - ratio, (2 * ratio * (from_all - expected) - (within - observed)) / expected


def _merge(influence: Floats) -> Ints:
    """(patterns,): each pattern's kind."""
    if len(influence) <= _MOST_KINDS:
        return np.arange(len(influence))
    edges = np.linspace(influence.min(), influence.max(), _MOST_KINDS + 1)
    return np.searchsorted(edges[1:-1], influence)
