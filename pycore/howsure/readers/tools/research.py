"""SQuARe and LeWiDi: a record per item. Their top-level labels are made from the votes."""

from collections.abc import Iterator, Sequence

from howsure.data.cells import parsed
from howsure.errors import InputError
from howsure.readers.sheet import Sheet
from howsure.readers.tools.collector import Collector
from howsure.readers.unfold import entries_in


def recognises(sheet: Sheet) -> bool:
    is_square = isinstance(sheet.first("raw_annotations"), dict)
    return is_square or sheet.has("annotators", "annotations", "soft_label")


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    return (_square(sheet) if "raw_annotations" in sheet else _lewidi(sheet) for sheet in sheets)


def _square(sheet: Sheet) -> Sheet:
    found = Collector(sheet)
    for row, questions in enumerate(sheet.json("raw_annotations")):
        for question, answers in (questions or {}).items():
            for answer in answers:
                labels = {key: label for key, label in answer.items() if key != "workerID"}
                for key, label in labels.items():
                    name = f"{question}: {key}" if len(labels) > 1 else question
                    found.add(row, answer["workerID"], name, label)
    fields = sheet.but("raw_annotations").raw
    return found.table("SQuARe", sheet.positions(), fields, match_by="text")


def _lewidi(sheet: Sheet) -> Sheet:
    found = Collector(sheet)
    for row, cells in enumerate(zip(sheet["annotators"], sheet["annotations"], strict=True)):
        people, labels = map(entries_in, cells)
        if isinstance(labels, dict):
            people, labels = list(labels), list(labels.values())
        if len(people) != len(labels):
            raise InputError(
                f"Record {row + 1:,} of {sheet.name} lists {len(people)} annotators and "
                f"{len(labels)} labels, so they cannot be paired. Mend it."
            )
        groups = _groups(sheet["other_info"][row])
        for place, (who, label) in enumerate(zip(people, labels, strict=True)):
            found.add(
                row,
                who,
                "annotations",
                label,
                group=groups[place] if len(groups) == len(people) else "",
            )
    fields = sheet.but("key", "annotators", "annotations", "number of annotations").raw
    return found.table("LeWiDi", sheet["key"].otherwise(sheet.positions()), fields, match_by="text")


def _groups(cell: str) -> list[str]:
    about = parsed(cell)
    listed = about.get("annotators group") if isinstance(about, dict) else None
    return listed.split(",") if isinstance(listed, str) else listed or []
