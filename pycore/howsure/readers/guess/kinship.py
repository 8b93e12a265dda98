"""Which tables belong together, and what their columns and their files are called in common."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from howsure.data.cells import fold
from howsure.readers import names
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.scales import alike
from howsure.readers.plan import PLAIN_QUESTION
from howsure.readers.sheet import Sheet

_SEPARATOR = r"([\s_-]+)"
_BATCH = r"(?i)(^|[\s_-]+)((week|batch|part|round|day|v)[\s_-]?\d+|\d{4}-?\d\d-?\d\d)(?=$|[\s_-])"


def are_kin(first: Profile, other: Profile) -> bool:
    both = first, other
    shapes = [(t.sheet.format, t.sheet.known | {"match_by": None}, t.has_header) for t in both]
    common = {*map(names.key, first)} & {*map(names.key, other)}

    def key_of(table: Profile, name: str) -> str:
        return names.key(name if names.key(name) in common else _unsigned(table.sheet, name))

    these, those = ({key_of(t, n): n for n in t if not t.is_row_count(n)} for t in both)
    is_known = these.keys() == those.keys() or "label_column" in first.sheet.known
    if shapes[0] != shapes[1] or is_known:
        return shapes[0] == shapes[1]
    crowds = [{names.key(n) for n in t.hinted("annotator") if t[n].n_distinct > 1} for t in both]
    repeated = [len(set(t.sheet.titles.values())) < len(t.sheet.titles) - 1 for t in both]
    if crowds[0] != crowds[1] or repeated[0] != repeated[1] or not first.has_header:
        return False
    shared, (fewest, most) = these.keys() & those.keys(), sorted([len(these), len(those)])
    asked = [n for key, n in these.items() if key in shared and n in first.answer_like()]
    if 2 * len(shared) >= most and {*map(first.hint, asked)} - {
        "fact",
        "text",
        "part",
        "annotator",
    }:
        return True
    # Or each calls its one column of answers by a name of its own.
    own, theirs = (
        [n for key, n in columns.items() if key not in shared and n in t.answer_like()]
        for t, columns in zip(both, (these, those), strict=True)
    )
    is_near = bool(shared) and len(shared) >= min(most / 2, fewest - 1)
    is_one_each = is_near and len(own) == len(theirs) == 1 and not names.is_subject(*own)
    return is_one_each and alike(first.scale(*own), other.scale(*theirs))


def _unsigned(sheet: Sheet, name: str) -> str:
    """A column's name without that of its file, as `tone` for `tone_ana` in ana.csv."""
    person = {
        word for word in names.own_words(sheet.stem) if names.words(word)[0] not in names.GENERIC
    }
    kept = [word for word in names.own_words(name) if word not in person]
    return name if kept == names.own_words(name) else "_".join(kept) or PLAIN_QUESTION


def common_names(sheets: Sequence[Sheet]) -> list[dict[str, str]]:
    """One name for each column in all files, be it `Tone`, `tone`, `tone_A` or just `A`."""
    if len(sheets) == 1 or sheets[0].format:
        return [{name: name for name in sheet} for sheet in sheets]
    spellings = Counter(name for sheet in sheets for name in sheet)
    usual: dict[str, str] = {}
    for name in sorted(spellings, key=lambda name: (-spellings[name], name.swapcase())):
        usual.setdefault(names.key(name), name)
    shared = Counter(key for sheet in sheets for key in set(map(names.key, sheet)))
    tables = [Profile(sheet) for sheet in sheets]
    private = [[n for n in own.answer_like() if shared[names.key(n)] == 1] for own in tables]
    if any(private) and _ask_one_question(tables):
        private = [list(own.answer_like()) for own in tables]
    is_one_each = all(len(own) == 1 for own in private)
    common = []
    for sheet, own in zip(sheets, private, strict=True):
        new = {name: PLAIN_QUESTION if is_one_each else _unsigned(sheet, name) for name in own}
        new |= {name: _unsigned(sheet, name) for name in own if _unsigned(sheet, name) != name}
        found: dict[str, str] = {}
        for name in sheet:
            spelling = usual.get(names.key(new.get(name, name)), new.get(name, name))
            found[name if spelling in found else spelling] = name
        common.append(found)
    return common


def _ask_one_question(tables: Sequence[Profile]) -> bool:
    """As `label`, `my_label` and `sentiment`, each the only answers of its file, on one scale."""
    if any(len(table.answer_like()) != 1 for table in tables):
        return False
    own = [(name, table.scale(name)) for table in tables for name in table.answer_like()]
    subjects = {
        names.key(name) for name, _ in own if "label" not in map(names.hint, names.words(name))
    }
    return len(subjects) <= 1 and all(alike(scale, own[0][1]) for _, scale in own)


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
    """`bart_ian` and `pegasus_ian` are both by `ian`, if the other word tells the items shown."""
    cut = [re.split(_SEPARATOR, name)[::2] for name in short]
    if {*map(len, cut)} != {2}:
        return short
    for topics, people in permutations(zip(*cut, strict=True)):
        is_crossed = 1 < len({*topics}) < len(cut) and 1 < len({*people}) < len(cut)
        # Coder 1 of one topic need not be coder 1 of the next.
        if is_crossed and all(len(name) > 1 and name.isalpha() for name in people):
            shown = [*map(_items_shown, sheets)]
            if len({*topics}) == len({*shown}) == len({*zip(topics, shown, strict=True)}):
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
