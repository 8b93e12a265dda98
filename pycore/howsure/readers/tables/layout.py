"""Which layout each plain table has."""

from collections import defaultdict
from collections.abc import Iterator

from howsure.data.cells import fold, quoted
from howsure.data.column import distinct_share
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.containers.sources import Opened
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import long, per_annotator, transposed, wide
from howsure.readers.tables.keys import id_candidates, item_columns, likely_ids, question_column
from howsure.readers.tables.slots import unnumbered
from howsure.readers.tables.who import annotator_column
from howsure.readers.vocabulary import could_be_labels


def read_tables(sheets: list[Sheet], opened: Opened) -> Iterator[Answers]:
    found = {sheet: layout_of(sheet, alone=len(sheets) == 1) for sheet in sheets}
    solo = [sheet for sheet in sheets if found[sheet][0] == "per-annotator"]
    undecided = [sheet for sheet in sheets if found[sheet][0] == "columns"]
    if undecided and per_annotator.are_coders_sheets(undecided + solo):
        solo += undecided
    yield from per_annotator.read(solo)
    # Long tables with the same columns are judged together.
    families = defaultdict[object, list[Sheet]](list)
    for sheet in (sheet for sheet in sheets if sheet not in solo):
        layout, annotator = found[sheet]
        kind = (fold(annotator), frozenset(map(fold, sheet))) if layout == "long" else sheet
        families[kind].append(sheet)
    for family in families.values():
        try:
            yield from _read(family, *found[family[0]])
        except NoLabels as why:
            for sheet in family:
                opened.pass_over(sheet.origin, why)


def _read(sheets: list[Sheet], layout: str, annotator: str) -> list[Answers]:
    if layout == "long":
        return list(long.read(sheets, annotator))
    if layout == "transposed":
        return [transposed.read(sheets[0], annotator)]
    return [wide.read(sheets[0], None if layout == "columns" else layout)]


def layout_of(sheet: Sheet, alone: bool) -> tuple[str, str]:
    """The layout, or "columns" for several columns of like labels, and the annotator's column."""
    layout, first = sheet.options.get("layout"), next(iter(sheet))
    # A layout that the user chose is not meant for a batch that joins the study.
    is_named_long = bool(sheet.named("annotator") and id_candidates(sheet))
    if layout not in (None, "long") and (alone or not is_named_long):
        named = sheet.chosen("annotator") or sheet.named("annotator")
        return str(layout), named[0] if layout == "transposed" and named else ""
    annotator = annotator_column(sheet, alone)
    if layout == "long":
        by_position = not sheet.titles and len(sheet.raw) >= 3
        return "long", annotator or (list(sheet)[1] if by_position else "")
    ids = likely_ids(sheet)
    if annotator:
        row_each = sheet[annotator].n_distinct == len(sheet) and len(sheet.raw) > 2
        is_transposed = row_each and not ids and not sheet.named("label")
        return "transposed" if is_transposed else "long", annotator
    are_people = all(names.role(cell) == "member" for cell in sheet[first].values[:50])
    if are_people and first not in ids and not sheet.named("label"):
        return "transposed", first
    if len(sheet.raw) > 3 and names.key(first) != "item" and all(map(_is_item, [*sheet][1:])):
        return "transposed", ""
    return _without_annotator_column(sheet, alone), ""


def _without_annotator_column(sheet: Sheet, alone: bool) -> str:
    free = sheet.free
    plain = [name for name in free.named("label") if could_be_labels(sheet[name])]
    held = wide.annotator_columns(sheet)
    filled = [name for name in held if sheet[name].n_distinct]
    several = len(filled) > 1 or (len(held) > 1 and alone and not free.named("label"))
    members = sum(names.role(name) == "member" for name in held)
    if members > 1 or (several and not {*plain} & {*held}) or wide.grid(sheet):
        return "columns"
    key = item_columns(sheet)
    unit = key + question_column(sheet)
    if key and distinct_share([sheet[name] for name in unit]) < 0.75:
        return "long"
    unnamed = [name for name in free if names.role(name) is None and name not in key]
    held = held if several else [name for name in unnamed if could_be_labels(sheet[name])]
    if alone and len(held) > 1 and (several or (key and not plain)):
        raise AmbiguousInput(
            f"Are the columns {quoted(held)} of {sheet.name} annotators (wide), or one person's "
            "answers to several questions (per-annotator)?",
            "layout",
            ["wide", "per-annotator"],
        )
    return "per-annotator"


def _is_item(name: str) -> bool:
    """As item1, item2."""
    return not name.isdigit() and names.role(unnumbered(name)) == "item"
