"""The `votes.csv` of ratings, which says what their scale is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.data.cells import number
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.sheet import Sheet


def recognises(sheet: Sheet) -> bool:
    is_ordered = sheet["level"].values in (["ordinal"], ["interval"], ["ratio"])
    return is_ordered and list(sheet)[:3] in (
        ["item", "annotator", "label"],
        ["item", "label", "level"],
    )


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        ranks = sheet["rank"].by(sheet["label"])
        known: ReadOptions = {
            "layout": "long",
            "item_column": ["item"],
            "annotator_column": sheet.find("annotator") or NONE,
            "label_column": ["label"],
            "level": sheet["level"].values[0],
            "order": sorted(ranks, key=lambda label: number(ranks[label]) or 0) or None,
        }
        yield replace(sheet, known=known, hints=dict.fromkeys(("level", "rank"), "unused"))
