"""Columns named by both question and annotator, as tone_A, tone_B, topic_A, topic_B."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from howsure.readers import names
from howsure.readers.sheet import Sheet
from howsure.readers.vocabulary import match_rate

_BOUNDARY = r"[\s_.:/|(\[-]+|(?<=[a-z])(?=[A-Z])|(?<=[0-9])(?=[A-Za-z])|(?<=[A-Za-z]{2})(?=[0-9])"


def grid(sheet: Sheet) -> dict[str, tuple[str, str]]:
    """Each column's question and annotator. Empty unless most of the names cross the two."""
    free = [name for name in sheet if names.role(name) != "bookkeeping"]
    cuts = {name: _cuts(name, sheet) for name in free if sheet.titles.get(name)}
    lefts, rights = defaultdict(set), defaultdict(set)
    for left, right in (cut for possible in cuts.values() for cut in possible):
        lefts[left].add(right)
        rights[right].add(left)
    pairs = {}
    for name, possible in cuts.items():
        sizes = {cut: (len(lefts[cut[0]]), len(rights[cut[1]])) for cut in possible}
        if crossing := [cut for cut in possible if min(sizes[cut]) > 1]:
            pairs[name] = max(crossing, key=lambda cut: np.prod(sizes[cut]))
    sides = [set(side) for side in zip(*pairs.values(), strict=True)]
    if len(pairs) < max(4, len(free) / 2) or len(pairs) < 0.7 * len(sides[0]) * len(sides[1]):
        return {}
    if all(names.role(part) in ("annotator", "person") for part in sides[0]):
        return {}  # as expert1, expert2, student1, student2
    who = _annotator_side(sheet, pairs, sides)
    found = {name: (pair[1 - who], pair[who]) for name, pair in pairs.items()}
    return {name: pair for name, pair in found.items() if names.role(pair[0]) != "bookkeeping"}


def _cuts(name: str, sheet: Sheet) -> list[tuple[str, str]]:
    if f"{name} (2)" in sheet or f"{name}.1" in sheet:  # a repeated name, as we or pandas count it
        return [(name, "1" if f"{name} (2)" in sheet else "0")]
    cuts = ((name[: m.start()], name[m.end() :].rstrip(")]")) for m in re.finditer(_BOUNDARY, name))
    return [cut for cut in cuts if all(cut)][:8]


def _annotator_side(sheet: Sheet, pairs: dict[str, tuple[str, str]], sides: list[set[str]]) -> int:
    named = [all(names.role(part) == "member" for part in side) for side in sides]
    if sum(named) == 1:
        return named.index(True)

    def agreement(who: int) -> float:
        ordered = sorted(pairs, key=lambda name: pairs[name][1 - who])[:200]
        same = [(a, b) for a, b in pairwise(ordered) if pairs[a][1 - who] == pairs[b][1 - who]]
        return sum(match_rate(sheet[a], sheet[b]) for a, b in same) / max(len(same), 1)

    # Two people's answers to one question match more often than one person's to two.
    # Where that is close, a bare letter or digit is more likely a person.
    scores = [agreement(who) + 0.1 * all(len(part) == 1 for part in sides[who]) for who in (0, 1)]
    return int(scores[1] >= scores[0])
