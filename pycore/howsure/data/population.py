"""The items that a random sample stands for."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from howsure.data.study import Study
from howsure.data.times import Clock

_UNLUCKY = 0.01  # the chance that a fair sample holds nothing from a file


def population_of(study: Study) -> tuple[str, ...]:
    return tuple(item for item in study.items if item not in study.gold or item in study.audited)


def drawn_from(study: Study, sample: Collection[str]) -> tuple[str, ...]:
    """The population of a given sample: without the items of files that it cannot have known."""
    population = population_of(study)
    if study.file is None:
        return population
    first = np.full(study.n_items, np.inf)
    np.minimum.at(first, study.item, Clock.in_order(study.file).moment)
    lot = dict(zip(study.items, first.tolist(), strict=True))
    sizes, seen = Counter(lot[item] for item in population), [lot[i] for i in sample if i in lot]
    later = {own for own, n in sizes.items() if (1 - n / len(population)) ** len(seen) < _UNLUCKY}
    later -= {*seen}
    return tuple(item for item in population if lot[item] not in later)
