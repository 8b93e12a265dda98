"""A file that comes again, changed. Read with the old one, it may keep the wrong answers."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from howsure.data.cells import label_key, name_key, quoted
from howsure.data.column import row_keys
from howsure.data.judgments import Judgments
from howsure.readers import names
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import ReadOptions
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.wording import count

_MOSTLY = 0.8  # of a table's answers, given again in the other
_MOST_CHANGED = 0.4  # of those. With more, the same ids may stand for other items.


class _Overlap(NamedTuple):
    earlier: int  # tables, in the order of the files
    later: int
    within: tuple[int, ...]  # those of the two that the other mostly repeats
    shared: int  # answers
    changed: int
    lacking: int  # of the earlier one's, those that no later table has
    size: int  # of the earlier one


def check_versions(judgments: Judgments, parts: Mapping[str, Part], options: ReadOptions) -> None:
    """`parts` are the judgments' tables in their order, by the names that options give them."""
    told, called = options.get("only_for") or {}, list(parts)
    sheets = [own.sheet for own in parts.values()]
    found = [
        own
        for own in _overlaps(judgments, options.get("join") or {})
        if not any("treat_as" in told.get(called[n], {}) for n in own[:2])
    ]
    doubtful = [own for own in found if _is_doubtful(own, sheets[own.earlier], sheets[own.later])]
    if not doubtful:
        return

    def places(own: _Overlap) -> frozenset[tuple[str, ...]]:
        return frozenset(sheets[n].origin.path[:-1] for n in own[:2])

    # One workbook or folder gives way to another as a whole.
    wholes = {places(own) for own in doubtful if len(places(own)) > 1}
    found = [own for own in found if own in doubtful or places(own) in wholes]
    oldest_first = [
        sorted(own[:2], key=lambda n: (n not in own.within, age(sheets[n]))) for own in found
    ]
    uses = [("nothing", [own[end] for own in oldest_first]) for end in (0, -1)]
    uses += [("annotator", [own.earlier for own in found])]
    earlier, later, _, _, changed, lacking, _ = doubtful[0]
    how = f"changes {count(changed, 'answer')}" if changed else f"lacks {count(lacking, 'answer')}"
    raise Unsure(
        f"{quoted([called[later]])} repeats {quoted([called[earlier]])}, but {how}. One may be a "
        "corrected version of the other.",
        ({"only_for": {called[n]: {"treat_as": use} for n in own}} for use, own in uses),
    )


def age(sheet: Sheet) -> int:
    """Lower for a file or folder that is called old, and higher for one that is called new."""
    words = (word for part in sheet.origin.path for word in names.words(part))
    return sum((word in names.NEWER) - (word in names.OLDER) for word in words)


def _is_doubtful(overlap: _Overlap, earlier: Sheet, later: Sheet) -> bool:
    """Whether the later one takes answers out, or changes some and may not be the later at all."""
    if overlap.changed > _MOST_CHANGED * overlap.shared:
        return False
    # A tool's running export, under a new name, loses a withdrawn answer now and then.
    is_meant = earlier.stem == later.stem or not are_few(overlap.lacking, overlap.size)
    if overlap.earlier in overlap.within and overlap.lacking and is_meant:
        return True
    paths = ("".join(map(names.stem, own.origin.path)) for own in (earlier, later))
    are_numbered = len({re.sub(r"(?i)v?\d+|[\W_]", "", own) for own in paths}) == 1
    rise = age(later) - age(earlier)
    is_later = rise > 0 or (rise == 0 and (are_numbered or not later.origin.found))
    is_revised = rise and not are_few(overlap.changed, overlap.size)  # as after a discussion
    return bool(overlap.changed and (is_revised or not is_later))


def _overlaps(judgments: Judgments, join: Mapping[str, str]) -> Iterator[_Overlap]:
    who = judgments.annotator.renamed(join).map(name_key)
    given = np.flatnonzero(judgments.answer.filled & who.filled)
    keys = row_keys([own.take(given) for own in (judgments.item, who, judgments.question)])
    order = np.argsort(keys, kind="stable")
    keys, table = keys[order], judgments.table[given[order]]
    answer = judgments.answer.map(label_key).codes[given[order]]
    is_again, is_next = np.diff(keys) == 0, np.diff(table) != 0
    sizes = np.bincount(np.delete(table, np.flatnonzero(is_again & ~is_next)))
    at = np.flatnonzero(is_again & is_next)
    lacking = sizes - np.bincount(table[at], minlength=len(sizes))
    pairs = list(zip(table[at].tolist(), table[at + 1].tolist(), strict=True))
    changed = Counter(pairs[n] for n in np.flatnonzero(answer[at] != answer[at + 1]))
    for pair, shared in sorted(Counter(pairs).items()):
        if within := tuple(n for n in pair if shared >= _MOSTLY * sizes[n]):
            of_earlier = int(lacking[pair[0]]), int(sizes[pair[0]])
            yield _Overlap(*pair, within, shared, changed[pair], *of_earlier)
