"""In a table of known answers or decisions: which column has the last word, and which the ids."""

from collections.abc import Collection, Sequence, Set

from howsure.data.cells import label_key, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.sheet import Sheet

_LAST_WORD = names.SURE_GOLD | names.set_of("""final adjudicated resolved corrected correction
    revised tiebreak tiebreaker""")
_BETTER_WORD = names.set_of("correct true new expert reviewed")
_EQUAL_WORD = _BETTER_WORD | names.set_of("human consensus")  # which may be the crowd's own
_EARLIER_WORD = names.MODELS | names.set_of("""original old model predicted prediction pred
    majority suggested""")
_FLAGS = names.set_of("0 1 yes no y n true false")
# How surely a column is the one that counts, the surest first.
_LAST, _PLAIN, _NAMED, _OTHER, _EARLIER = range(5)


def last_word(sheet: Sheet, named: Sequence[str], labels: Collection[str], heading: str) -> str:
    """The `heading`, else one that holds these `labels`, else a `named` one, else nothing."""
    known = {*map(label_key, labels)}

    def holds_labels(name: str) -> bool:
        fitting = sheet[name].where(lambda cell: bool(cell) and label_key(cell) in known)
        return bool(fitting.sum() > sheet[name].n_filled / 2)

    def standing(name: str) -> int:
        words = names.words(name)
        if _EARLIER_WORD.intersection(words):
            return _EARLIER
        if words[:1] in (("is",), ("has",)) and name not in named:
            return _OTHER
        is_qualified = len(words) == 2 and words[0] in _BETTER_WORD and words[1] in names.GENERIC
        if is_qualified or _LAST_WORD.intersection(words):
            # Beside yes and no, "resolved" may only say that a row is. A sparse one may only amend.
            is_flag = known <= _FLAGS and names.GENERIC.isdisjoint(words)
            is_sparse = any((sheet[own].filled & ~sheet[name].filled).any() for own in named[:1])
            return _PLAIN if is_flag or is_sparse else _LAST
        if _EQUAL_WORD.intersection(words) or (name in named[:1] and not words[1:]):
            return _PLAIN
        return _NAMED if name in named else _OTHER

    if (exact := sheet.find(heading)) and sheet[exact].n_filled:
        return exact
    others = sheet.hinted("member", "aggregate", "gold", "label", "subject")
    others += [name for name in sheet.hinted("person") if standing(name) <= _PLAIN]
    others += [name for name in sheet if sheet.hint(name) is None]
    found = list(filter(holds_labels, dict.fromkeys([*named, *others])))
    if not any(standing(name) <= _NAMED for name in found):
        found = [name for name in named if standing(name) <= _NAMED][:1] or found
    best = [name for name in found if standing(name) == min(map(standing, found))]
    if len({tuple(sheet[name].map(label_key)) for name in best}) > 1:
        raise InputError(
            f'{sheet.name} has labels in {quoted(best)}. Call the one that counts "{heading}".'
        )
    return next(iter([*best, *named]), "")


def with_one_id(sheet: Sheet, key: Sequence[str], items: Set[str]) -> Sheet:
    """Of several columns of ids, the one that names the study's `items`, as its `key` does."""
    ids = sheet.hinted("item", "id")
    if len(ids) < 2 or key[1:] or sheet.has("item", "sample") or sheet.has("item", "votes"):
        return sheet
    wider = [name for name in ids if _groups_items(sheet, name)]
    if 0 < len(wider) < len(ids):
        return with_one_id(sheet.but(*wider), key, items)
    counters = [n for n in ids if len(sheet) > 2 and any(map(sheet[n].counts_from, (0, 1)))]
    named = [name for name in ids if name in map(sheet.find, key)]
    fitting = [name for name in ids if sheet[name].where(items.__contains__).mean() > 0.5]
    # What merely counts the rows fits any numbered study, so it needs its name to speak for it.
    found = [n for n in fitting if n not in counters or n in named or sheet.hint(n) == "item"]
    found = [n for n in found if n in (named or ["item"]) and n not in counters] or found
    if len({tuple(sheet[name]) for name in found}) > 1:
        raise InputError(
            f"{sheet.name} has ids in {quoted(found)}. Keep only the one that names the items."
        )
    kept = found or named or [name for name in ids if name not in counters] or ids
    return sheet.but(*(name for name in ids if name not in kept))


def stating_questions(sheet: Sheet) -> list[str]:
    """The columns that may say which question a row answers."""
    return [n for n in sheet if names.is_called(n, "question") or sheet.hint(n) == "question"]


def _groups_items(sheet: Sheet, ids: str) -> bool:
    """As the id of a document does: under most of its values stand answers that differ."""
    key = Column.combined([sheet[name] for name in (ids, *stating_questions(sheet))])
    answers = sheet[next(iter(sheet.hinted("gold", "label")), ids)]
    return Column.combined([key, answers]).n_distinct > 1.5 * key.n_distinct
