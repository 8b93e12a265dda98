"""Whether these groups part the annotators more than groups dealt at random would."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import factorial, lgamma, log, prod

import numpy as np

from howsure.data.scales import is_ordered, positions
from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints, total

LEVEL, PERMUTATIONS = 0.05, 199
_MOST_PAIRS, _SAMPLED_JUDGMENTS = 20_000, 60_000


def excess_by_pair(study: Study) -> tuple[Ints, Ints, Floats]:
    """Pairs of annotators, and how much more they differ than others do on the same items."""
    sampled = study.item % (study.n_judgments // _SAMPLED_JUDGMENTS + 1) == 0
    item, who, label = (own[sampled] for own in (study.item, study.annotator, study.label))
    near = {gap: np.flatnonzero(item[gap:] == item[:-gap]) for gap in range(1, 13)}
    one, other = np.hstack([(own, own + gap) for gap, own in near.items()])
    place = positions(study)[label] if is_ordered(study) else None
    apart = (
        (label[one] != label[other]) * 1.0 if place is None else (place[one] - place[other]) ** 2
    )
    # An item with one pair has no others to go by, so all such items stand in for each other.
    alike = np.where(np.bincount(item[one])[item[one]] > 1, item[one] + 1, 0)
    apart -= (np.bincount(alike, apart) / np.bincount(alike).clip(1))[alike]
    both, n = np.concatenate([who[one], who[other]]), study.n_annotators
    noisy = total(both, np.tile(apart, 2), n) / np.bincount(both, minlength=n).clip(1)
    keys, pair = np.unique(who[one].astype(np.int64) * n + who[other], return_inverse=True)
    excess = total(pair, apart - noisy[who[one]] - noisy[who[other]], len(keys))
    kept = np.argsort(-np.abs(excess).round(9), kind="stable")[
        : min(_MOST_PAIRS, 100 + len(item) // 2)
    ]
    first, second = np.divmod(keys[kept], n)
    return first.astype(np.intp), second.astype(np.intp), excess[kept]


def permutation_test(group: Ints, one: Ints, other: Ints, excess: Floats) -> tuple[float, float]:
    """The share of ways to deal the annotators that part them as much; and the least it can be."""
    grouped = np.flatnonzero(group >= 0)
    both = (group[one] >= 0) & (group[other] >= 0)
    one, other = (np.searchsorted(grouped, own[both]) for own in (one, other))
    own, sizes = group[grouped].astype(np.int8), np.bincount(group[grouped]).tolist()
    if lgamma(len(own) + 1) - sum(lgamma(n + 1) for n in sizes) < log(1000):
        deals = np.array(list(_every_deal(sizes)), dtype=np.int8)
        alike = prod(factorial(times) for times in Counter(sizes).values())  # equal groups can swap
    else:
        # Seeded by the data, since one fixed set of deals would be always lax or always strict.
        rng = np.random.default_rng(round(100 * float(np.abs(excess).sum())))
        shuffled = rng.permuted(np.tile(own, (PERMUTATIONS, 1)), axis=1)
        deals, alike = np.vstack([own, shuffled]), 1
    by_person = np.vstack([own, deals]).T.copy()
    parted = excess[both] @ (by_person[one] != by_person[other])
    return float(np.mean(parted[1:] >= parted[0] - 1e-9)), alike / len(deals)


def _every_deal(sizes: Sequence[int]) -> Iterator[list[int]]:
    if len(sizes) == 1:
        yield [0] * sizes[0]
        return
    for places in combinations(range(sum(sizes)), sizes[-1]):
        for rest in map(iter, _every_deal(sizes[:-1])):
            yield [len(sizes) - 1 if n in places else next(rest) for n in range(sum(sizes))]
