"""A batch from `howsure next`, filled in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.readers.options import NONE, ReadOptions
from howsure.readers.sheet import Sheet


def recognises(sheet: Sheet) -> bool:
    return sheet.has("item", "annotator", "gain", "label")


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        known: ReadOptions = {
            "layout": "long",
            "item_column": ["item"],
            "annotator_column": "annotator" if sheet["annotator"].n_distinct else NONE,
            "question_column": sheet.find("question") or NONE,
            "label_column": ["label"],
            "match_by": "id",
        }
        if not sheet["annotator"].n_distinct:
            known["repeats"] = "apart"  # they are further answers, and no earlier ones again
        yield replace(sheet, format="long table", known=known, hints={"gain": "unused"})
