"""In a table of known answers or decisions: which column has the last word, and which the ids."""

from collections.abc import Collection, Sequence

from howsure.data.cells import label_key, quoted
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.sheet import Sheet

_LAST_WORD = names.SURE_GOLD | names.set_of("""final adjudicated resolved corrected correct true
    new expert human consensus""")
_EARLIER_WORD = names.set_of("original old model predicted prediction pred majority suggested")
_FLAGS = names.set_of("0 1 yes no y n true false")
# How surely a column is the one that counts, the surest first.
_LAST, _PLAIN, _NAMED, _OTHER, _EARLIER = range(5)


def last_word(sheet: Sheet, named: Sequence[str], labels: Collection[str], heading: str) -> str:
    """Of the columns that hold these `labels`, or else of the `named` ones. Empty if none does."""
    known = {*map(label_key, labels)}

    def holds_labels(name: str) -> bool:
        fitting = sheet[name].where(lambda cell: bool(cell) and label_key(cell) in known)
        return bool(fitting.sum() > sheet[name].n_filled / 2)

    def standing(name: str) -> int:
        words = {*names.words(name)}
        if words & _EARLIER_WORD:
            return _EARLIER
        if words & _LAST_WORD:  # beside yes and no, "resolved" may only say that a row is
            return _PLAIN if known <= _FLAGS and not words & names.GENERIC else _LAST
        return (
            _OTHER
            if name not in named
            else _NAMED
            if len(words) > 1 or name != named[0]
            else _PLAIN
        )

    others = [
        name
        for name in sheet
        if sheet.hint(name) in (None, "member", "aggregate", "gold", "label", "subject")
    ]
    found = list(filter(holds_labels, dict.fromkeys([*named, *others])))
    if not any(standing(name) <= _NAMED for name in found):
        found = [name for name in named if standing(name) <= _NAMED][:1] or found
    best = [name for name in found if standing(name) == min(map(standing, found))]
    if best[1:]:
        raise InputError(
            f'{sheet.name} has labels in {quoted(best)}. Call the one that counts "{heading}".'
        )
    return next(iter([*best, *named]), "")


def with_one_id(sheet: Sheet, key: Sequence[str]) -> Sheet:
    """Of several columns of ids: the one named as the study's `key` is, or else no row counter."""
    ids = sheet.hinted("item", "id")
    if len(ids) < 2 or sheet.has("item", "sample") or sheet.has("item", "votes"):
        return sheet
    if len(key) == 1 and key[0] in sheet:
        return sheet.but(*(name for name in ids if name != sheet.find(key[0])))
    lines = [[str(n + start) for n in range(len(sheet))] for start in (0, 1)]
    counters = [name for name in ids if name != "item" and list(sheet[name]) in lines]
    return (
        sheet.but(*counters)
        if len(counters) < len(ids) and len(sheet) > 2 and not key[1:]
        else sheet
    )
