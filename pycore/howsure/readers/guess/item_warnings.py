"""One id that may stand for several items, and several ids that may stand for one."""

from collections.abc import Sequence
from itertools import chain
from string import digits

import numpy as np

from howsure.data.cells import label_key, number, quoted
from howsure.data.column import Column
from howsure.data.judgments import Judgments
from howsure.data.study import Study
from howsure.readers import names
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.unsure import Unsure
from howsure.readers.join import LOOSE_KEYS, ending_alike, first_spellings
from howsure.readers.sides import names_systems
from howsure.stats.arrays import components, n_distinct, total

_MOST_PEOPLE = 200  # more than this do not type their ids


def check_clashes(judgments: Judgments, key: Sequence[str]) -> None:
    """Whether files give the same ids to other systems' outputs, or to their sides swapped."""
    for name, field in judgments.fields.items() if key else ():
        if name in key or not (names_systems(name) or names.hint(name) == "part"):
            continue
        owner, value = (own.take(field.value.filled) for own in (field.owner, field.value))
        clashes = Column.combined([owner, value.map(label_key)]).n_distinct - owner.n_distinct
        if not are_few(clashes, owner.n_distinct):
            why = (
                f'Items of one id differ in "{name}" between the files, so may be different items.'
            )
            raise Unsure(why, [{"item_column": [*key, name]}, {"item_column": list(key)}])


def check_spellings(study: Study) -> list[str]:
    """Whether people write one id in several ways. Nobody judges both of two such spellings."""
    if not 1 < study.n_annotators <= _MOST_PEOPLE or _all_overlap(study) or _are_even(study.items):
        return []
    sample = ending_alike(study.items)
    found = {
        way: _same_items(study, way)
        for way, key in LOOSE_KEYS.items()
        if first_spellings(sample, key)
    }
    by_size = {len(same): way for way, same in reversed(found.items()) if same}
    if not by_size:
        return []
    ways = [by_size[size] for size in sorted(by_size, reverse=True)]
    why = "{} and {} may be one item.".format(*(quoted([n]) for n in min(found[ways[0]].items())))
    if are_few(max(by_size), study.n_items):
        return [why]
    raise Unsure(why, [{"match_by": way} for way in (*ways, "id")])


def _same_items(study: Study, way: str) -> dict[str, str]:
    same = first_spellings(study.items, LOOSE_KEYS[way])
    if way == "number" and all(number(own) is None for own in chain(*same.items())):
        return {}  # train_1 is not test_1
    code = {item: n for n, item in enumerate(study.items)}
    merged = np.array([code[same.get(item, item)] for item in study.items], dtype=np.int64)
    kept = n_distinct(merged[study.item] * study.n_annotators + study.annotator)
    return same if study.n_judgments - kept <= len(same) / 20 else {}


def _are_even(ids: Sequence[str]) -> bool:
    """Whether all are one stem and a number of their own."""
    stem = ids[0].rstrip(digits)
    numbers = {own.removeprefix(stem).lstrip("0") for own in ids if own.startswith(stem)}
    return len(numbers) == len(ids) and "".join(numbers).isdecimal()


def _all_overlap(study: Study) -> bool:
    """Whether nearly every item is shared, and links everyone. Then no spelling parts them."""
    is_next = np.diff(study.item) == 0
    one, other = study.annotator[:-1][is_next], study.annotator[1:][is_next]
    return study.per_item.min() > 1 and not components(one, other, study.n_annotators).any()


def loners(study: Study) -> list[str]:
    """A note on those who share no item, in a team whose others do."""
    if not 2 < study.n_annotators <= _MOST_PEOPLE:
        return []
    shared = total(study.annotator, study.per_item[study.item] > 1, study.n_annotators)
    alone = [study.annotators[who] for who in np.flatnonzero(shared == 0)]
    note = f"Nobody else judged the items of {quoted(alone)}, so these add nothing to agreement."
    return [note] if alone and shared.any() else []
