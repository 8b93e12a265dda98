"""Which column of a plain table says who judged."""

from collections import Counter
from itertools import permutations

import numpy as np

from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.column import Column, are_a_key, distinct_share
from howsure.readers.options import NO_COLUMN, ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import (
    likely_ids,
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


def annotator_column(sheet: Sheet, options: ReadOptions, alone: bool) -> str:
    """The column that says who judged, by its name or else by how its values repeat."""
    if given := sheet.chosen("annotator"):
        return given[0]
    if options.get("annotator_column") == NO_COLUMN:
        return ""
    free = sheet.free
    ids = likely_ids(sheet)
    once = bool(ids) and not sheet[ids[0]].repeats
    labelled = bool(free.named("label", "subject") or sheet.chosen("label"))
    for name in free.named("annotator", "person"):
        column = sheet[name]
        if not column.n_distinct or ((once or not ids) and _is_one_of(free, name)):
            continue
        repeated_text = any(sheet[text].repeats for text in texts_in(free))
        plausible = not once or column.n_distinct == 1 or (labelled and (alone or repeated_text))
        is_item = not ids and not column.repeats and names.key(name) in ("name", "model", "author")
        if names.role(name) == "annotator" or (plausible and not is_item):
            return name
    return "" if once else _by_structure(sheet, free, ids, options, alone)


def _is_one_of(sheet: Sheet, name: str) -> bool:
    """Whether a column such as "Reviewer" holds labels, like the columns beside it."""
    own = vocabulary(sheet[name])
    others = [other for other in list(sheet)[:20] if other != name]
    others = [other for other in others if names.role(other) not in ("label", "subject")]
    alike_ones = (_same(own, sheet[o]) and match_rate(sheet[name], sheet[o]) > 0.2 for o in others)
    if len(own) < 2 or not sheet[name].repeats or not any(alike_ones):
        return False
    # Coders 1 to 3 look like codes 1 to 3, but each meets an item only once.
    return not any(are_a_key(sheet[name], sheet[other]) for other in others)


def _same(words: Counter[str], column: Column) -> bool:
    theirs = vocabulary(column)
    return alike(words, theirs) and max(len(words), len(theirs)) <= 2 * min(len(words), len(theirs))


def _by_structure(
    sheet: Sheet, free: Sheet, ids: list[str], options: ReadOptions, alone: bool
) -> str:
    """In a long table two columns repeat, and yet no pair of their values does."""
    melted = [n for n in free if n == "variable"]  # pandas' name for whatever the columns were
    open_ = [n for n in free if names.role(n) in (None, "item", "id", "text")] + melted
    open_ = [n for n in open_ if sheet[n].n_distinct > 1 and sheet[n].repeats]
    open_ = [n for n in open_ if sheet[n].n_filled > 0.9 * len(sheet)]
    if not 3 <= len(sheet.raw) <= (12 if ids else 5):
        return ""
    pairs = [(i, j) for i, j in permutations(dict.fromkeys(ids[:1] + open_), 2) if j in open_]
    for item, who in (pair for pair in pairs if not ids or pair[0] == ids[0]):
        rest = {n: sheet[n] for n in sheet if n not in (item, who) and could_be_labels(sheet[n])}
        if not rest or distinct_share([sheet[item], sheet[who]]) < 0.9:
            continue
        if (
            options.get("layout") != "long"
            and not ids
            and _is_matrix(sheet[item], sheet[who], rest)
        ):
            continue
        if names.role(who) in ("item", "text") and names.words(item)[:1] == ("subject",):
            return item  # in an experiment, the subjects rate the items
        several = not free.named("label") and len(largest_group(rest)) > 1
        if who in melted and (several or not alone):
            continue
        is_misnamed = who in melted or names.role(who) in ("item", "text")
        if ids and (is_misnamed or several):
            raise AmbiguousInput(
                f'Items repeat in {sheet.name}. Does the column "{who}" say who judged?',
                "annotator_column",
                [who, item, NO_COLUMN] if is_misnamed else [who, NO_COLUMN],
            )
        if ids or sheet[item].n_distinct >= sheet[who].n_distinct:
            return who
        if 2 * sheet[item].n_distinct <= sheet[who].n_distinct and _is_named_like(sheet[item]):
            return item
        raise AmbiguousInput(
            f"{sheet.name} has a row per judgment, but which column says who judged?",
            "annotator_column",
            [who, item],
        )
    return ""


def _is_named_like(people: Column) -> bool:
    return not all(value.isdigit() for value in people.values[:20])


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
