"""The labels that a column uses, which columns share them, and how far answers agree."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from itertools import islice

import numpy as np

from howsure.data.cells import GAP_SIGNS, label_key, number, parsed
from howsure.data.column import Codes, Column
from howsure.readers.names import set_of
from howsure.stats.arrays import Floats, coded

Scale = Counter[str]

_SAMPLE = 400
_MAY_MEAN_NO = set_of("none missing - -- – —")
_ANY_QUESTION = set_of("""yes no y n true false t f x maybe unsure unclear low medium high good bad
    pass fail ja nein oui non""")


def scale_of(column: Column) -> Scale:
    """How often each label occurs, gaps aside. Several choices in a cell count one by one."""
    found = Scale()
    for value, times in islice(zip(column.values, column.counts, strict=True), _SAMPLE):
        choices = parsed(value) if len(value) < 500 else value[:500]
        for choice in choices if isinstance(choices, list) else value[:500].split(";"):
            found[label_key(str(choice))] += int(times)
    gaps = gaps_among(found)
    return Scale({label: times for label, times in found.items() if label not in gaps})


def gaps_among(labels: Collection[str]) -> Set[str]:
    """A question has two answers, so beside a lone label "none" or a dash is the other."""
    is_pair = len({*labels} - GAP_SIGNS - {""}) == 1
    return (GAP_SIGNS - _MAY_MEAN_NO if is_pair else GAP_SIGNS) | {""}


def is_numeric(scale: Mapping[str, int]) -> bool:
    """Numbers, but for a slip or two."""
    numbers = sum(times for label, times in scale.items() if number(label) is not None)
    return numbers > 0.95 * sum(scale.values())


def is_generic(scale: Scale) -> bool:
    """Whether any question could have these answers, as numbers or yes and no."""
    common = (
        n for label, n in scale.items() if label in _ANY_QUESTION or number(label) is not None
    )
    return sum(common) >= scale.total() / 2


def alike(these: Scale, those: Scale) -> bool:
    """Whether these could be answers to the question that those answer."""
    if not these or not those:
        return False
    if share_within(these, those) >= 0.5:
        return True
    if len(these) <= 2 * len(those) + 4 and share_within(those, these) >= 0.5:
        return True
    few, many = sorted([len(these), len(those)])
    if not (is_numeric(these) and is_numeric(those)) or (few <= 2 and many > 20):
        return False
    # Measurements seldom repeat, but they cover much the same range.
    (low, high), (other_low, other_high) = _range(these), _range(those)
    narrow, wide = sorted([high - low, other_high - other_low])
    return low <= other_high and other_low <= high and wide <= 4 * narrow


def share_within(these: Scale, those: Mapping[str, int]) -> float:
    return sum(times for label, times in these.items() if label in those) / max(these.total(), 1)


def _range(scale: Scale) -> tuple[float, float]:
    values = [value for label in scale if (value := number(label)) is not None]
    return min(values), max(values)


def by_scale(scales: Mapping[str, Scale]) -> list[tuple[str, ...]]:
    """Columns that share their labels, the largest group first. Empty columns are in none."""
    sizes = sorted(len(own) for own in scales.values() if own) or [0]
    usual = (sizes[len(sizes) // 2] + sizes[(len(sizes) - 1) // 2]) / 2
    typical_first = sorted(scales, key=lambda name: abs(len(scales[name]) - usual))
    found = [(scales[name], {name}) for name in typical_first if scales[name]]
    # With few rows, two columns may share no label until a third has joined one of them.
    while len(merged := _merged(found)) < len(found):
        found = merged
    found.sort(key=lambda group: -len(group[1]))
    place = {name: position for position, name in enumerate(scales)}
    return [tuple(sorted(members, key=place.__getitem__)) for _, members in found]


def _merged(found: list[tuple[Scale, set[str]]]) -> list[tuple[Scale, set[str]]]:
    merged: list[tuple[Scale, set[str]]] = []
    for scale, members in found:
        group = next((group for group in merged[:50] if alike(scale, group[0])), None)
        if group is None:
            merged.append(group := (Scale(), set()))
        if len(group[0]) < _SAMPLE:
            group[0].update(scale)
        group[1].update(members)
    return merged


def as_values(column: Column, numeric: bool) -> Floats:
    """Each cell's number, or else a code for its label. NaN in the gaps."""
    if numeric:
        return np.array(list(map(number, column.values)), dtype=np.float64)[column.codes]
    # Among very many values, such as texts, a few spelled in two ways change nothing.
    labels = column.map(label_key) if column.n_distinct <= 5 * _SAMPLE else column
    is_given = ~labels.where(gaps_among(labels.values[:_SAMPLE]).__contains__)
    return np.where(is_given, labels.codes, np.nan)


def agreement(item: Codes, values: Floats, numeric: bool = False) -> float:
    """Krippendorff's alpha, of labels or of numbers, and 0 where it is undefined."""
    given = ~np.isnan(values)
    size = np.bincount(item[given], minlength=int(item.max(initial=0)) + 1)
    paired = given & (size[item] > 1)
    item, values, n = item[paired], values[paired], int(paired.sum())
    if not n or not np.ptp(values):
        return 0.0
    if numeric:
        values = values / np.abs(values).max()
        apart = values - (np.bincount(item, values) / np.maximum(np.bincount(item), 1))[item]
        return float(1 - np.mean(apart**2 * size[item] / (size[item] - 1)) / values.var(ddof=1))
    _, label, totals = np.unique(values, return_inverse=True, return_counts=True)
    cell = coded(item.astype(np.int64) * len(totals) + label)[1]
    votes = np.bincount(cell)
    observed = np.mean((size[item] - votes[cell]) / (size[item] - 1))
    return float(1 - observed * (n - 1) / (n - np.sum(totals / n * totals)))


def agreement_across(matrix: Floats, numeric: bool = False) -> float:
    """Among the lines of (annotators, items). One who is harsh but consistent still agrees."""
    item = np.tile(np.arange(matrix.shape[1]), len(matrix))
    exact = agreement(item, matrix.ravel())
    if not numeric:
        return exact
    means = np.nansum(matrix, axis=1) / np.maximum(np.sum(~np.isnan(matrix), axis=1), 1)
    return max(exact, agreement(item, (matrix - means[:, None]).ravel(), numeric=True))
