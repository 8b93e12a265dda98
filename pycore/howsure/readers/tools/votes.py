"""The `votes.csv` of ratings, which says what their scale is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.data.cells import fold, label_key, number
from howsure.readers.names import set_of
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.sheet import Sheet

_COLUMNS = set_of("item annotator label level rank time duration group kind")
_ORDERED = set_of("ordinal interval ratio")


def recognises(sheet: Sheet) -> bool:
    is_ours = sheet.has("item", "label", "level") and not sheet.has("question")
    return is_ours and _level(sheet) in _ORDERED and len({*map(fold, sheet)} - _COLUMNS) < 2


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        known: ReadOptions = {
            "layout": "long",
            "item_column": ["item"],
            "annotator_column": sheet.find("annotator") or NONE,
            "label_column": ["label"],
            "level": _level(sheet),
            "order": _order(sheet) or None,
        }
        unused = filter(None, map(sheet.find, ("level", "rank")))
        yield replace(sheet, known=known, hints=dict.fromkeys(unused, "unused"))


def _level(sheet: Sheet) -> str:
    said = sheet["level"].map(label_key).tally()
    return min(said) if len(said) == 1 else ""


def _order(sheet: Sheet) -> list[str]:
    """By each label's commonest rank, since an answer may have been corrected without its own."""
    ranks = defaultdict[str, Counter[float]](Counter)
    for (label, cell), times in Counter(zip(sheet["label"], sheet["rank"], strict=True)).items():
        if label and (rank := number(cell)) is not None:
            ranks[label_key(label)][rank] += times
    spelling = {label_key(label): label for label in sheet["label"].values}
    return [spelling[own] for own in sorted(ranks, key=lambda own: ranks[own].most_common(1)[0][0])]
