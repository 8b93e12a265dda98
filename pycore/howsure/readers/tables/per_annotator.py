"""A file or a sheet for each annotator."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from howsure.data.cells import quoted
from howsure.data.column import Column, shared_rows
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import PLAIN_QUESTION, Answers
from howsure.readers.sheet import NoLabels, Sheet, stacked
from howsure.readers.tables import long, wide
from howsure.readers.tables.answer_columns import question_columns
from howsure.readers.tables.keys import is_leftover, item_columns, question_column, texts_in
from howsure.readers.vocabulary import could_be_labels, groups, match_rate
from howsure.stats.arrays import Ints

_COMPARED = 8


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    """The questions are the columns in which the files differ."""
    if not sheets:
        return
    keys = [item_columns(sheet) for sheet in sheets]
    rests = [
        sheet.free.but(*key, *question_column(sheet))
        for sheet, key in zip(sheets, keys, strict=True)
    ]
    common = _common_names(rests)
    renamed = [
        rest.with_columns({own[name]: rest.raw[name] for name in rest})
        for rest, own in zip(rests, common, strict=True)
    ]
    item = Column.stacked([_comparable_items(*pair) for pair in zip(sheets, keys, strict=True)])
    who = Column.stacked([Column.constant(str(n), len(sheet)) for n, sheet in enumerate(sheets)])
    asked = question_columns(stacked(renamed), item, who)
    for sheet, key, rest, own in zip(sheets, keys, rests, common, strict=True):
        labels = sheet.chosen("label") or [n for n in rest if own[n] in asked]
        labels = labels or question_columns(rest, sheet.positions(), sheet[""])
        roles = long.Roles(key, "", labels or [""], question_column(sheet))
        answers = long.judgments(sheet, roles, "one file per annotator")
        answers.question = answers.question.renamed(own)
        answers.identity = "file"
        answers.layout, answers.layouts = "per-annotator", ("per-annotator", "wide", "long")
        if not key:
            answers.ids = "position"
        elif is_leftover(sheet, key[0]):
            answers.ids = "issued"
        is_vague = len(sheets) == 1 and not key and not sheet.named("label", "subject")
        if not labels or (is_vague and not sheet.options.keys() & {"label_column", "layout"}):
            cause = f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}."
            answers.unusable = NoLabels(f"{cause} Name one with --label-column.")
        yield answers


def _comparable_items(sheet: Sheet, key: list[str]) -> Column:
    """Texts where they tell items apart, since ids may be no more than each file's row numbers."""
    texts = [name for name in texts_in(sheet) if sheet[name].n_distinct > 0.9 * len(sheet)]
    if not texts:
        return sheet.ids(key)
    times = sheet[texts[0]].tally()
    return sheet[texts[0]].map(lambda text: text if times.get(text) == 1 else "")


def _common_names(sheets: list[Sheet]) -> list[dict[str, str]]:
    """One name for each column in all files, be it `Tone`, `tone`, `tone_A` or just `A`."""
    spellings = Counter(name for sheet in sheets for name in sheet)
    usual: dict[str, str] = {}
    for name in sorted(spellings, key=lambda name: (-spellings[name], name.swapcase())):
        usual.setdefault(names.key(name), name)
    shared = Counter(names.key(name) for sheet in sheets for name in sheet)
    common, private = [], {}
    for number, sheet in enumerate(sheets):
        own = {name: usual[names.key(name)] for name in sheet}
        alone = [n for n in sheet if shared[names.key(n)] == 1 and could_be_labels(sheet[n])]
        alone = [name for name in alone if names.role(name) != "bookkeeping"]
        person = set(names.words(sheet.stem)) - names.GENERIC
        for name in alone if len(sheets) > 1 else ():
            kept = [word for word in names.words(name) if word not in person]
            if len(kept) < len(names.words(name)) and not (kept and person - {*names.words(name)}):
                own[name] = "_".join(kept) or PLAIN_QUESTION
        if len(alone) == 1 and own[alone[0]] == alone[0]:
            private[f"{number}/{alone[0]}"] = sheet[alone[0]]
        common.append(own)
    for group in groups(private)[:1]:
        if len(group) == len(sheets) > 1:
            for place, name in (entry.split("/", 1) for entry in group):
                common[int(place)][name] = PLAIN_QUESTION
    return common


def are_coders_sheets(sheets: list[Sheet]) -> bool:
    """For sheets with like columns: is each a person's variables, or each column a person?"""
    pairs = combinations(sheets[:_COMPARED], 2)
    return any(_same_questions_by_another(first, other) for first, other in pairs)


def _same_questions_by_another(first: Sheet, other: Sheet) -> bool:
    held = wide.annotator_columns(first)
    both = [name for name in held if name in other][:30]
    if sum(names.role(name) == "member" for name in held) > 1 or not (first.titles and both):
        return False
    mine, theirs = _aligned(first, other)
    if len(mine) < min(len(first), len(other), 50) / 5:
        return False
    across = np.mean([match_rate(first[n].take(mine), other[n].take(theirs)) for n in both])
    within = np.mean([match_rate(first[held[0]], first[name]) for name in held[1:30]] or [0])
    filled = [sum(sheet[name].n_filled for name in both) for sheet in (first, other)]
    same_file = first.origin.stems == other.origin.stems
    is_later_export = (across == 1 and filled[0] != filled[1]) or (same_file and across > 0.9)
    if is_later_export or across == 0:
        return False
    if across == 1 or within > across + 0.15:
        raise AmbiguousInput(
            f"{first.name} and {other.name} cover the same items. Is each one person's answers "
            f"to the questions {quoted(held)} (per-annotator), or are those columns people (wide)?",
            "layout",
            ["per-annotator", "wide"],
        )
    return True


def _aligned(first: Sheet, other: Sheet) -> tuple[Ints, Ints]:
    """The rows in which two sheets hold the same items."""
    items = [_comparable_items(sheet, item_columns(sheet)) for sheet in (first, other)]
    return shared_rows(Column.stacked(items).codes, len(first))
