"""A comparison that people saw as A against B, and the judges only as B against A, is one item."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from howsure.data.cells import natural, tidy
from howsure.data.column import JOINT, Column
from howsure.data.study import Study
from howsure.readers.sides import other_side, side, sided


def in_judges_order(people: Study, judges: Study, pair: Sequence[str]) -> Study:
    """With the answers to each swapped item turned round. `pair` are the two systems' fields."""
    are_sides = all(side(label, pair) is not None for label in people.labels)  # or winners' names
    turned = {n: other_side(n, people.labels, pair) if are_sides else n for n in people.labels}
    if not all(turned.values()) or not (swapped := _swapped(people, {*judges.items})):
        return people
    item, label = Column(list(people.items), people.item), people.label
    is_swapped, item = item.where(swapped.__contains__), item.renamed(swapped).ranked(natural)
    opposite = np.array([people.labels.index(turned[own]) for own in people.labels], np.intp)
    # Of someone who answered both ways, the answer in the judges' order counts.
    who = np.arange(len(label)) if people.anonymous else people.annotator
    order = np.lexsort((is_swapped, who, item.codes))
    kept = order[(np.diff(item.codes[order], prepend=-1) | np.diff(who[order], prepend=-1)) != 0]
    labelled = {*item.values}
    return replace(
        people,
        items=tuple(item.values),
        item=item.codes[kept].astype(np.intp),
        annotator=people.annotator[kept],
        label=np.where(is_swapped, opposite[label], label)[kept],
        unlabelled=tuple(own for own in people.unlabelled if own not in labelled),
        time=None,
        file=None,
        duration=None,
    )


def with_one_tie(judges: Study, people: Study, pair: Sequence[str]) -> Study:
    """A judge's "tie (inconsistent)" is the people's "tie", if they have just one."""
    ties = [label for label in people.labels if side(label, pair) == 0.5]
    usual = {n: ties[0] for n in judges.labels if len(ties) == 1 and side(n, pair) == 0.5}
    said = Column.of(judges.labels).renamed(usual)
    return replace(
        judges, labels=tuple(said.values), label=said.codes[judges.label].astype(np.intp)
    )


def _swapped(people: Study, judged: set[str]) -> dict[str, str]:
    """Each item that no judge answered, with its mirror image if one did."""
    ids = [item.split(JOINT) for item in people.items]

    def cells(field: Mapping[str, str]) -> list[str]:
        return [tidy(field.get(item, "")) for item in people.items]

    parts = [list(own) for own in zip(*ids, strict=False)]
    mirrored = parts
    for pair in sided(people.fields):
        one, other = (cells(people.fields[name]) for name in pair)
        both = zip(parts, mirrored, strict=True)
        mirrored = [other if own == one else one if own == other else now for own, now in both]
    mirrors = zip(people.items, map(JOINT.join, zip(*mirrored, strict=True)), strict=True)
    return {item: mirror for item, mirror in mirrors if mirror in judged and item not in judged}
