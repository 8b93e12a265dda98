"""Which column of a plain table says who judged."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from howsure.data.column import Column, are_a_key, distinct_share
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.options import NO_COLUMN
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import (
    item_columns,
    likely_ids,
    possible_question,
    question_column,
    texts_in,
)
from howsure.readers.vocabulary import (
    alike,
    could_be_labels,
    is_numeric,
    largest_group,
    match_rate,
    vocabulary,
)

_MELTED = "variable"  # pandas' name for whatever the columns were
_MOST_COLUMNS = 12


def annotator_column(sheet: Sheet, alone: bool) -> str:
    """The column that says who judged, by its name or else by how its values repeat."""
    if given := sheet.chosen("annotator"):
        return given[0]
    if sheet.options.get("annotator_column") == NO_COLUMN:
        return ""
    ids = likely_ids(sheet)
    once = bool(ids) and not sheet[ids[0]].repeats
    for name in sheet.free.named("annotator", "person"):
        if not sheet[name].n_distinct or ((once or not ids) and _is_one_of(sheet.free, name)):
            continue
        if names.role(name) == "annotator" or _judges(sheet, name, ids, alone):
            return name
    return "" if once else _by_structure(sheet, ids[:1], alone)


def _judges(sheet: Sheet, name: str, ids: list[str], alone: bool) -> bool:
    """Whether a column such as "user" names who judged, and not an item or a text's author."""
    if not ids:
        return sheet[name].repeats or names.key(name) not in ("name", "model", "author")
    if sheet[ids[0]].repeats or sheet[name].n_distinct == 1:
        return True
    is_labelled = bool(sheet.free.named("label", "subject") or sheet.chosen("label"))
    return is_labelled and (alone or any(sheet[text].repeats for text in texts_in(sheet.free)))


def _is_one_of(sheet: Sheet, name: str) -> bool:
    """Whether a column such as "Reviewer" holds labels, like the columns beside it."""
    own, others = sheet[name], list(sheet.but(name, *sheet.named("label", "subject")))[:20]
    if not own.repeats or len(vocabulary(own)) < 2:
        return False
    agrees = any(match_rate(own, sheet[other]) > 0.2 for other in others)
    # Coders 1 to 3 look like codes 1 to 3, but each meets an item only once.
    return agrees and not any(are_a_key(own, sheet[other]) for other in others)


def _by_structure(sheet: Sheet, ids: list[str], alone: bool) -> str:
    is_long = sheet.options.get("layout") == "long"
    for item, who in _crossed(sheet, ids):
        rest = {n: sheet[n] for n in sheet.but(item, who) if could_be_labels(sheet[n])}
        if not rest or (not (is_long or ids) and _is_matrix(sheet[item], sheet[who], rest)):
            continue
        if names.role(who) in ("item", "text") and names.words(item)[:1] == ("subject",):
            return item  # in an experiment, the subjects rate the items
        several = not sheet.free.named("label") and len(largest_group(rest)) > 1
        is_question = not {item, who}.isdisjoint(possible_question(sheet))
        if (is_question and several) or (_MELTED in (item, who) and not alone):
            continue
        if not ids:
            return _the_people(sheet, item, who)
        is_misnamed = who == _MELTED or names.role(who) in ("item", "text")
        if is_misnamed or several:
            raise AmbiguousInput(
                f'Items repeat in {sheet.name}. Does the column "{who}" say who judged?',
                "annotator_column",
                [who, item, NO_COLUMN] if is_misnamed else [who, NO_COLUMN],
            )
        return who
    return ""


def _crossed(sheet: Sheet, ids: list[str]) -> Iterator[tuple[str, str]]:
    """In a long table two columns repeat, and yet within a question no pair of values does."""
    if len(sheet.raw) > _MOST_COLUMNS:
        return
    free = [name for name in sheet.free if names.role(name) in (None, "item", "id", "text")]
    free += [name for name in sheet.free if name == _MELTED]
    free = [name for name in free if sheet[name].n_distinct > 1 and sheet[name].repeats]
    free = [name for name in free if sheet[name].n_filled > 0.9 * len(sheet)]
    asked = possible_question(sheet)
    items = ids or (item_columns(sheet)[:1] if question_column(sheet) else free)
    for item, who in product(items, free):
        unit = sheet.ids([item, *(name for name in asked if name not in (item, who))])
        if item == who or not unit.repeats or distinct_share([unit, sheet[who]]) < 0.9:
            continue
        # Among many columns, some pair does so by chance.
        if ids or len(sheet.raw) <= 5 or are_a_key(unit, sheet[who]):
            yield item, who


def _the_people(sheet: Sheet, first: str, second: str) -> str:
    """Of two columns without telling names: the second, unless the first has far fewer names."""
    if sheet[first].n_distinct >= sheet[second].n_distinct:
        return second
    are_names = not all(value.isdigit() for value in sheet[first].values[:20])
    if are_names and 2 * sheet[first].n_distinct <= sheet[second].n_distinct:
        return first
    raise AmbiguousInput(
        f"{sheet.name} has a row per judgment, but which column says who judged?",
        "annotator_column",
        [second, first],
    )


def _is_matrix(item: Column, who: Column, rest: dict[str, Column]) -> bool:
    """Three annotators' ratings can pass that test too, by chance or on a fine scale."""
    words = [vocabulary(column) for column in (item, who, *rest.values())]
    sizes = sorted(map(len, words))
    unlike = not alike(words[1], words[0]) or (sizes[-1] >= 3 * sizes[0] and len(item) >= 12)
    if unlike and (are_a_key(item, who) or not all(map(is_numeric, words))):
        return False
    in_order = len(item) >= 6 and bool(np.all(np.diff(item.codes) >= 0))
    is_grid = len(item) >= 0.8 * item.n_distinct * who.n_distinct
    return not (
        is_grid and distinct_share([item, who]) == 1 and (in_order or unlike or len(item) >= 12)
    )
