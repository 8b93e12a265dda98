"""A comparison that people saw as A against B, and the judges only as B against A, is one item."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from howsure.data.cells import natural, tidy
from howsure.data.column import JOINT, Column
from howsure.data.study import Study
from howsure.readers.sides import other_side, side, sided


def on_one_side(people: Study, judges: Study, pair: Sequence[str]) -> tuple[Study, Study]:
    """With the answers to each swapped item turned round. `pair` are the two systems' fields."""
    ties = [label for label in people.labels if side(label, pair) == 0.5]
    usual = {n: ties[0] for n in judges.labels if len(ties) == 1 and side(n, pair) == 0.5}
    labels = {*people.labels, *judges.labels} - usual.keys() | {*ties}
    systems = {tidy(name) for field in pair for name in people.fields[field].values()}
    turned = {n: n if n in systems else other_side(n, labels, pair) for n in labels}
    swapped = _swapped(people, judges) if all(turned.values()) else {}
    moved = _moved(people, swapped, turned, {})
    taken = {*swapped, *moved.items}
    unlabelled = tuple(item for item in people.unlabelled if item not in taken)
    return replace(moved, unlabelled=unlabelled), _moved(judges, swapped, turned, usual)


def _swapped(people: Study, judges: Study) -> dict[str, str]:
    """Each item whose mirror image more judges answered, with that one."""
    pairs = [[people.fields[name] for name in pair] for pair in sided(people.fields)]
    answers, found = Counter(dict(zip(judges.items, judges.per_item.tolist(), strict=True))), {}
    for item in (*people.items, *people.unlabelled):
        shown = [[tidy(field.get(item, "")) for field in pair] for pair in pairs]
        other = dict(own for a, b in shown for own in ((a, b), (b, a)))
        mirror = JOINT.join(other.get(part, part) for part in item.split(JOINT))
        if answers[mirror] > answers[item]:
            found[item] = mirror
    return found


def _moved(
    study: Study, swapped: Mapping[str, str], turned: Mapping[str, str], usual: Mapping[str, str]
) -> Study:
    """Of someone who answered both ways, the answer to the item that stays counts."""
    item = Column(list(study.items), study.item)
    is_swapped, item = item.where(swapped.__contains__), item.renamed(swapped).ranked(natural)
    said = Column.of(study.labels).take(study.label).renamed(usual)
    answers = [turned[own] if turns else own for own, turns in zip(said, is_swapped, strict=True)]
    labels = tuple(dict.fromkeys([*(usual.get(own, own) for own in study.labels), *answers]))
    who = np.arange(len(answers)) if study.anonymous else study.annotator
    order = np.lexsort((is_swapped, who, item.codes))
    is_first = (np.diff(item.codes[order], prepend=-1) | np.diff(who[order], prepend=-1)) != 0
    kept = order[is_first]
    return replace(
        study,
        items=tuple(item.values),
        labels=labels,
        item=item.codes[kept].astype(np.intp),
        annotator=study.annotator[kept],
        label=np.array(list(map(labels.index, answers)), np.intp)[kept],
        time=None,
        file=None,
        duration=None,
    )
