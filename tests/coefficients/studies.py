"""Small studies written out by hand or drawn at random."""

from dataclasses import replace

import numpy as np

from howsure.data.study import Study


def study_of(ratings, level="nominal", labels=None):
    """`ratings` has a row for each annotator and a place for each item; None or "." is a gap."""
    cells = [
        (i, j, label)
        for j, row in enumerate(ratings)
        for i, label in enumerate(row)
        if label not in (None, ".")
    ]
    item, annotator, given = zip(*cells, strict=True)
    labels = list(labels or sorted(set(given)))
    study = Study.from_codes(item, annotator, [labels.index(k) for k in given], len(labels))
    if isinstance(labels[0], frozenset):
        names = tuple(", ".join(sorted(answer)) for answer in labels)
        return replace(study, labels=names, choices=tuple(labels))
    return replace(study, labels=tuple(map(str, labels)), level=level)


def random_ratings(seed, values=None):
    """Ratings with gaps, on a scale that has a 0 and skips numbers."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 7), rng.integers(8, 40)
    values = values or [0, *sorted(rng.choice(np.arange(1, 30), rng.integers(2, 6), replace=False))]
    truth, guess = rng.integers(len(values), size=shape[1]), rng.integers(len(values), size=shape)
    codes = np.where(rng.random(shape) < rng.uniform(0, 0.9), truth, guess)
    codes[:2, :3] = [[0, 1, 2], [0, 2, 1]]
    gaps = rng.random(shape) < rng.uniform(0, 0.5)
    gaps[:2, :3] = False
    return np.where(gaps, None, np.array(values, dtype=object)[codes]).tolist()


def random_study(seed, level):
    if level != "masi":
        return study_of(random_ratings(seed), level)
    answers = [frozenset(choices) for choices in ("", "a", "ab", "bc", "abc", "d")]
    return study_of(random_ratings(seed, answers), labels=answers)
