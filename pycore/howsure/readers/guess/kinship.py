"""Which tables belong together, and what their columns are called in common."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.guess.columns import CLEAR_AGREEMENT, naming
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.scales import agreement, alike, as_values
from howsure.readers.plan import PLAIN_QUESTION
from howsure.readers.sheet import Sheet

_POLES = names.set_of("yes no y n true false")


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

    def rest(column: str) -> list[str]:
        return [word for word in names.own_words(column) if word not in person]

    if (kept := rest(name)) == names.own_words(name):
        return name
    signed = [own for own in sheet if rest(own) == kept != names.own_words(own)]
    return name if signed[1:] else "_".join(kept) or PLAIN_QUESTION  # ana_ben.csv has two people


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
    bare = (_unsigned(sheet, *own) for sheet, own in zip(sheets, private, strict=True))
    is_one_each = is_one_each and len({*map(names.key, bare)}) > 1
    is_one_each = is_one_each and not _has_raters_beside(tables[0], *private[0])
    common, model = [], max(tables, key=lambda own: sum(shared[names.key(n)] for n in own))
    for sheet, table, own in zip(sheets, tables, private, strict=True):
        new = {name: PLAIN_QUESTION if is_one_each else _unsigned(sheet, name) for name in own}
        new |= {name: _unsigned(sheet, name) for name in own if _unsigned(sheet, name) != name}
        new |= {} if is_one_each else _reworded(table, model)
        found: dict[str, str] = {}
        for name in sheet:
            spelling = usual.get(names.key(new.get(name, name)), new.get(name, name))
            found[name if spelling in found else spelling] = name
        common.append(found)
    return common


def _reworded(table: Profile, model: Profile) -> dict[str, str]:
    """The columns that stand where the `model` has another, and ask the same.

    "tone (1-5)" is "tone". "humour" or "theme" must also get much the same answers item by item.
    """
    own, usual = ({*map(names.key, each)} for each in (table, model))
    asks_more = any(names.key(name) in own for name in model.answer_like())
    found: dict[str, str] = {}
    for name, other in zip(table, model, strict=False):
        if names.key(name) in usual or names.key(other) in own or names.is_person(other):
            continue
        if other not in model.answer_like() or not alike(table.scale(name), model.scale(other)):
            continue
        fewer, more = sorted(({*names.words(n)} for n in (name, other)), key=len)
        is_bracketed = len({names.key(re.split(r"[(\[]", n)[0]) for n in (name, other)}) == 1
        may_be_same = is_bracketed if fewer < more else asks_more  # unlike severe_toxic and toxic
        if (fewer < more and _says_how(more - fewer)) or (
            may_be_same and _agreement({table: name, model: other}) > CLEAR_AGREEMENT
        ):
            found |= {} if _has_raters_beside(table, name) else {name: other}
    return found


def _says_how(words: set[str]) -> bool:
    """Whether they name both ends of a scale, or nothing. One "no" turns the question round."""
    ends = {word for word in words if word in _POLES or word.isdigit()}
    return len(ends) != 1 and words - ends <= names.GENERIC | {"is", "has", "or", "to"}


def _agreement(columns: Mapping[Profile, str]) -> float:
    """Between tables whose first columns name the items."""
    items = Column.stacked([table[table.columns[0]] for table in columns])
    answers = Column.stacked([table[name] for table, name in columns.items()])
    return agreement(items.codes, as_values(answers, numeric=False))


def _has_raters_beside(table: Profile, own: str) -> bool:
    """As in a batch where one of the coders was replaced."""
    beside = [n for n in table.answer_like() if n != own and table.hint(n) in (None, "member")]
    beside = [name for name in beside if alike(table.scale(name), table.scale(own))]
    return (bool(beside) and naming([own, *beside]) in ("people", "initials")) or len(beside) > 1


def _ask_one_question(tables: Sequence[Profile]) -> bool:
    """As `label`, `my_label` and `sentiment`, each the only answers of its file, on one scale."""
    if any(len(table.answer_like()) != 1 for table in tables):
        return False
    own = [(name, table.scale(name)) for table in tables for name in table.answer_like()]
    subjects = {
        names.key(name) for name, _ in own if "label" not in map(names.hint, names.words(name))
    }
    return len(subjects) <= 1 and all(alike(scale, own[0][1]) for _, scale in own)
