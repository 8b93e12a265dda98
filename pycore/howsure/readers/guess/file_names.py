"""What the names of a study's files say: whose each is, and which part of the work it holds."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations

from howsure.data.cells import fold, quoted
from howsure.readers import names
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.plan import FILE
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet

_SEPARATOR = r"([\s_-]+)"
_BATCH = (
    r"(?i)(^|[\s_-]+)((week|batch|part|round|day|v)[\s_-]?\d+|\d{4}-?\d\d-?\d\d|\d+-[1-9]\d+)"
    r"(?=$|[\s_-])"
)
_SPLITS = names.set_of("train training dev val valid validation test")


def called(sheets: Sequence[Sheet]) -> list[str]:
    """After the file, folder or sheet: the nearest that tells them apart by more than a number."""
    books = Counter(sheet.origin.path[:-1] for sheet in sheets)
    paths = []
    for path in (sheet.origin.path for sheet in sheets):
        is_lone_sheet = len(path) > 1 and names.stem(path[-2]) != path[-2] and books[path[:-1]] == 1
        is_sheet = is_lone_sheet and names.stem(path[-1]) == path[-1] and len(books) > 1
        paths.append([names.stem(name) for name in (path[:-1] if is_sheet else path)])
    depths = range(1, max(map(len, paths)) + 1)
    levels = [[path[-min(depth, len(path))] for path in paths] for depth in depths]
    telling = [level for level in levels if len(set(level)) > 1]
    shown = [_items_shown(sheet) for sheet in sheets] if telling[1:] else sheets
    telling.sort(
        key=lambda level: (
            not all(map(names.is_person, level)),
            len({re.sub(_BATCH, "", n) for n in level}) < 2,
            len({*zip(level, shown, strict=True)}) < len(sheets),  # someone would judge items twice
        )
    )
    if telling:
        return _without_topics(_shortened(telling[0]), sheets)
    name = levels[0][0]
    is_one_person = len(sheets) == 1 or names.is_person(name)
    return levels[0] if is_one_person else [f"{name} {n}" for n in range(1, len(sheets) + 1)]


def _without_topics(short: list[str], sheets: Sequence[Sheet]) -> list[str]:
    """`bart_ian` and `pegasus_ian` are both by `ian`, if the other word tells the items shown,
    or everyone has a file for each."""
    cut = [pieces_of(name) for name in short]
    if {*map(len, cut)} != {2}:
        return short
    for topics, people in permutations(zip(*cut, strict=True)):
        is_crossed = 1 < len({*topics}) < len(cut) and 1 < len({*people}) < len(cut)
        # Coder 1 of one topic need not be coder 1 of the next.
        if is_crossed and all(len(name) > 1 and name.isalpha() for name in people):
            shown = [*map(_items_shown, sheets)]
            is_told = len({*topics}) == len({*shown}) == len({*zip(topics, shown, strict=True)})
            known = [sum(fold(n) in names.GIVEN_NAMES for n in side) for side in (people, topics)]
            are_known = known[0] > known[1]
            if is_told or (are_known and len(cut) == len({*topics}) * len({*people}) > 4):
                return list(people)
    return short


def _items_shown(sheet: Sheet) -> frozenset[str]:
    columns = [own.values for own in sheet.raw.values()]
    return frozenset(max(columns, key=lambda own: sum(map(len, own[:50])), default=()))


def _shortened(full: list[str]) -> list[str]:
    """`labels_A_week1` and `labels_B_week2` as `A` and `B`."""
    short = [re.sub(_BATCH, "", name).strip(" _-") for name in full]
    pieces = [re.split(_SEPARATOR, name) for name in (short if all(short) else full)]
    if all(fold("".join(own)) == fold("".join(pieces[0])) for own in pieces):
        pieces = [re.split(_SEPARATOR, name) for name in full]
    for end in (-1, 0):
        while all(len(own) > 2 and own[end] == pieces[0][end] for own in pieces):
            rest = [own[:-2] if end else own[2:] for own in pieces]
            if any(len("".join(own)) < 2 or "".join(own).isdigit() for own in rest):
                break
            pieces = rest
    return ["".join(own) for own in pieces]


def check_splits(parts: Mapping[str, Part]) -> None:
    """Whether a training set and a test set each count their items from 1."""
    topics = _topics(parts)
    splits = {name: own for name, own in topics.items() if fold(own) in _SPLITS}
    if len({*splits.values()}) < 2 or any(parts[n].judgments.texts for n in splits):
        return
    first, *others = splits
    known = {*parts[first].judgments.item.values}
    others = [name for name in others if splits[name] != splits[first]]
    if any(len(known & {*parts[name].judgments.item.values}) > len(known) / 4 for name in others):
        why = f"{quoted([first, others[0]])} use the same ids, but may hold different items."
        raise Unsure(why, [_as_item_sets(topics), {"item_set": NONE}])


def check_item_sets(parts: Mapping[str, Part]) -> None:
    """Which set a file belongs to that came after the others were put in sets."""
    sets = {own.plan.item_set for own in parts.values()} - {"", NONE}
    for name, part in parts.items() if sets else ():
        if not (part.plan.item_set or max(part.judgments.item.values).endswith(")")):
            likeliest = sorted(sets, key=lambda own: (own not in part.sheet.name, own))[:3]
            whose = {own: part.plan.called.replace(own, "").strip(" _-") for own in likeliest}
            choices = [{"item_set": own, "called": who or None} for own, who in whose.items()]
            choices.append({"item_set": NONE})
            why = f"{name} may hold the items of one of the other files, or new ones."
            raise Unsure(why, ({"only_for": {name: own}} for own in choices))


def other_than_repeats(parts: Mapping[str, Part]) -> Iterator[tuple[bool, ReadOptions]]:
    """What else it may be where files give an id again, and whether that is likelier."""
    topics = _topics(parts)
    if len({*topics.values()}) < 2 or not all(topics.values()):
        return
    are_rounds = any(re.search(r"(?i)round|final|v\d", own) for own in topics.values())
    is_crossed = len({*topics.values()}) < len(topics) and not are_rounds
    groups = {name: part.plan.label_group for name, part in parts.items()}
    if all(map(names.is_subject, topics.values())) and {*map(len, groups.values())} == {1}:
        asked = {n: {"label_group": {topics[n]: list(own[0][1])}} for n, own in groups.items()}
        yield True, {"only_for": asked}
    yield is_crossed, _as_item_sets(topics)


def _as_item_sets(topics: Mapping[str, str]) -> ReadOptions:
    return {"only_for": {name: {"item_set": topic} for name, topic in topics.items()}}


def _topics(parts: Mapping[str, Part]) -> dict[str, str]:
    """What is left of each table's path, without whose it is and what all paths say."""
    own = {}
    for name, part in parts.items():
        whose = re.split(_SEPARATOR, fold(part.plan.called)) if part.plan.who == FILE else []
        path = " ".join(map(names.stem, part.sheet.origin.path))
        own[name] = [word for word in pieces_of(path) if fold(word) not in whose]
    common = in_all(own.values())
    return {name: " ".join(w for w in words if w not in common) for name, words in own.items()}


def pieces_of(name: str) -> list[str]:
    """As they are written, between spaces, dashes and underscores."""
    return re.split(_SEPARATOR, name)[::2]


def in_all(words: Collection[Iterable[str]]) -> set[str]:
    return set.intersection(*map(set, words)) if words else set()
