"""Whole answers from a yes or no to each choice, in time that follows the judgments.

Two people who tick {a, b} and {a, c} agree about a, which a model of whole answers cannot see.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.fit import Posterior
from howsure.labels.models.votes import likeliest
from howsure.readers import label_of
from howsure.stats.arrays import Bools, Floats, Ints


def with_some_choice(study: Study, parts: tuple[Posterior, ...]) -> tuple[Posterior, ...]:
    """Where nobody ever chose nothing, an item has at least its likeliest choice."""
    if _may_be_empty(study):
        return parts
    top, found = likeliest(np.array([part.p[1] for part in parts])), []
    for k, part in enumerate(parts):
        forced = (top == k) & (part.label == 0)
        low, high = np.where(forced, [1 - part.high, 1 - part.low], [part.low, part.high])
        found.append(replace(part, label=part.label | forced, low=low, high=high))
    return tuple(found)


def likeliest_sets(study: Study, parts: Sequence[Posterior]) -> tuple[Study, Ints, Floats]:
    """Each item's label, and (3, items) its probability with both ends of the interval.

    The study comes back with a label for each set that nobody gave whole.
    """
    ticks: Bools = np.array([part.label == 1 for part in parts])
    figures, least = np.ones((2, 3, study.n_items))
    for part in parts:
        own = np.array([part.confidence, part.low, part.high])
        figures, least = figures * own, np.minimum(least, own)
    # A whole answer is no likelier than any part of it.
    figures = np.minimum(figures / _possible(study, [part.p for part in parts]), least)

    packed = np.ascontiguousarray(np.packbits(ticks, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    names = np.array(study.choice_names, dtype=object)
    sets = [frozenset(names[ticks[:, item]]) for item in first]
    code = {answer: k for k, answer in enumerate(study.choices or ())}
    new = [answer for answer in sets if answer not in code]
    code |= {answer: k for k, answer in enumerate(new, study.n_labels)}
    study = replace(study, labels=(*study.labels, *map(label_of, new)), choices=tuple(code))
    return study, np.array([code[answer] for answer in sets], dtype=np.intp)[pattern], figures


def chance_right(study: Study, tables: Sequence[Floats]) -> Floats:
    """(judgments,): the probability that each is the whole true answer, from each part's table."""
    right = np.ones(study.n_judgments)
    for part, p in zip(study.parts(), tables, strict=True):
        right *= p[part.label, part.item]
    return (right / _possible(study, tables)[study.item]).clip(max=1) if study.choices else right


def as_given(study: Study) -> Study:
    """Without the labels that `likeliest_sets` added."""
    if not study.choices:
        return study
    given = max([int(study.label.max()), *map(study.labels.index, set(study.gold.values()))]) + 1
    return replace(study, labels=study.labels[:given], choices=study.choices[:given])


def _possible(study: Study, tables: Iterable[Floats]) -> Floats:
    """(items,): the probability of an answer that could be given."""
    nothing = np.prod([p[0] for p in tables], axis=0)
    possible: Floats = np.maximum(1 - nothing * (not _may_be_empty(study)), 1e-12)
    return possible


def _may_be_empty(study: Study) -> bool:
    return frozenset() in (study.choices or ())
