"""TREC's judgments of relevance: topic, an unused 0, document and grade. A file is an assessor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.data.column import distinct_share
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.sheet import Sheet

_COLUMNS = "topic", "iteration", "document", "relevance"
_MOST_GRADES = 12


def recognises(sheet: Sheet) -> bool:
    if sheet.titles or len(sheet.raw) != len(_COLUMNS):
        return False
    topic, iteration, document, grade = (sheet[name] for name in sheet)
    return (
        iteration.values in (["0"], ["Q0"])
        and all(own.removeprefix("-").isdigit() for own in grade.values)
        and grade.n_distinct <= _MOST_GRADES < document.n_distinct
        and topic.repeats
        and document.n_distinct > len(sheet) / 2  # or the topics may be annotators
        and distinct_share([topic, document]) > 0.99
    )


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    known: ReadOptions = {
        "layout": "per-annotator",
        "item_column": ["topic", "document"],
        "question_column": NONE,
        "label_column": ["relevance"],
        "match_by": "id",
    }
    for sheet in sheets:
        yield replace(
            sheet,
            raw=dict(zip(_COLUMNS, sheet.raw.values(), strict=True)),
            titles=dict(zip(_COLUMNS, _COLUMNS, strict=True)),
            format="TREC qrels",
            known=known,
            rated=frozenset({"relevance"}),
            hints={"iteration": "unused"},
        )
